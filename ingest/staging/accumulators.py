"""Lists and exports the accumulators: the shipped ones, and those that a site writes in SPARQL."""

from pathlib import Path

from lxml import etree
from pyoxigraph import QuerySolutions

from ingest.errors import UsageError, suggestion
from ingest.model.shipped import accumulator_queries
from ingest.pipeline.spreadsheets import write_sheet
from ingest.pipeline.tables import Row, Tables, named
from ingest.review.mirrored import attach_production
from ingest.review.session import ReviewSession
from ingest.staging.queries import run_query
from ingest.staging.views import production_store

FORMATS = ("csv", "xml", "parquet")


class Accumulators:
    def __init__(self, session: ReviewSession) -> None:
        self.session, self.db = session, session.db
        folder = session.folders.root / "accumulators"
        self.own = {path.stem: path.read_text(encoding="utf-8-sig") for path in sorted(folder.glob("*.rq"))}
        self.queries = accumulator_queries() | self.own
        attach_production(session)

    def listing(self) -> list[Row]:
        return [
            {
                "name": name,
                "rows": self.db.value(f"select count(*) from {self.table(name)}"),
                "about": first_comment(query),
            }
            for name, query in self.queries.items()
        ]

    def table(self, name: str) -> str:
        if name not in self.queries:
            raise UsageError(f'There is no accumulator "{name}". {suggestion(name, self.queries)}')
        if name not in self.own:
            return f"known_{name}"
        found = run_query(production_store(self.session), self.own[name], {})
        if not isinstance(found, QuerySolutions):
            raise UsageError(f"accumulators/{name}.rq must be a SELECT query.")
        schema = ", ".join(f"{variable.value} varchar" for variable in found.variables)
        self.db.load("own_accumulator", schema, ([getattr(term, "value", None) for term in row] for row in found))
        return "own_accumulator"

    def export(self, name: str, format: str, path: Path) -> None:
        if format not in FORMATS:
            raise UsageError(f'There is no format "{format}". {suggestion(format, FORMATS)}')
        query = f"from {self.table(name)} order by 1"
        if format == "parquet":
            self.db.save(query, path, in_place=True)
        elif format == "xml":
            _write_xml(self.db, query, name, path)
        else:
            columns = self.db.tuples(f"select column_name, ends_with(column_type, '[]') from (describe {query})")
            cells = [f"array_to_string({named(c)}, '|') as {named(c)}" if many else named(c) for c, many in columns]
            write_sheet(self.db, path, f"select {', '.join(cells)} from ({query})", for_people=False)


def first_comment(query: str) -> str:
    line = query.partition("\n")[0]
    return line.lstrip("#- ") if line.startswith(("#", "--")) else ""


def _write_xml(db: Tables, query: str, name: str, path: Path) -> None:
    with etree.xmlfile(str(path), encoding="utf-8") as file:
        file.write_declaration()
        with file.element("accumulator", name=name):
            for row in db.stream(query):
                record = etree.Element("record")
                for column, cell in row.items():
                    for value in cell if isinstance(cell, list) else [] if cell is None else [cell]:
                        etree.SubElement(record, column).text = "".join(filter(str.isprintable, str(value)))
                file.write("\n", record)
