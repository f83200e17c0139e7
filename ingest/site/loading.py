"""Reads `ingest.toml`, and reports all its mistakes together."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from ingest.config.file import unchecked_settings
from ingest.config.harvest import Harvest
from ingest.config.mapping import Mapping, RecordSet
from ingest.config.model import AutoApproval, Config, Lookup, Production, Source, Spark
from ingest.config.quality import Alerts, Rule, StagingCheck, Thresholds
from ingest.config.section import Section
from ingest.config.staging import Staging, staging_mistakes
from ingest.errors import UsageError, suggestion
from ingest.model.shapes.inputs import Input, inputs_of
from ingest.model.shapes.model import Kind, Shapes
from ingest.model.shipped import accumulator_queries
from ingest.rdf.graphs import is_content
from ingest.site.quality_mistakes import choice_mistakes, source_mistakes
from ingest.sources.feed import is_listing, kind_of
from ingest.sources.formats import find_format

EXAMPLES = {
    "namespace": '"https://vivo.example.edu/individual/"',
    "language": '"en-US"',
    "iri": '"unit-{key}"',
    "url": '"https://vivo.example.edu/vivo"',
    "memory": '"4GB"',
    "master": '"spark://spark.example.edu:7077"',
    "path": '"staff.csv"',
}
SECTIONS: dict[str, type[Section]] = {
    "production": Production,
    "staging": Staging,
    "spark": Spark,
    "sources": Source,
    "auto_approve": AutoApproval,
    "lookups": Lookup,
    "harvest": Harvest,
    "mapping": Mapping,
    "records": RecordSet,
    "rules": Rule,
    "thresholds": Thresholds,
    "checks": StagingCheck,
    "alerts": Alerts,
}
SECRETS = {"password", "email", "token", "user", "username"}


def load_config(path: Path, shapes: Shapes) -> Config:
    return parse_config(unchecked_settings(path), shapes, str(path))


def parse_config(settings: dict[str, Any], shapes: Shapes, origin: str) -> Config:
    mistakes, config = [], None
    try:
        config = Config.model_validate(settings)
    except ValidationError as invalid:
        mistakes = [_explained(error) for error in invalid.errors()]
    mistakes += _mistakes_between_keys(settings, config, shapes)
    if mistakes or config is None:
        raise UsageError(f"{origin} needs fixing:\n" + "\n".join(f"  {mistake}" for mistake in mistakes))
    return config


def _explained(error: ErrorDetails) -> str:
    """Never repeats the value, which may be a secret in the wrong place."""
    place = [str(part) for part in error["loc"]]
    key, last = ".".join(place), place[-1]
    example = f" For example: {last} = {EXAMPLES[last]}" if last in EXAMPLES else ""
    if error["type"] == "extra_forbidden":
        if last in SECRETS and place[-2:-1] == ["harvest"]:
            setting = f"{last.removesuffix('name')}_env"
            return f"{key}: credentials do not belong in this file. Name an environment variable in {setting} instead."
        if last in SECRETS and place[0] not in ("alerts", "spark"):
            names = "STAGING_USER and STAGING_PASSWORD" if place[0] == "staging" else "VIVO_EMAIL and VIVO_PASSWORD"
            return f"{key}: credentials do not belong in this file. Set {names} instead."
        section = next((SECTIONS[name] for name in (place[-2:-1] + place[-3:-2]) if name in SECTIONS), Config)
        return f"{key}: no such setting. {suggestion(last, section.model_fields)}"
    if error["type"] == "missing":
        return f"{key}: is missing.{example}"
    if error["type"] == "string_pattern_mismatch":
        return f"{key}: has the wrong form.{example or ' Use letters, digits, - and _ in names, and whole addresses.'}"
    return f"{key}: {error['msg']}.{example}"


def _mistakes_between_keys(settings: dict[str, Any], config: Config | None, shapes: Shapes) -> Iterator[str]:
    sources = config.sources if config else dict(_readable_sources(settings.get("sources")))
    for name, source in sources.items():
        if sum(bool(settings["sources"][name].get(key)) for key in ("path", "query", "harvest")) != 1:
            yield f'sources.{name}.path: give just one of path, query and harvest. For example: path = "staff.csv"'
        yield from (f"sources.{name}.{mistake}" for mistake in _source_mistakes(name, source, sources, shapes))
    if config:
        yield from choice_mistakes(config, shapes)
        needed = {"dump": "path", "vivo": "url", "sparql": "url"}.get(config.production.kind)
        if needed and not getattr(config.production, needed):
            yield f'production.{needed}: is missing, and kind = "{config.production.kind}" needs it.'
        if config.production.kind == "embedded" and (config.production.url or config.production.path):
            yield 'production.kind: "embedded" takes no url or path. Did you mean "vivo", "sparql" or "dump"?'
        if not is_content(config.production.graph) or "/filegraph/" in config.production.graph:
            yield (
                'production.graph: VIVO keeps no data of yours in its own graphs, or in one with "tbox" in its name, '
                "so nothing written there would be read back. Leave it out, or name another."
            )
        if config.staging:
            addresses = [config.production.url, config.production.update_url]
            yield from staging_mistakes(config.staging, addresses, config.production.kind == "vivo")
        if config.engine == "spark" and not config.spark.master:
            yield 'spark.master: is missing, and engine = "spark" needs it.'
        for rule in config.auto_approve:
            for key, given, known in (("sources", rule.sources, sources), ("kinds", rule.kinds, shapes.kinds)):
                yield from (
                    f'auto_approve.{key}: "{n}" is unknown. {suggestion(n, known)}' for n in given if n not in known
                )


def _readable_sources(sections: object) -> Iterator[tuple[str, Source]]:
    """The sources without their faulty keys, so that one mistake does not hide the next."""
    for name, section in sections.items() if isinstance(sections, dict) else ():
        try:
            yield name, Source.model_validate(section)
        except ValidationError as invalid:
            faulty = {error["loc"][0] for error in invalid.errors() if error["loc"]}
            if faulty:
                yield name, Source.model_validate({k: v for k, v in section.items() if k not in faulty})


def _source_mistakes(name: str, source: Source, sources: dict[str, Source], shapes: Shapes) -> Iterator[str]:
    kinds = [kind.name for kind in shapes.whole_kinds]
    try:
        kind = kind_of(source)
    except UsageError as unknown:
        yield f"format: {unknown}"
        return
    if kind in kinds:
        yield from _field_mistakes(source, shapes.kinds[kind], inputs_of(shapes, shapes.kinds[kind]))
        yield from source_mistakes(name, sources, shapes)
    else:
        yield "kind: " + (f'"{kind}" is unknown. ' if kind else "is missing. ") + suggestion(kind, kinds)
    yield from _origin_mistakes(source, sources)
    earlier = list(sources)[: list(sources).index(name)]
    if source.same_keys_as and source.same_keys_as not in earlier:
        yield f"same_keys_as: must name a source above this one. {suggestion(source.same_keys_as, earlier)}"
    for field, other in source.refers.items():
        if other not in sources:
            yield f'refers.{field}: there is no source "{other}". {suggestion(other, sources)}'


def _origin_mistakes(source: Source, sources: dict[str, Source]) -> Iterator[str]:
    if source.query and bool(source.database) == bool(source.inputs):
        yield "query: needs either database or inputs."
    if source.database and re.search(r"//[^/@:]*:(?!\$\{)[^@]+@", source.database):
        yield "database: a password does not belong in this file. Write ${NAME}, and set that environment variable."
    if source.mapping and not find_format(source.format).mapped:
        yield f'mapping: the format "{source.format}" takes none.'
    for setting in (
        ("columns", "compute", "where", "key", "match_on", "split", "query") if source.format != "table" else ()
    ):
        if getattr(source, setting):
            yield f"{setting}: only tables take it."
    if source.harvest:
        from ingest.sources.harvest import mistakes

        yield from (f"harvest: {mistake}" for mistake in mistakes(source.format, source.harvest))
        if source.absent not in (None, "keep") and not is_listing(source):
            yield 'absent: this service sends only what has changed. Did you mean harvest.unlisted = "retract"?'
        names = [*sources, *accumulator_queries()]
        if source.harvest.ids_from and (name := source.harvest.ids_from.partition(".")[0]) not in names:
            yield f'harvest.ids_from: "{name}" is neither a source nor an accumulator. {suggestion(name, names)}'


def _field_mistakes(source: Source, kind: Kind, inputs: dict[str, Input]) -> Iterator[str]:
    for setting in (
        "columns",
        "compute",
        "constants",
        "lookups",
        "split",
        "refers",
        "authoritative",
        "normalize",
        "decline",
    ):
        for field in getattr(source, setting):
            if field not in inputs:
                yield f"{setting}.{field}: {kind.name} have no such field. {suggestion(field, inputs)}"
    if source.absent == "end" and "end" not in kind.fields:
        yield f'absent: {kind.name} have no end date. Choose "retract" or "keep".'
