"""From a source's files to `new_records` and `new_cells`. The result depends on nothing else, so it is cached."""

import hashlib
import json
import shutil
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path

from ingest.errors import InputError
from ingest.shipped import PACKAGE
from ingest.sources.cleaning import clean_cells
from ingest.sources.combining import combine_rows, drop_superseded_rows
from ingest.sources.feed import RAW_CELLS, RAW_ROWS, Feed
from ingest.sources.formats import find_format
from ingest.sources.item_rows import add_items
from ingest.sources.table_rows import add_table
from ingest.sql import parquet
from ingest.tables import Tables, quoted


@dataclass
class Reading:
    read: int = 0
    unread_columns: list[str] = field(default_factory=list)
    proves_absence: bool = True
    headers: list[str] = field(default_factory=list)
    discards: bool = False  # a rule may have discarded records, which are then in the table `discarded`


def parse_source(db: Tables, feed: Feed) -> Reading:
    """Makes `new_records`, `new_cells` and `deleted_keys`, and adds to `findings`."""
    folder = feed.cache / feed.name / _fingerprint(db, feed) if feed.cache else None
    tables = {name: f"from {name}" for name in ("new_records", "new_cells", "deleted_keys")}
    if folder and folder.exists():
        for name in tables:
            db.make(name, f"from {parquet(folder, name)}")
        db.run(f"insert into findings by name from {parquet(folder, 'findings')}")
        return Reading(**json.loads((folder / "reading.json").read_text(encoding="utf-8")))
    reading = read_files(db, feed)
    drop_superseded_rows(db, feed)
    clean_cells(db, feed)
    combine_rows(db, feed)
    db.make("deleted_keys", "select kind, key from raw_rows where deleted")
    db.drop("raw_rows")
    if folder:
        _save(db, tables | {"findings": f"from findings where source = {quoted(feed.name)}"}, reading, folder)
    return reading


def read_files(db: Tables, feed: Feed) -> Reading:
    db.load("raw_rows", RAW_ROWS)
    db.load("raw_cells", RAW_CELLS)
    reading, source = Reading(), feed.source
    for number, file in enumerate(feed.files):
        try:
            if source.format == "table":
                columns = add_table(db, feed, file, number)
                reading.unread_columns, reading.headers = columns.unread(), columns.headers
            else:
                items = find_format(source.format).read(file.path, source.kind, source.mapping, feed.shapes)
                add_items(db, feed, file, number, items)
        except InputError as error:
            raise InputError(str(error).replace(str(file.path), file.name)) from error
    reading.read = db.value(
        """
        select (select count(*) from raw_rows where not extra)
            + (select count(*) from findings where source = $name and records > 0)""",
        name=feed.name,
    )
    reading.proves_absence = not db.has(
        "from findings where source = $name and level = 'rejected' and key is null", name=feed.name
    )
    return reading


def _fingerprint(db: Tables, feed: Feed) -> str:
    """Raw copies lie under their content's hash, so their paths stand for their content."""
    classes = db.value(
        "select bit_xor(digest(kind || class))::varchar || record_id($name, '', '') from kind_classes", name=feed.name
    )
    settings = feed.source.model_dump_json(exclude={"rules", "thresholds", "steward", "decline"})
    facts = (settings, feed.headers, feed.files, feed.lookup_files, feed.shapes, classes, code_fingerprint())
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:24]


@cache
def code_fingerprint() -> str:
    """Changes with an upgrade, after which nothing cached can be trusted."""
    stamps = [
        (path.name, path.stat().st_mtime_ns) for path in sorted(PACKAGE.rglob("*")) if path.suffix in (".py", ".sql")
    ]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:24]


def _save(db: Tables, tables: dict[str, str], reading: Reading, folder: Path) -> None:
    shutil.rmtree(folder.parent, ignore_errors=True)
    (partial := folder.with_name("partial")).mkdir(parents=True)
    for name, query in tables.items():
        db.save(query, partial / f"{name}.parquet")
    (partial / "reading.json").write_text(json.dumps(asdict(reading)), encoding="utf-8")
    partial.rename(folder)
