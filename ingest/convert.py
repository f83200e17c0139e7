"""`convert`: one file to N-Triples, as a first night into an empty VIVO would write it."""

import shutil
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from ingest.accumulate import accumulate
from ingest.errors import InputError, UsageError
from ingest.identity.minting import new_iri
from ingest.identity.subjects import gather_subjects
from ingest.night.carried import load_last_night
from ingest.night.feeds import count_records
from ingest.night.planning import plan
from ingest.progress import Progress
from ingest.quality.intake import read_source, start_reading
from ingest.rdf.reader import read_shapes
from ingest.review.answers import ANSWER_ROWS, SUPPRESSIONS
from ingest.shapes.catalog import load_catalog
from ingest.shapes.compile import load_shapes
from ingest.site import Site
from ingest.site.loading import parse_config
from ingest.sources.feed import Feed, InputFile
from ingest.state.report import SourceReport
from ingest.tables import Tables

NAMESPACE = "https://vivo.example.edu/individual/"
PROBLEMS_LISTED = 1_000


def convert(
    path: Path,
    out: BinaryIO,
    *,
    format: str | None = None,
    kind: str | None = None,
    namespace: str = NAMESPACE,
    language: str = "en-US",
    iri_key: str = "convert",
    **source_settings: object,
) -> dict[str, Any]:
    """Writes the triples to `out`, and returns the counts and the problems. `source_settings` are as in ingest.toml."""
    if not path.is_file():
        raise InputError(f"{path} does not exist.")
    shapes = load_shapes()
    format = "table" if format == "spreadsheets" else format or _format_of(path, kind)
    if format in ("table", "xml", "json"):
        kind = kind or _kind_of(path, list(shapes.kinds))
    name = kind if kind and format == "table" else format
    source = {"path": path.name, "format": format, "kind": kind, "absent": "keep", **source_settings}
    settings = {"namespace": namespace, "language": language, "sources": {name: source}}
    site = Site(parse_config(settings, shapes, "The call"), shapes, iri_key)
    with TemporaryDirectory(prefix="vivo-ingest-") as scratch, Tables(Path(scratch)) as db:
        _start_empty(db, site)
        feed = Feed(name, site.config.sources[name], shapes, [InputFile(path.name, path)], keyless=True)
        reading = read_source(db, feed, today="")
        reports = {name: SourceReport(read=reading.read)}
        if format == "table":
            _assume_referred_entities(db, site)
        plan(db, site, reports, Progress())
        count_records(db, reports)
        db.write_lines(
            "select distinct statement(s, p, o) as text from line_triples order by text", Path(scratch) / "out.nt"
        )
        with (Path(scratch) / "out.nt").open("rb") as triples:
            shutil.copyfileobj(triples, out)
        problems = db.rows(f"""
            select level, place, key, field, value, problem from findings
            order by level <> 'rejected', length(place), place, field, value limit {PROBLEMS_LISTED}""")
    counts = {
        key: value
        for key, value in asdict(reports[name]).items()
        if key in ("read", "converted", "skipped", "rejected")
    }
    return counts | {"unread_columns": reading.unread_columns, "problems": problems}


def _format_of(path: Path, kind: str | None) -> str:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in (".xml", ".json", ".jsonl") and not kind:
        raise UsageError(f"Say what {path.name} holds, as in --format {'pubmed' if suffix == '.xml' else 'crossref'}.")
    return {".bib": "bibtex", ".ris": "ris", ".xml": "xml", ".json": "json", ".jsonl": "json"}.get(suffix, "table")


def _kind_of(path: Path, kinds: list[str]) -> str:
    if (stem := path.name.lower().partition(".")[0]) in kinds:
        return stem
    raise UsageError(f"Say what the rows of {path.name} are, as in --kind people.")


def _start_empty(db: Tables, site: Site) -> None:
    load_catalog(db, site.shapes)
    load_last_night(db, None)
    db.load("triples", "g varchar, s varchar, p varchar, o varchar")
    db.load("suppressions", SUPPRESSIONS)
    db.load("answers", ANSWER_ROWS)
    db.make("released", "from last_released")
    db.make("unexplained", "from last_unexplained")
    for table, query in (
        ("all_answers", "from answers"),
        ("ledger", "from last_ledger"),
        ("decided", "from last_decided"),
    ):
        db.make(table, query)
    db.run("create view all_ledger as from ledger")
    read_shapes(db, site.config.language)
    accumulate(db, site.shapes)
    start_reading(db, site.shapes, {})


def _assume_referred_entities(db: Tables, site: Site) -> None:
    """A key of another kind points at the IRI that converting that kind's own table gives."""
    gather_subjects(db, site)
    for kind in db.column("select distinct kind from pointers where kind not in (select kind from records)"):
        db.run(
            f"""
            insert into no_links by name
            select distinct record, source, kind, key, {new_iri(db, site, site.shapes.kinds[kind], kind)} as entity
            from (select target as record, kind as source, kind, key from pointers where kind = $kind)
            anti join subjects using (record)""",
            kind=kind,
        )
    db.run("insert into entities select kind, entity from no_links")
