"""What `cache/sources` keeps of a source: the rows of each file, and the clean cells of each row's content.

A read adds a layer with the contents that were new to it. A manifest lists the files with their checksums, and a
cache that does not bear it out is not used.
"""

import datetime
import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ingest.pipeline.fingerprints import fingerprint
from ingest.pipeline.sql import parquet
from ingest.pipeline.tables import Tables
from ingest.sources.feed import Feed, InputFile
from ingest.sources.raw_copies import file_hash

BY_FILE = ("rows", "findings")
BY_CONTENT = ("contents", "cells", "notes", "dates")
# Layers, and the cells of rows that have gone, last for this many reads. The cache is then written afresh.
MAX_AGE = 7

Columns = tuple[list[str], list[str]]  # a table's headers, and those of them that are not read


@dataclass
class Manifest:
    fingerprint: str = ""
    files: list[str] = field(default_factory=list)  # in the order of their numbers in the rows
    columns: list[Columns] = field(default_factory=list)
    parts: dict[str, dict[str, str]] = field(default_factory=dict)  # each table's Parquet files, and their checksums
    reads: int = 0
    changed: int = 0  # the first read that changed anything since the cache was written afresh


class SourceCache:
    """For a feed without a cache, it holds nothing and saves nothing."""

    def __init__(self, db: Tables, feed: Feed) -> None:
        self.db, self.folder = db, feed.cache and feed.cache / feed.name
        # A site's own SQL may ask for the date.
        day = datetime.datetime.now(datetime.UTC).date() if feed.source.where or feed.source.compute else ""
        self.files = [f"{_identity(file)} {day}" for file in feed.files]
        fingerprint = _fingerprint(db, feed) if self.folder else ""
        self.last = (self.folder and _manifest(self.folder, fingerprint)) or Manifest(fingerprint)

    def numbers(self) -> dict[int, int]:
        """For each of the feed's files that is cached, its number in the cache."""
        before = {identity: number for number, identity in enumerate(self.last.files)}
        return {number: before[identity] for number, identity in enumerate(self.files) if identity in before}

    def queries(self, table: str) -> list[str]:
        return [f"from {parquet(self.folder, part)}" for part in self.last.parts.get(table, ()) if self.folder]

    def save(self, columns: list[Columns], whole: dict[str, str], fresh: dict[str, str]) -> None:
        """`whole` has a query for all of each table, and `fresh` for what is new in those that are kept by content."""
        if not self.folder:
            return
        last, reads = self.last, self.last.reads + 1
        changed = last.changed or (reads if self.files != last.files else 0)
        parts = {table: dict(last.parts.get(table, {})) for table in (*BY_FILE, *BY_CONTENT)}
        self.folder.mkdir(parents=True, exist_ok=True)
        if self.files != last.files or not last.parts:
            parts |= {table: self._write(self.folder, f"{table}-{reads}", whole[table]) for table in BY_FILE}
        if not last.parts or (changed and reads - changed >= MAX_AGE) or (fresh and self._is_mostly_stale(whole)):
            changed = 0
            for table in BY_CONTENT:
                live = f"from ({whole[table]}) semi join ({whole['rows']}) using (content)"
                parts[table] = self._write(self.folder, f"{table}-{reads}", live if last.parts else whole[table])
        else:
            for table, query in fresh.items():
                parts[table] |= self._write(self.folder, f"{table}-{reads}", query)
        _publish(self.folder, Manifest(last.fingerprint, self.files, columns, parts, reads, changed))

    def _is_mostly_stale(self, whole: dict[str, str]) -> bool:
        stored, rows = (self.db.value(f"select count(*) from ({whole[table]})") for table in ("contents", "rows"))
        return bool(stored > rows * 1.5)

    def _write(self, folder: Path, part: str, query: str) -> dict[str, str]:
        self.db.save(query, path := folder / f"{part}.parquet")
        return {part: file_hash(path)}


def _manifest(folder: Path, fingerprint: str) -> Manifest | None:
    """The folder's manifest, if it is meant for this fingerprint and all is as it was written."""
    try:
        checksum, _, text = (folder / "manifest").read_bytes().partition(b"\n")
        if checksum != _seal(fingerprint, text):
            return None
        manifest = Manifest(**json.loads(text))
        parts = [part for table in manifest.parts.values() for part in table.items()]
        return manifest if all(file_hash(folder / f"{part}.parquet") == written for part, written in parts) else None
    except OSError:
        return None


def _publish(folder: Path, manifest: Manifest) -> None:
    text = json.dumps(asdict(manifest)).encode()
    (folder / "manifest").write_bytes(_seal(manifest.fingerprint, text) + b"\n" + text)
    wanted = {"manifest", *(f"{part}.parquet" for table in manifest.parts.values() for part in table)}
    for path in folder.iterdir():
        if path.name not in wanted and path.is_file():
            path.unlink()


def _seal(fingerprint: str, text: bytes) -> bytes:
    return hashlib.sha256(fingerprint.encode() + text).hexdigest().encode()


def _identity(file: InputFile) -> str:
    """A raw copy lies in a folder that is named by its content's hash."""
    return f"{file.path.parent.name} {file.name}"


def _fingerprint(db: Tables, feed: Feed) -> str:
    """Stands for all that decides how a file is read and a row is cleaned."""
    classes = db.value(
        "select bit_xor(digest(kind || class))::varchar || record_id($name, '', '') from kind_classes", name=feed.name
    )
    settings = feed.source.model_dump_json(exclude={"rules", "thresholds", "steward", "decline"})
    lookups = {name: _identity(file) for name, file in feed.lookup_files.items()}
    return fingerprint(settings, feed.headers, feed.keyless, lookups, feed.shapes, classes)
