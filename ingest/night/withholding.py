"""Keeps suppressed people out of what lies beside a night's tables."""

from ingest.pipeline.runner import EMPTY, Runner
from ingest.review.files import write_triples
from ingest.site.folders import Folders
from ingest.state.report import SourceReport


def strike_from_reasons(values: list[str], reports: dict[str, SourceReport]) -> None:
    """The reason for a hold may quote the value that broke a rule."""
    for report in reports.values():
        for value in values if report.held else ():
            report.held = (report.held or "").replace(f": {value[:100]}: ", ": ")


def marks(runner: Runner) -> dict[str, list[str]]:
    """For the night's report: what the history and the list of overrides know them by."""
    return {
        "suppressed_keys": sorted({f"{source}:{key}" for source, _, key, *_ in runner.rows("silenced_keys")}),
        "suppressed_names": [name for (name,) in runner.rows("suppressed_names")],
    }


def strike_from_exports(runner: Runner, folders: Folders) -> None:
    """The files of a run that no dump shows yet may still be waiting to be loaded."""
    if runner.version("suppressed_triples") == EMPTY:
        return
    for (number,) in folders.database.tuples("select distinct run from journal where status = 'exported'"):
        if (folder := folders.root / "approved" / str(number)).is_dir():
            runner.need("suppressed_triples")
            triples = folders.runs.get(number).table("triples")
            theirs = "(s, p, o) in (select (s, p, o) from suppressed_triples)"
            write_triples(runner.db, f"(from {triples} where not (adds and {theirs}))", folder)
