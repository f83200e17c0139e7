"""Tries columns as a key, on every row. Each trial answers with what is wrong, or with nothing."""

from collections.abc import Sequence

from ingest.sources.drafting.grids import Grid
from ingest.words import counted

Headers = Sequence[str]


def blanks(grid: Grid, key: Headers) -> str:
    count, first = grid.db.tuples(
        f"select count(*), min(line) from {grid.table} where coalesce({_cells(grid, key)}) is null"
    )[0]
    return f"is blank in {counted(count, 'row')}, first in row {first}" if count else ""


def respellings(grid: Grid, key: Headers) -> str:
    """A night takes ab1 and AB1, or 007 and 7, for two records, though they may well be one."""
    found = grid.db.tuples(f"""
        select min(line), arg_min(text, line), max(line), arg_max(text, line) from (
            select [{_loose_cells(grid, key)}] as loose, concat_ws(', ', {_cells(grid, key)}) as text, min(line) as line
            from {grid.table} group by all)
        group by loose having count(*) > 1 order by 1 limit 1""")
    return 'has "{1}" in row {0} and "{3}" in row {2}, alike but for case or padding'.format(*found[0]) if found else ""


def clashes(grid: Grid, key: Headers, compared: Headers) -> str:
    """Rows that share the key, and are not the same in the compared columns."""
    found = grid.db.tuples(f"""
        select count(*) over (), text, min(line), max(line), arg_min(cells, line), arg_max(cells, line) from (
            select [{_cells(grid, key)}] as key, concat_ws(', ', {_cells(grid, key)}) as text,
                [{_cells(grid, compared)}] as cells, min(line) as line
            from {grid.table} group by all)
        group by key, text having count(*) > 1 order by 3 limit 1""")
    if not found:
        return ""
    count, text, first, second, ours, theirs = found[0]
    header = next(header for header, one, other in zip(compared, ours, theirs, strict=True) if one != other)
    more = f" ({count:,} values repeat like this)" if count > 1 else ""
    return f'has "{text}" in rows {first} and {second}, which differ in "{header}"{more}'


def counts_rows(grid: Grid, header: str) -> bool:
    """Whether the column runs 1, 2, 3 down the file, as it would again after a row had been put in or taken out."""
    return bool(
        grid.db.value(f"""
            select count(*) > 1 and count(n) = count(*) and min(n) <= min(line)
                and 1 in (count(distinct n - place), count(distinct n - line))
            from (
                select line, row_number() over (order by line) as place, try_cast({grid.cell(header)} as double) as n
                from {grid.table})""")
    )


def count_keys(grid: Grid, key: Headers) -> int:
    return int(grid.db.value(f"select count(distinct [{_loose_cells(grid, key)}]) from {grid.table}"))


def is_unique(grid: Grid, header: str) -> bool:
    return bool(grid.db.value(f"select count(distinct {grid.cell(header)}) = count(*) from {grid.table}"))


def splits(grid: Grid, key: str, identifier: str, names: Headers) -> bool:
    """Whether the key parts rows that have the same names and the same value of another identifier."""
    return grid.db.has(f"""
        select 1 from {grid.table} where {grid.cell(identifier)} is not null
        group by {_cells(grid, [identifier, *names])} having count(distinct {grid.cell(key)}) > 1""")


def _cells(grid: Grid, headers: Headers) -> str:
    return ", ".join(map(grid.cell, headers))


def _loose_cells(grid: Grid, headers: Headers) -> str:
    """Without letter case, spaces or leading zeros."""
    return ", ".join(rf"regexp_replace(lower({grid.cell(h)}), '(^|\D)0+(\d)| ', '\1\2', 'g')" for h in headers)
