"""Brings any source into one wide table of text, `grid(row, c0, c1, ...)`, before any cleaning."""

from dataclasses import dataclass

from ingest.pipeline.tables import Tables, quoted
from ingest.sources.feed import ROWS_PER_FILE, Feed
from ingest.sources.formats.table import header_key, read_table
from ingest.sources.parsing import read_files


@dataclass(frozen=True)
class Grid:
    """`place` is the SQL that says where `row` lies in the input."""

    headers: list[str]
    rows: int
    broken: int
    place: str


def load_grid(db: Tables, feed: Feed) -> Grid:
    return _from_tables(db, feed) if feed.source.format == "table" else _from_records(db, feed)


def _from_tables(db: Tables, feed: Feed) -> Grid:
    """The parts of a source may have their columns in different orders."""
    source, parts, broken = feed.source, [], 0
    headers: dict[tuple[str, int], str] = {}
    for number, file in enumerate(feed.files):
        layout = read_table(
            db,
            file.path,
            f"part_{number}",
            expected=[*source.columns.values(), *source.key],
            separator=source.separator,
            encoding=source.encoding,
            sheet=source.sheet,
        )
        keys, columns = [header_key(header) for header in layout.headers], []
        for n, header in enumerate(layout.headers):
            headers.setdefault(identity := (keys[n], keys[:n].count(keys[n])), header or f"column {n + 1}")
            columns.append(f"nullif(trim(c{n}), '') as c{list(headers).index(identity)}")
        lines = ", ".join(str(line) for line, _ in layout.broken) or "0"
        parts.append(f"""
            select {number * ROWS_PER_FILE} + line as row, {", ".join(columns)} from part_{number}
            where line not in ({lines})""")
        broken += len(layout.broken)
    db.make("grid", " union all by name ".join(parts) or "select 0 as row limit 0")
    db.drop("no_part", *(f"part_{number}" for number in range(len(parts))))
    files = ", ".join(quoted(f"{file.name} " if len(parts) > 1 else "") for file in feed.files)
    place = f"[{files}][row // {ROWS_PER_FILE} + 1] || 'row ' || row % {ROWS_PER_FILE}"
    return Grid(list(headers.values()), db.value("select count(*) from grid"), broken, place)


def _from_records(db: Tables, feed: Feed) -> Grid:
    """A list is one cell, with | between its items."""
    read_files(db, feed, dict(enumerate(feed.files)))
    db.make(
        "joined",
        """
        select row, concat_ws('.', field, nullif(detail, '')) as name,
            string_agg(tidy(value), '|' order by n, value) as value
        from raw_cells group by all""",
    )
    db.make("listed", "from raw_rows where kind = $kind and not deleted", kind=feed.kind)
    names = db.column("select distinct name from joined semi join listed using (row) order by name")
    columns = "".join(f", min(value) filter (name = {quoted(name)}) as c{n}" for n, name in enumerate(names, 1))
    db.make("grid", f"select row, key as c0 {columns} from listed left join joined using (row) group by row, key")
    db.run("create macro place_of(number) as (select place from listed where listed.row = number)")
    broken = db.value("select count(*) from raw_findings where level = 'rejected'")
    return Grid(["id", *names], db.value("select count(*) from grid"), broken, "place_of(found.row)")
