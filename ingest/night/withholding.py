"""Keeps suppressed people out of what lies beside a night's tables."""

from ingest.folders import Folders
from ingest.review.files import write_triples
from ingest.state.report import SourceReport
from ingest.tables import Tables


def strike_from_reasons(values: list[str], reports: dict[str, SourceReport]) -> None:
    """The reason for a hold may quote the value that broke a rule."""
    for report in reports.values():
        for value in values if report.held else ():
            report.held = (report.held or "").replace(f": {value[:100]}: ", ": ")


def marks(db: Tables) -> dict[str, list[str]]:
    """For the night's report: what the history and the list of overrides know them by."""
    if not db.has("from suppressions"):
        return {}
    return {
        "suppressed_keys": db.column("select source || ':' || key from silenced_keys order by all"),
        "suppressed_names": db.column("""
            select distinct concat_ws(', ', family_name, given_name) from names semi join suppressed using (entity)
            order by all"""),
    }


def strike_from_exports(db: Tables, folders: Folders) -> None:
    """The files of a run that no dump shows yet may still be waiting to be loaded."""
    if not db.has("from suppressed_triples"):
        return
    for number in db.column("select distinct run from journal where status = 'exported'"):
        if (folder := folders.root / "approved" / str(number)).is_dir():
            triples = folders.runs.get(number).table("triples")
            theirs = "(s, p, o) in (select (s, p, o) from suppressed_triples)"
            write_triples(db, f"(from {triples} where not (adds and {theirs}))", folder)
