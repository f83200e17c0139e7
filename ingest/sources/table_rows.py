"""Maps a table's columns to fields, as `ingest.toml` says."""

import re

import duckdb

from ingest.errors import InputError, suggestion
from ingest.findings import NOTED, report
from ingest.shapes.inputs import KEY, Input, inputs_of
from ingest.sources.feed import ROWS_PER_FILE, Feed, InputFile
from ingest.sources.formats.table import header_key, read_table
from ingest.tables import Tables, named, quoted

PRIVATE = "extra_"  # fields that only help matching


def add_table(db: Tables, feed: Feed, file: InputFile, number: int) -> "Columns":
    """Adds a file to `raw_rows` and `raw_cells`."""
    source, inputs = feed.source, inputs_of(feed.shapes, feed.shapes.kinds[feed.kind])
    expected = [*source.columns.values(), *source.key] if source.columns else [*inputs, *source.key]
    layout = read_table(
        db,
        file.path,
        "grid",
        expected=expected,
        separator=source.separator,
        encoding=source.encoding,
        sheet=source.sheet,
    )
    if feed.headers and (changes := header_changes(feed.headers, layout.headers)):
        words = ", ".join(f'"{header}" {change}' for header, change in changes)
        raise InputError(f"the columns of {file.name} have changed: {words}. If that is meant, update its rule.")
    columns = Columns(file.name, layout.headers)
    expressions = _expressions(feed, columns, inputs)
    key = _key(feed, columns, expressions.pop(KEY, None))
    cells = {inputs[name]: (sql, _separator(feed, inputs, name)) for name, sql in expressions.items()}
    cells |= {Input(PRIVATE + header_key(h), "", "text", False): (columns.find(h), "") for h in source.match_on}
    if not cells and not source.constants:
        raise InputError(
            f"{file.name} has no column for any field of {feed.kind}. Its headers: {', '.join(layout.headers)}"
        )
    db.append(
        "findings",
        NOTED,
        [
            ("rejected", feed.name, feed.kind, None, f"{file.name} row {n}", None, None, why, 1)
            for n, why in layout.broken
        ],
    )
    _select_rows(db, feed, columns, key, [sql for sql, _ in cells.values()], [line for line, _ in layout.broken])
    _add_rows(db, feed, file, number, cells)
    if source.null:
        _report_null_markers(db, feed, file, cells)
    db.drop("grid", "picked")
    return columns


def header_changes(before: list[str], now: list[str]) -> list[tuple[str, str]]:
    """The order of columns is of no account, nor are letter case and spacing."""
    return [
        (header, change)
        for one, other, change in ((before, now, "has gone"), (now, before, "is new"))
        for header in one
        if header and header_key(header) not in map(header_key, other)
    ]


class Columns:
    """A file's headers, found whatever their letter case and spacing."""

    def __init__(self, file: str, headers: list[str]) -> None:
        self.file, self.headers = file, headers
        self.read: set[int] = set()

    def has(self, header: str) -> bool:
        return header_key(header) in map(header_key, self.headers)

    def find(self, header: str) -> str:
        places = [n for n, own in enumerate(self.headers) if header_key(own) == header_key(header)]
        if not places:
            raise InputError(f'{self.file} has no column "{header}". {suggestion(header, self.headers)}')
        if len(places) > 1:
            raise InputError(f'{self.file} has {len(places)} columns called "{header}". Rename all but one.')
        self.read.add(places[0])
        return f"_{places[0]}"

    def unread(self) -> list[str]:
        return [header for n, header in enumerate(self.headers) if header and n not in self.read]

    def by_name(self) -> list[str]:
        """Each column under its header too, for a site's own SQL."""
        first = {header.lower(): n for n, header in reversed(list(enumerate(self.headers))) if header}
        return [f"_{n} as {named(self.headers[n])}" for n in first.values()]


def _expressions(feed: Feed, columns: Columns, inputs: dict[str, Input]) -> dict[str, str]:
    """Each given field's SQL. Where two headers are names for one field, the field's own name wins."""
    source = feed.source
    found = {name: columns.find(header) for name, header in source.columns.items()} | source.compute
    taken = {inputs[name] for name in [*found, *source.constants]}
    for name in [KEY] if source.columns else inputs:
        if columns.has(name) and inputs[name] not in taken:
            found[name] = columns.find(name)
            taken.add(inputs[name])
        elif columns.has(name) and name == "year" and "date" in found:
            found["date"] = f"coalesce({found['date']}, {columns.find(name)})"
    return found


