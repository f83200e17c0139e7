"""The matcher on files, for the `match` command."""

import csv
from pathlib import Path
from typing import TextIO

from ingest.errors import InputError, UsageError
from ingest.matching import match
from ingest.matching.job import LINKED_BY_SPLINK, matcher_of
from ingest.pipeline.spreadsheets import guarded
from ingest.pipeline.tables import Tables, named
from ingest.sources.formats.table import header_key, read_table

NAME = "name given_name middle_name family_name"
COLUMNS = {
    "people": f"{NAME} email orcid title units identifiers",
    "authors": f"{NAME} work coauthors title venue year affiliation email orcid home",
    "publications": "source type title authors venue year volume issue pages doi pmid",
    "organizations": "name aliases acronyms city country ror parent parent_id whole",
    "journals": "title issn eissn abbreviations",
    "grants": "title funder funder_id award_number local_id start end investigators",
}
SPELLINGS = {
    "id": "record_id",
    "name": "full_name display_name",
    "given_name": "first_name forename given first",
    "middle_name": "middle",
    "family_name": "last_name surname family last",
    "email": "mail email_address",
    "orcid": "orcid_id",
    "units": "unit",
    "venue": "journal",
}
TELLING = {"name", "family_name", "title", "email", "orcid", "identifiers", "doi", "pmid", "ror", "issn", "eissn"}
TELLING |= {"award_number", "local_id"}


def match_files(kind: str, incoming: Path, known: Path | None, out: TextIO, *, splink: Path | None = None) -> None:
    """Matches one table file against another and writes the answers as CSV.

    For people, any other column that both files have is compared too. Splink's model and tables go to `splink`.
    """
    matcher_of(kind)
    if known is None and kind not in ("publications", "journals"):
        raise UsageError(f"To match {kind}, name a table of those already known with --known.")
    if splink and kind not in LINKED_BY_SPLINK:
        raise UsageError(f"--splink is for {', '.join(LINKED_BY_SPLINK)}. Splink does not compare {kind}.")
    with Tables() as db:
        _read(db, kind, incoming, "incoming")
        if kind != "people" and (
            twice := db.value("select min(id) from (select id from incoming group by id having count(*) > 1)")
        ):
            raise InputError(f"{incoming} has the id {twice!r} more than once. Give each row an id of its own.")
        if known:
            _read(db, kind, known, "known")
        match(db, kind, "incoming", "known" if known else None, into="answers", export=splink)
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(db.columns("answers"))
        rows = db.stream("from answers order by id, probability desc, match")
        writer.writerows(map(guarded, row.values()) for row in rows)


def _read(db: Tables, kind: str, path: Path, table: str) -> None:
    wanted = ["id", *COLUMNS[kind].split()]
    spellings = [name for column in wanted for name in (column, *SPELLINGS.get(column, "").split())]
    layout = read_table(db, path, "cells", expected=spellings)
    if layout.broken:
        line, reason = layout.broken[0]
        raise InputError(f"{path}, row {line}: {reason}")
    places = _places(path, layout.headers, wanted, extras=kind == "people")
    if line := db.value(f"select min(line) from cells where tidy(c{places['id']}) is null"):
        raise InputError(f"{path}, row {line} has no id. Give every row one.")
    db.make(table, f"select {', '.join(f'trim(c{n}) as {named(column)}' for column, n in places.items())} from cells")
    db.drop("cells")


def _places(path: Path, headers: list[str], wanted: list[str], *, extras: bool) -> dict[str, int]:
    """Where each of the matcher's columns is among the headers."""
    keys = [header_key(header) for header in headers]
    places = {}
    for column in wanted:
        found = [key for key in map(header_key, [column, *SPELLINGS.get(column, "").split()]) if key in keys]
        if found and keys.count(found[0]) > 1:
            raise InputError(f"{path} has two columns for {column}. Remove or rename one.")
        if found:
            places[column] = keys.index(found[0])
    if "id" not in places or TELLING.isdisjoint(places):
        lacking = "no id column" if "id" not in places else "no column to match on"
        raise InputError(f"{path} has {lacking}. Its headers are {', '.join(headers)}; use {', '.join(wanted)}.")
    if extras:
        others = {n: header for n, header in enumerate(headers) if keys[n] and n not in places.values()}
        places |= {"extra_" + keys[n].removeprefix("extra"): n for n in others}
    return places
