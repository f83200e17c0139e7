"""All the steps of a night, with the inputs that a first night into an empty VIVO has. Callers give the real ones."""

from collections.abc import Mapping
from dataclasses import replace

from ingest.catchup.decisions import give_no_decisions
from ingest.catchup.runs.offers import OFFERED_NIGHTS
from ingest.model.shapes.catalog import define_meaning
from ingest.pipeline.batches import BatchingRunner
from ingest.pipeline.fingerprints import fingerprint
from ingest.pipeline.memory import Kept, Memory, recall
from ingest.pipeline.runner import NO_NEWS, Runner, version_of
from ingest.pipeline.steps import DIRTY_ROOTS, Step, steps_in
from ingest.pipeline.tables import Tables
from ingest.production.mirror import give_empty_production
from ingest.quality.tables import HEADERS, LAST_DAYS, OVERRIDES
from ingest.site import Site
from ingest.state.nights import Night
from ingest.state.runs import JOURNAL
from ingest.state.tables import NIGHT_TABLES, SCHEMAS

STAGES = ("pipeline", "model", "site", "production", "catchup", "quality", "identity", "merge", "review", "staging")

# The tables that are saved in `state/` under another name, or by their changes.
SAVED_FROM = {
    "records": ("kept_records", ""),
    "cells": ("changed_cells", "changed_records"),
    "links": ("kept_links", ""),
    "author_links": ("author_links", "dirty_roots"),
    "vetoes": ("all_vetoes", ""),
    "ledger": ("next_ledger", "dirty_roots"),
    "rulings": ("rulings", "dirty_roots"),
    "unexplained": ("still_unexplained", ""),
    "proposals": ("offered_proposals", ""),
}
IN_STATE = {
    name: Kept(SAVED_FROM.get(name, (name, ""))[0], columns, SAVED_FROM.get(name, (name, ""))[1])
    for name, columns in NIGHT_TABLES.items()
}
# Without these, a night takes all roots to be dirty.
IN_CACHE = {
    "fingerprints": Kept("fingerprints", "root varchar, fingerprint ubigint, key ubigint"),
    "looked_up_keys": Kept("looked_up_keys", "root varchar, key ubigint", "dirty_roots"),
    "unresolved_roots": Kept("unresolved_roots", "root varchar"),
    "all_respelled": Kept("all_respelled", "root varchar, entity varchar, field varchar, term varchar, value varchar"),
    "entity_sources": Kept("entity_sources", "entity varchar, source varchar"),
}


def night_steps() -> tuple[Step, ...]:
    return steps_in(*STAGES)


def start_night(db: Tables, site: Site, memory: Memory | None = None) -> BatchingRunner:
    memory, config = memory or Memory(""), site.config
    define_meaning(db)
    runner = BatchingRunner(db, night_steps(), memory.memo, SCHEMAS)
    for tables in (IN_STATE, IN_CACHE):
        recall(runner, tables, None, memory)
    _version_by_content(runner, IN_STATE | IN_CACHE)
    give_empty_production(runner, site.shapes)
    give_no_decisions(runner)
    for name, columns in {
        "journal": JOURNAL,
        "ahead": "run integer, change varchar",
        "runs_to_undo": "run integer",
        "applied": "proposal bigint",
        "overrides": OVERRIDES,
        "last_headers": HEADERS,
        "last_days": LAST_DAYS,
        "renamed_sources": "old varchar, new varchar",
        "accepted_sources": "source varchar",
        "guard_holds": "source varchar",
    }.items():
        runner.give_rows(name, columns)
    runner.give_values(
        language=config.language,
        graph=config.production.graph,
        max_authors=config.max_authors,
        keeps_suppressed_bylines=config.suppressed_bylines == "name",
        loaded_by_hand=config.production.kind == "dump",
        offered_nights=OFFERED_NIGHTS,
        origins={},
        runs=[],
        trusted_run=0,
        restored_backup=False,
        rematch=False,
        dump="",
        began="",
    )
    models = [path.read_bytes() for path in sorted(site.models.glob("*.json"))] if site.models else []
    runner.give_value("shapes", site.shapes, shapes_version := fingerprint(site.shapes))
    runner.give_value("site", site, fingerprint(config, shapes_version, site.iri_key, models))
    runner.fingerprint_roots()
    return runner


def distrust_saved_roots(runner: Runner, last: Night) -> None:
    """Without last night's fingerprints, a root that has vanished since would keep its saved rows."""
    saved = [f"select root from {last.table(name)}" for name, kept in IN_STATE.items() if kept.scope == DIRTY_ROOTS]
    roots = runner.view_of("last_unresolved_roots", " union ".join(saved), version_of(last.number))
    runner.give("last_unresolved_roots", replace(roots, outside=NO_NEWS))


def _version_by_content(runner: BatchingRunner, tables: Mapping[str, Kept]) -> None:
    """A table that the next night reads back would else get a new version each night, and no night would be skipped."""
    read = {table for step in runner.producers.values() for table in step.inputs}
    runner.versioned_by_content |= {
        kept.table for name, kept in tables.items() if f"last_{name}" in read and not kept.scope
    }
