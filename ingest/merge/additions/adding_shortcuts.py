"""Adds a shortcut when an edit brings one of its two ends, and the other is there or comes too."""

from ingest.merge.retractions.shortcuts import shortcuts_of
from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables


@step(
    reads="placed_values shortcut_ends ends_going shape_shortcuts",
    makes={"shortcut_triples": "proposal bigint, s varchar, p varchar, o varchar"},
    only_if="shortcut_kinds",
)
def add_shortcuts(db: Tables) -> None:
    """If both ends are new, the link goes into the proposal for the field that the shape lists later."""
    db.make(
        "shortcut_triples",
        f"""
        with coming as materialized (
            select proposal, turn, kind, entity, unnest([field, node_name]) as field, unnest([value, node]) as value
            from placed_values where kind in (select kind from shape_shortcuts)),
        ends as materialized (
            select kind, entity, field, value from coming
            union
            from shortcut_ends anti join ends_going using (kind, entity, field, value)
            semi join coming using (kind, entity))
        select arg_max(proposal, turn) as proposal, s, p, o from ({shortcuts_of("ends")}) x
        join coming c on c.kind = x.kind and c.entity = x.entity and c.field in (start, finish)
        group by x.entity, s, p, o""",
    )
