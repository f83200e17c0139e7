"""`convert`: one file to N-Triples, as a first night into an empty VIVO would write it."""

import shutil
from dataclasses import asdict
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, BinaryIO

from ingest.errors import InputError, UsageError
from ingest.identity.links.minting import new_iri
from ingest.model.shapes.compile import load_shapes
from ingest.night.inputs import start_night
from ingest.night.planning import count_records
from ingest.pipeline.runner import Runner, in_place
from ingest.pipeline.tables import Tables
from ingest.quality.intake import READ_TABLES, READING_INPUTS, read_source, start_reading
from ingest.site import Site
from ingest.site.loading import parse_config
from ingest.sources.feed import Feed, InputFile
from ingest.sources.parsing import Reading
from ingest.state.report import SourceReport
from ingest.state.tables import FINDINGS, LINKS

if TYPE_CHECKING:
    from rdflib import Graph

NAMESPACE = "https://vivo.example.edu/individual/"
PROBLEMS_LISTED = 1_000


def convert(
    path: str | Path,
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
    if not (path := Path(path)).is_file():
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
        runner = start_night(db, site)
        feed = Feed(name, site.config.sources[name], shapes, [InputFile(path.name, path)], keyless=True)
        reading = _read(runner, feed)
        reports = {name: SourceReport(read=reading.read)}
        if format == "table":
            _assume_referred_entities(runner, site)
        runner.targets = {"proposal_triples", "findings"}
        runner.need("proposal_triples", "findings")
        count_records(runner, reports)
        db.write_lines(
            "select distinct statement(s, p, o) as text from proposal_triples order by text", Path(scratch) / "out.nt"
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


def convert_to_graph(path: str | Path, **settings: Any) -> "tuple[Graph, dict[str, Any]]":
    """As `convert`, but returns the triples as well as the counts and the problems."""
    from ingest.rdf.for_rdflib import as_graph

    report = convert(path, out := BytesIO(), **settings)
    return as_graph(out.getvalue()), report


def _format_of(path: Path, kind: str | None) -> str:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in (".xml", ".json", ".jsonl") and not kind:
        raise UsageError(f"Say what {path.name} holds, as in --format {'pubmed' if suffix == '.xml' else 'crossref'}.")
    return {".bib": "bibtex", ".ris": "ris", ".xml": "xml", ".json": "json", ".jsonl": "json"}.get(suffix, "table")


def _kind_of(path: Path, kinds: list[str]) -> str:
    if (stem := path.name.lower().partition(".")[0]) in kinds:
        return stem
    raise UsageError(f"Say what the rows of {path.name} are, as in --kind people.")


def _read(runner: Runner, feed: Feed) -> Reading:
    """Gives the runner the file's records, in place of those of a site's sources."""
    runner.need(*READING_INPUTS.split())
    start_reading(runner.db, feed.shapes)
    reading = read_source(runner.db, feed, today="")
    for table in READ_TABLES:
        runner.give(table, in_place("the file's"))
    runner.give_rows("unread_sources", "source varchar")
    runner.give_rows("dropped_id_findings", FINDINGS)
    return reading


def _assume_referred_entities(runner: Runner, site: Site) -> None:
    """A key of another kind points at the IRI that converting that kind's own table gives."""
    db = runner.db
    runner.need("pointers", "records", "records_to_resolve", "released", "all_answers")
    db.load("assumed", LINKS)
    for kind in db.column("select distinct kind from pointers where kind not in (select kind from records)"):
        db.run(
            f"""
            insert into assumed by name
            select distinct record, source, kind, key, {new_iri(db, site, site.shapes.kinds[kind], kind)} as entity
            from (select target as record, kind as source, kind, key from pointers where kind = $kind)
            anti join records_to_resolve using (record)""",
            kind=kind,
        )
    if db.has("from assumed"):
        runner.give_query("earlier_links", "from assumed")
        runner.give_query("entities", "select kind, entity from assumed")