def _key(feed: Feed, columns: Columns, id_column: str | None) -> str:
    if feed.source.key:
        parts = [f"tidy({columns.find(header)})" for header in feed.source.key]
        joined = " || '|' || ".join(f"coalesce({part}, '')" for part in parts)
        return f"case when coalesce({', '.join(parts)}) is not null then {joined} end"
    if id_column:
        return f"tidy(({id_column})::varchar)"
    if feed.keyless:
        return f"md5(to_json([{', '.join(f'_{n}' for n in range(len(columns.headers)))}])::varchar)"
    raise InputError(f'{columns.file} has no "id" column. Name the columns that identify a row: key = ["..."]')


def _separator(feed: Feed, inputs: dict[str, Input], name: str) -> str:
    given = {inputs[other]: separator for other, separator in feed.source.split.items()}
    return given.get(inputs[name], "|") if inputs[name].many or inputs[name].many_details else ""


def _select_rows(db: Tables, feed: Feed, columns: Columns, key: str, cells: list[str], broken: list[int]) -> None:
    markers = ", ".join(quoted(marker.strip().lower()) for marker in ["", *feed.source.null])
    plain = [
        f"case when lower(trim(c{n})) not in ({markers}) then trim(c{n}) end as _{n}"
        for n in range(len(columns.headers))
    ]
    values = "".join(f", ({sql})::varchar as v{n}" for n, sql in enumerate(cells))
    try:
        db.make(
            "picked",
            f"""
            select _line, {key} as key, coalesce(({feed.source.where or "true"})::boolean, false) as wanted {values}
            from (select *, {", ".join(columns.by_name())} from (
                select line as _line, {", ".join(plain)} from grid
                where line not in (select unnest($broken::bigint[]))))""",
            broken=broken,
        )
    except (duckdb.ProgrammingError, duckdb.DataError) as error:
        raise InputError(f"`where` or `compute` fails on {columns.file}: {str(error).splitlines()[0]}") from error


def _report_null_markers(db: Tables, feed: Feed, file: InputFile, cells: dict[Input, tuple[str, str]]) -> None:
    for given, (sql, _) in cells.items():
        if re.fullmatch(r"_\d+", sql):
            report(
                db,
                f"""
                select 'cleaned' as level, $source as source, $kind as kind, key, $file || ' row ' || line as place,
                    $field as field, trim(c{sql[1:]}) as value, 'it stands for no value' as problem,
                        'null marker' as rule
                from grid join picked on line = _line where list_contains($markers, lower(value)) and value <> ''
                """,
                source=feed.name,
                kind=feed.kind,
                file=file.name,
                field=given.field,
                markers=[marker.strip().lower() for marker in feed.source.null],
            )


def _add_rows(db: Tables, feed: Feed, file: InputFile, number: int, cells: dict[Input, tuple[str, str]]) -> None:
    row, place = f"{number * ROWS_PER_FILE} + _line", f"{quoted(file.name)} || ' row ' || _line"
    report(
        db,
        f"""
        select case when wanted then 'rejected' else 'skipped' end as level, $source as source, $kind as kind, key,
            {place} as place,
            case when wanted then 'the row has no key' else 'left out by the row filter' end as problem,
            1 as records
        from picked where key is null or not wanted""",
        source=feed.name,
        kind=feed.kind,
    )
    db.run("delete from picked where key is null or not wanted")
    db.run(
        f"""
        insert into raw_rows
        select {row}, {number}, {place}, $kind, key, false, false, $mapped::varchar[] from picked""",
        kind=feed.kind,
        mapped=sorted({given.field for given in cells}),
    )
    for n, (given, (_, separator)) in enumerate(cells.items()):
        items = f"string_split(v{n}, {quoted(separator)})"
        value = f"unnest({items})" if separator else f"v{n}"
        position = f"generate_subscripts({items}, 1)" if separator and given.many else "1"
        db.run(f"""
            insert into raw_cells select {row}, {quoted(given.field)}, {quoted(given.detail)}, {position}, {value}
            from picked where v{n} is not null""")
