"""`take-over`: a source becomes the owner of what older scripts wrote for it, or we did since a backup of `state/`."""

from ingest.tables import Tables

# Fields whose value in production may be our own lost write, or may be an edit by hand. Only a curator can tell.
UNEXPLAINED = "entity varchar, field varchar"
STILL_UNEXPLAINED = "from unexplained semi join (from edits where asks and base_written) using (entity, field)"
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
        where source = $source and not written and not abroad and agree(type, l.value, f.value) group by all"""


def unexplained_values(age: str = "") -> str:
    """A query for the values in $source's fields that differ from what we wrote, or stand unrecorded on our nodes."""
    return f"""
        with shown as (from facts where not abroad and value is not null),
        spoken as (
            select entity, unnest(mapped) as field from {age}links join {age}records using (record, source)
            where source = $source and not weak)
        select l.kind, l.entity, l.field, f.value, true as has_base
        from (from ledger where source = $source and written and field <> 'exists') l
        anti join shown using (kind, entity, field, value)
        join shape_fields using (kind, field)
        left join shown f on f.entity = l.entity and f.field = l.field and not many
        union all
        select kind, entity, field, value, false
        from shown f semi join spoken using (entity, field) join shape_fields using (kind, field)
        where (starts_with(node, entity || '-') or regexp_matches(node, '{MINTED}')) and not exists (
            from ledger l
            where l.entity = f.entity and l.field in (f.field, also_in)
                and ((not many and l.field = f.field) or agree(type, l.value, f.value)))"""


def take_over(db: Tables, source: str) -> None:
    """Changes `ledger` and adds to `unexplained`. The answers name the strays: entities of ours that nobody lists."""
    db.make("doubted", unexplained_values("last_"), source=source)
    db.run("insert into unexplained select distinct entity, field from doubted")
    db.make("found_values", found_values("ledger", "facts"), source=source)
    db.make(
        "ledger",
        """
        select l.* replace (coalesce(shown, value) as value, written or shown is not null as written)
        from ledger l left join found_values using (kind, entity, field, value)
        union all by name
        select kind, entity, owner, field, value, true as written
        from found_values join all_entities using (kind, entity) anti join ledger using (kind, entity, field)
        union all by name
        select kind, entity, entity as owner, field, min(value) as value, $source as source, true as written
        from doubted join shape_fields using (kind, field)
        where not has_base group by kind, entity, field, item_of(many, type, value)
        union all by name
        select f.kind, entity, owner, field, min(value) as value, $source as source, true as written
        from facts f join all_entities using (kind, entity) join shape_fields using (kind, field)
        where value is not null and not abroad and entity not in (select entity from ledger)
            and entity in (select subject from answers where type = 'stray' and target = $source and recent)
        group by f.kind, entity, owner, field, item_of(many, type, value)""",
        source=source,
    )


def ask_about_unexplained(db: Tables) -> None:
    """In `slots`. A field is in question until it is answered, or production agrees with its source."""
    if not db.has("from unexplained"):
        return
    db.run("""
        update slots set outcome = 'conflict'
        where outcome in ('edited', 'remove') and written and not weak
            and (entity, field) in (select (entity, field) from unexplained)
            and entity in (select entity from wanted where field = 'exists')""")
