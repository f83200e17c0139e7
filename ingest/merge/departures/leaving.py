"""An unwanted entity goes only if all of it is ours and nothing else refers to it, nor any question."""

from ingest.pipeline.runner import Runner, Source, in_place
from ingest.pipeline.steps import step, steps_in
from ingest.pipeline.tables import Tables

# What merge/retractions reads, beside the edits.
SURROUNDINGS = """
    nodes_at_hand facts_at_hand triples_at_hand all_facts all_nodes shape_kinds shape_fields shape_nodes shape_links
    shape_shortcuts field_paths"""
TRIAL = """
    select 0::bigint as proposal, kind, entity, field, if(outcome = 'remove', [p], ps) as old, w as new from outcomes
    where outcome in ('remove', 'replace') and not (
        (kind, entity) in (select (kind, entity) from unwanted anti join leaving using (kind, entity))
        and (lasting or entity in (select entity from unwanted where only_mentioned)))"""


@step(
    reads=f"unwanted outcomes bylines_in_question {SURROUNDINGS}",
    makes={"leaving": "kind varchar, entity varchar, root varchar"},
    only_if="unwanted",
)
def find_leaving(db: Tables) -> None:
    """Tries the removals out, and spares whatever a triple would still touch, until none is left to spare."""
    candidates = """
        select kind, entity, root from unwanted
        where ours and entity not in (select w from outcomes
            where type = 'reference' and w is not null and outcome <> 'edited')
            and entity not in (select unnest(json_extract_string(candidates, '$[*].iri')) from bylines_in_question)"""
    left = db.make("leaving", candidates)
    while left and (spared := _spare_what_is_in_use(db)):
        left -= spared


def _spare_what_is_in_use(db: Tables) -> int:
    trial = Runner(db.in_schema("trial"), steps_in("merge/retractions"))
    for table in SURROUNDINGS.split():
        trial.give(table, in_place(table))
    trial.give("writable_edits", Source("trial", lambda: trial.db.make("writable_edits", TRIAL), "table"))
    trial.need("around", "retracted")
    spared: int = trial.db.value("""
        delete from leaving
        where entity in (select unnest([s, o]) from around anti join retracted using (s, p, o))
            or (root <> entity and root in (select entity from unwanted where ours except select entity
                from leaving))""")
    db.run("drop schema trial cascade")
    return spared
