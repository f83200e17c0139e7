"""`take-over`: a source becomes the owner of what older scripts wrote for it, or we did since a backup of `state/`."""

from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables
from ingest.state.tables import LEDGER, NIGHT_TABLES

MINTED = "/[a-z]+-[0-9a-f]{16}$"  # how the IRIs end that we make up


def found_values(ledger: str, facts: str) -> str:
    """A query for the bases that $source only found, with the agreeing value that production has `shown`.

    The defaults of its entities go with them, though no source gives those.
    """
    return f"""
        with values_by_default as (
            select f.kind, entity, f.field, unnest([fallback, coalesce(name, other.value)]) as value
            from (from shape_fields where fallback is not null) f
            join (select kind, entity from {ledger} where field = 'exists' and source = $source) using (kind)
            left join {facts} other using (entity) left join term_names t on t.term = other.value
            where other.field = 'exists' or list_contains(default_from, other.field))
        select distinct kind, entity, field, value, value as shown
        from {facts} semi join values_by_default using (kind, entity, field, value)
        anti join (from {ledger} where written or source is not null) using (kind, entity, field)
        union all
        select kind, entity, field, l.value, min(f.value) as shown
        from {ledger} l join {facts} f using (kind, entity, field) join shape_fields using (kind, field)
        where source = $source and not written and not other_language and agree(type, l.value, f.value) group by all"""


def unexplained_values(ledger: str, facts: str, links: str, records: str) -> str:
    """A query for the values in $source's fields that differ from what we wrote, or stand unrecorded on our nodes.

    Each may be a write of ours that the ledger has lost, or an edit by hand. Only a curator can tell.
    """
    return f"""
        with shown as (from {facts} where not other_language and value is not null),
        spoken as (
            select entity, unnest(mapped) as field from {links} join {records} using (record, source)
            where source = $source and not fill_only)
        select l.kind, l.entity, l.field, f.value, true as has_base
        from (from {ledger} where source = $source and written and field <> 'exists') l
        anti join shown using (kind, entity, field, value)
        join shape_fields using (kind, field)
        left join shown f on f.entity = l.entity and f.field = l.field and not many
        union all
        select kind, entity, field, value, false
        from shown f semi join spoken using (entity, field) join shape_fields using (kind, field)
        where (starts_with(node, entity || '-') or regexp_matches(node, '{MINTED}')) and not exists (
            from {ledger} l
            where l.entity = f.entity and l.field in (f.field, also_in)
                and ((not many and l.field = f.field) or agree(type, l.value, f.value)))"""


@step(
    reads="take_overs stored_answers advanced_ledger recalled_links last_records all_facts all_entities shape_fields "
    "term_names ancestry",
    makes={"ledger_after_take_over": LEDGER, "newly_unexplained": NIGHT_TABLES["unexplained"]},
    only_if="take_overs",
)
def take_over(db: Tables) -> None:
    """The answers name the strays: entities of ours that no source lists."""
    ledger = "ledger_after_take_over"
    db.make(ledger, "from advanced_ledger")
    db.load("newly_unexplained", NIGHT_TABLES["unexplained"])
    for source in db.column("from take_overs order by source"):
        db.make("doubted", unexplained_values(ledger, "all_facts", "recalled_links", "last_records"), source=source)
        db.run("insert into newly_unexplained select distinct entity, field from doubted")
        db.make("found_values", found_values(ledger, "all_facts"), source=source)
        db.make(
            ledger,
            f"""
            select l.* replace (coalesce(shown, value) as value, written or shown is not null as written)
            from {ledger} l left join found_values using (kind, entity, field, value)
            union all by name
            select kind, entity, root, field, value, true as written
            from found_values join all_entities using (kind, entity) anti join {ledger} using (kind, entity, field)
            union all by name
            select kind, entity, entity as root, field, min(value) as value, $source as source, true as written
            from doubted join shape_fields using (kind, field)
            where not has_base group by kind, entity, field, item_of(many, type, value)
            union all by name
            select f.kind, entity, root, field, min(value) as value, $source as source, true as written
            from all_facts f join all_entities using (kind, entity) join shape_fields using (kind, field)
            where value is not null and not other_language and entity not in (select entity from {ledger})
                and entity in (
                    select subject from stored_answers
                    where type = 'stray' and target = $source and recent and not retired)
            group by f.kind, entity, root, field, item_of(many, type, value)""",
            source=source,
        )
