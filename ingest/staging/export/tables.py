"""Writes one table for each kind, which can be edited and read again as a source."""

import csv
from pathlib import Path

from ingest.errors import UsageError
from ingest.model.shapes.inputs import inputs_of
from ingest.model.shapes.model import Kind, Shapes
from ingest.pipeline.spreadsheets import guarded
from ingest.pipeline.tables import Tables, named
from ingest.rdf.whole_rows import item_details, source_fields, whole_rows


def write_tables(db: Tables, shapes: Shapes, folder: Path, suffix: str) -> list[Path]:
    """Writes KIND.csv or KIND.parquet from the tables `rows_KIND`, and returns the files."""
    suffix = suffix.removeprefix(".")
    if suffix not in ("csv", "parquet"):
        raise UsageError(f'Tables are written as "csv" or "parquet", not as "{suffix}".')
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for kind in shapes.whole_kinds:
        columns = _columns(shapes, kind)
        cells = ", ".join(f"{sql} as {named(header)}" for header, sql in columns.items())
        query = f"select {cells} from ({whole_rows(shapes, kind)}) order by iri"
        paths.append(path := folder / f"{kind.name}.{suffix}")
        if suffix == "csv":
            _write_csv(db, query, list(columns), path)
        else:
            db.save(query, path, in_place=True)
    return paths


def _columns(shapes: Shapes, kind: Kind) -> dict[str, str]:
    inputs = inputs_of(shapes, kind)

    def key_header(name: str) -> str:
        """Such as author_ids or person_id, unless that is the name of something else."""
        short = name.removesuffix("s") + ("_ids" if inputs[name].many else "_id")
        return short if inputs.get(short) == inputs[f"{name}.id"] else f"{name}.id"

    columns = {"id": "iri", "iri": "iri"}
    for name in source_fields(kind):
        field = kind.fields[name]
        cell = _joined(named(name), "item") if field.many else named(name)
        columns[key_header(name) if field.refers_to else name] = cell
    for name, listing in kind.listings.items():
        for detail in item_details(shapes, listing):
            columns[key_header(name) if detail == "id" else f"{name}.{detail}"] = _joined(
                named(name), f"item.{named(detail)}"
            )
    return columns


def _joined(items: str, text: str) -> str:
    """An empty item keeps its place. A bar inside one is written as a broken bar, which compares as the same text."""
    joined = f"array_to_string(list_transform({items}, lambda item: coalesce(replace({text}, '|', '¦'), '')), '|')"
    return f"nullif(rtrim({joined}, '|'), '')"


def _write_csv(db: Tables, query: str, headers: list[str], path: Path) -> None:
    """Excel needs the byte order mark."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(headers)
        for row in db.stream(query):
            writer.writerow(map(guarded, row.values()))
