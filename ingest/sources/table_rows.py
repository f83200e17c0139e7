"""Maps a table's columns to fields, as `ingest.toml` says."""

import hashlib
import re

import duckdb

from ingest.errors import InputError, suggestion
from ingest.model.shapes.inputs import KEY, Input, inputs_of
from ingest.model.values.numbers import THREE_DECIMALS
from ingest.pipeline.sql import listed, named, quoted
from ingest.pipeline.tables import Tables
from ingest.sources.feed import RAW_FINDINGS, ROWS_PER_FILE, Feed, InputFile
from ingest.sources.formats.table import header_key, read_table

PRIVATE = "extra_"  # fields that only help matching
GROUPED = r"\.\d\d0$|\.\d{3}[.,]"  # no number is spelled so

Cells = dict[Input, tuple[str, str]]  # each input's SQL, and what separates its items if it is a list


def add_table(db: Tables, feed: Feed, file: InputFile, number: int) -> "Columns":
    """Adds a file to `raw_rows` and `raw_findings`, and to `raw_cells` the rows that `cached_contents` lacks."""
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
    if layout.broken:
        db.append(
            "raw_findings",
            RAW_FINDINGS,
            [
                (number, "rejected", feed.name, feed.kind, None, f"{file.name} row {line}", None, None, why, 1, None)
                for line, why in layout.broken
            ],
        )
    amounts = {
        given: (_amount(db, sql, layout.holds_numbers), separator)
        for given, (sql, separator) in cells.items()
        if given.value_type == "amount"
    }
    _select_rows(db, feed, columns, key, cells | amounts, [line for line, _ in layout.broken])
    _add_rows(db, feed, file, number, cells)
    if source.null:
        _report_null_markers(db, feed, file, number, cells)
    db.drop("grid", "picked", "unseen")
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
    if "key" in feed.source.model_fields_set and not feed.keyless:  # `init` found none safe, `id` included
        raise InputError(
            f"{columns.file} has no key yet: no column was found that safely tells its records apart. "
            'In ingest.toml, replace key = [] with the columns that identify a row: key = ["..."]'
        )
    if id_column:
        return f"tidy(({id_column})::varchar)"
    if feed.keyless:
        return f"md5(to_json([{', '.join(f'_{n}' for n in range(len(columns.headers)))}])::varchar)"
    raise InputError(f'{columns.file} has no "id" column. Name the columns that identify a row: key = ["..."]')


def _amount(db: Tables, sql: str, holds_numbers: bool) -> str:
    """The point of a stored or computed number never groups thousands."""
    is_column = re.fullmatch(r"_\d+", sql)
    if is_column and (not holds_numbers or db.has(f"from grid where regexp_matches(c{sql[1:]}, '{GROUPED}')")):
        return sql
    text, is_number = f"({sql})::varchar", "true" if is_column else f"typeof({sql}) <> 'VARCHAR'"
    return f"{text} || if({is_number} and regexp_full_match({text}, '{THREE_DECIMALS}'), '0', '')"


def _separator(feed: Feed, inputs: dict[str, Input], name: str) -> str:
    given = {inputs[other]: separator for other, separator in feed.source.split.items()}
    return given.get(inputs[name], "|") if inputs[name].many or inputs[name].many_details else ""


def _null_markers(feed: Feed) -> str:
    return listed(marker.strip().lower() for marker in feed.source.null)


def _select_rows(db: Tables, feed: Feed, columns: Columns, key: str, cells: Cells, broken: list[int]) -> None:
    """Makes `picked(_line, key, wanted, v0, v1, ...)`, with a `v` for each of the cells."""
    plain = [f"nullif(trim(c{n}), '')" for n in range(len(columns.headers))]
    if feed.source.null:
        plain = [f"if(lower({sql}) in {_null_markers(feed)}, null, {sql})" for sql in plain]
    numbered = ", ".join(f"{sql} as _{n}" for n, sql in enumerate(plain))
    values = "".join(f", ({sql})::varchar as v{n}" for n, (sql, _) in enumerate(cells.values()))
    try:
        db.make(
            "picked",
            f"""
            select _line, {key} as key, coalesce(({feed.source.where or "true"})::boolean, false) as wanted {values}
            from (
                select *, {", ".join(columns.by_name())}
                from (select line as _line, {numbered} from grid where line not in (select unnest($broken::bigint[]))))
            """,
            broken=broken,
        )
    except (duckdb.ProgrammingError, duckdb.DataError) as error:
        raise InputError(f"`where` or `compute` fails on {columns.file}: {str(error).splitlines()[0]}") from error


def _found_in(feed: Feed, file: InputFile, number: int) -> str:
    """The columns of `raw_findings` that say which row of `picked` is meant."""
    return f"""
        {number} as file, {quoted(feed.name)} as source, {quoted(feed.kind)} as kind, key,
        {quoted(file.name)} || ' row ' || _line as place"""


def _report_null_markers(db: Tables, feed: Feed, file: InputFile, number: int, cells: Cells) -> None:
    for given, (sql, _) in cells.items():
        if re.fullmatch(r"_\d+", sql):
            db.run(f"""
                insert into raw_findings by name
                select 'cleaned' as level, {_found_in(feed, file, number)}, {quoted(given.field)} as field,
                    trim(c{sql[1:]}) as value, 'it stands for no value' as problem, 'null marker' as rule
                from grid join picked on line = _line
                where key is not null and wanted and lower(value) in {_null_markers(feed)} and value <> ''""")


def _add_rows(db: Tables, feed: Feed, file: InputFile, number: int, cells: Cells) -> None:
    row, kind = f"{number * ROWS_PER_FILE} + _line", quoted(feed.kind)
    # Lengths keep a row's values apart, and the inputs those of files with other columns.
    inputs = hashlib.sha256(repr([(given, separator) for given, (_, separator) in cells.items()]).encode())
    values = "".join(f", ':', strlen(v{n}), ':', v{n}" for n in range(len(cells)))
    db.run(f"""
        insert into raw_findings by name
        select if(wanted, 'rejected', 'skipped') as level, {_found_in(feed, file, number)},
            if(wanted, 'the row has no key', 'left out by the row filter') as problem, 1 as records
        from picked where key is null or not wanted;

        insert into raw_rows by name
        select * exclude (source), false as extra, false as deleted
        from (
            select {row} as row, {_found_in(feed, file, number)},
                {quoted(feed.mapped(feed.kind, (given.field for given in cells)))} as mapped,
                digest(concat('{inputs.hexdigest()[:16]}' {values})) as content
            from picked where key is not null and wanted);

        create or replace table unseen as
        select picked.*, row, content
        from raw_rows anti join cached_contents using (content) join picked on row = {row}
        where file = {number}""")
    columns = []
    for n, (given, (_, separator)) in enumerate(cells.items()):
        items = f"string_split(v{n}, {quoted(separator)})"
        value = f"unnest({items})" if separator else f"v{n}"
        position = f"generate_subscripts({items}, 1)" if separator and given.many else "1"
        columns.append(f"""
            select row, content, {kind}, {quoted(given.field)}, {quoted(given.detail)}, {position}, {value} as value
            from unseen where v{n} is not null""")
    if columns:
        db.run(f"""
            insert into raw_cells (row, content, kind, field, detail, n, value)
            from ({" union all ".join(columns)}) where value <> ''""")
