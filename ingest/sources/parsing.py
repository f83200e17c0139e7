"""From a source's files to `new_records` and `new_cells`. Only new files are read, and only new rows cleaned."""

from dataclasses import dataclass, field

from ingest.errors import InputError
from ingest.pipeline.tables import Tables
from ingest.sources.caching import BY_CONTENT, Columns, SourceCache
from ingest.sources.cells import refusals, usable
from ingest.sources.cleaning import clean_cells
from ingest.sources.combining import combine_rows, find_live_rows
from ingest.sources.date_order import settle_dates
from ingest.sources.feed import RAW_CELLS, RAW_FINDINGS, RAW_ROWS, ROWS_PER_FILE, Feed, InputFile
from ingest.sources.findings import report
from ingest.sources.formats import find_format
from ingest.sources.item_rows import add_items
from ingest.sources.table_rows import add_table

SCRATCH = ("raw_rows", "raw_cells", "source_rows", "cleaning", "fresh_contents", "fresh_notes", "fresh_dates")


@dataclass
class Reading:
    read: int = 0
    unread_columns: list[str] = field(default_factory=list)
    proves_absence: bool = True
    headers: list[str] = field(default_factory=list)
    discards: bool = False  # a rule may have discarded records, which are then in the table `discarded`


def parse_source(db: Tables, feed: Feed) -> Reading:
    """Makes `new_records`, `new_cells` and `deleted_records`, and adds to `read_findings`."""
    cache = SourceCache(db, feed)
    try:
        columns = _gather_rows(db, feed, cache)
        fresh = _clean_new_rows(db, feed, cache)
        whole = {table: _union(*cache.queries(table), fresh.get(table)) for table in BY_CONTENT}
        _make_records(db, feed, whole)
        cache.save(columns, whole | {"rows": "from source_rows", "findings": "from raw_findings"}, fresh)
        read, keyless = db.tuples("""
            select (select count(*) from source_rows where not extra) + count(*) filter (records > 0),
                count(*) filter (level = 'rejected' and key is null)
            from raw_findings""")[0]
    finally:
        db.drop(*SCRATCH)
    headers, unread = columns[-1] if columns else ([], [])
    return Reading(read, unread, not keyless, headers)


def read_files(db: Tables, feed: Feed, files: dict[int, InputFile]) -> dict[int, Columns]:
    """Makes `raw_rows`, `raw_cells` and `raw_findings` of the files, which are given by number."""
    db.run(f"""
        create or replace table raw_rows ({RAW_ROWS});
        create or replace table raw_cells ({RAW_CELLS}, problem varchar);
        create or replace table raw_findings ({RAW_FINDINGS})""")
    return {number: _read_file(db, feed, file, number) for number, file in files.items()}


def _read_file(db: Tables, feed: Feed, file: InputFile, number: int) -> Columns:
    source = feed.source
    try:
        if source.format == "table":
            columns = add_table(db, feed, file, number)
            return columns.headers, columns.unread()
        items = find_format(source.format).read(file.path, source.kind, source.mapping, feed.shapes)
        add_items(db, feed, file, number, items)
    except InputError as error:
        raise InputError(str(error).replace(str(file.path), file.name)) from error
    return [], []


def _gather_rows(db: Tables, feed: Feed, cache: SourceCache) -> list[Columns]:
    """Makes `source_rows` and `raw_findings` of all the files, cached or not."""
    contents = _union(*cache.queries("contents")) or "select 0::bigint as content limit 0"
    db.run(f"create or replace view cached_contents as {contents}")
    cached = cache.numbers()
    columns = read_files(db, feed, {number: file for number, file in enumerate(feed.files) if number not in cached})
    db.make("source_rows", "select *, record_id($name, kind, key) as record from raw_rows", name=feed.name)
    if cached:
        db.load("renumbered", "number integer, file integer", cached.items())
        db.run(f"""
            insert into source_rows
            select saved.* replace (number as file, row + (number::bigint - file) * {ROWS_PER_FILE} as row)
            from ({_union(*cache.queries("rows"))}) saved join renumbered using (file);
            insert into raw_findings
            select saved.* replace (number as file)
            from ({_union(*cache.queries("findings"))}) saved join renumbered using (file)""")
        columns |= {number: cache.last.columns[before] for number, before in cached.items()}
    return [columns[number] for number in sorted(columns)]


def _clean_new_rows(db: Tables, feed: Feed, cache: SourceCache) -> dict[str, str]:
    """Returns a query for what there is to add to each of the cache's tables, if anything."""
    db.make(
        "fresh_contents",
        """
        select content, kind, min(row) as row from raw_rows anti join cached_contents using (content)
        where not deleted group by all""",
    )
    if cache.last.parts and not db.has("from fresh_contents"):
        return {}
    clean_cells(db, feed)
    return {
        "contents": "select content from fresh_contents",
        "cells": usable("cleaning"),
        "notes": "from fresh_notes",
        "dates": "from fresh_dates",
    }


def _make_records(db: Tables, feed: Feed, whole: dict[str, str]) -> None:
    """Does all that depends on more than one row."""
    find_live_rows(db, feed)
    cells, notes = whole["cells"], whole["notes"]
    if settle_dates(db, feed, whole["dates"]):
        cells, notes = _union(cells, usable("settled_dates")), _union(notes, refusals("settled_dates"))
    report(
        db,
        f"""
        select * exclude (file) from raw_findings
        union all by name
        select notes.* exclude (content), $source as source, kind, key, place
        from ({notes}) notes join live_rows using (content)""",
        source=feed.name,
    )
    combine_rows(db, feed, cells)


def _union(*queries: str | None) -> str:
    return " union all by name ".join(f"({query})" for query in queries if query)
