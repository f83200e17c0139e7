"""The matcher on files, for the `match` command."""

import csv
from pathlib import Path
from typing import TextIO

from ingest.errors import InputError
from ingest.matching import match
from ingest.matching.job import matcher_of
from ingest.tables import Tables


def match_files(kind: str, incoming: Path, known: Path | None, out: TextIO) -> None:
    """Matches one table file against another and writes the answers as CSV."""
    matcher_of(kind)
    with Tables() as db:
        _read(db, incoming, "incoming")
        if known:
            _read(db, known, "known")
        match(db, kind, "incoming", "known" if known else None, into="answers")
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(db.columns("answers"))
        writer.writerows(row.values() for row in db.stream("from answers order by id, probability desc, match"))


def _read(db: Tables, path: Path, table: str) -> None:
    db.make(table, "from read_csv($path, all_varchar = true, header = true, delim = ',', quote = '\"')", path=str(path))
    if "id" not in db.columns(table):
        raise InputError(f"{path} has no column named id.")
