"""The ledger: for each value, which source asserted it, and whether we wrote it or found it there."""

from ingest.tables import Tables

# `run` is the apply that wrote the value.
LEDGER = (
    "kind varchar, entity varchar, owner varchar, field varchar, value varchar, source varchar, written boolean, "
    "run integer"
)


def record_agreements(db: Tables) -> None:
    """Makes `next_ledger`.

    Without a write, the base moves only to a value that production has, or a curator has waived.
    """
    db.make(
        "moves",
        """
        from slots where outcome in ('found', 'forget')
            or (outcome in ('keep', 'edited') and w is not null and b is not null
                and source is distinct from base_source)""",
    )
    db.make(
        "next_ledger",
        """
        with moved as (select kind, entity, field, b as value, w, outcome, source from moves)
        select l.* replace (if(m.entity is null, l.source, m.source) as source)
        from ledger l left join moved m using (kind, entity, field, value)
        where coalesce(outcome not in ('found', 'forget'), true)
            and not (entity <> owner and entity in (
                select entity from gone except select part from credits except select entity from unconfirmed))
        union all
        select kind, entity, owner, field, w, source, false, null from moves where outcome = 'found'""",
    )


def record_writes(db: Tables, edits: str) -> None:
    """Advances `ledger` by a query for the edits of one run, with its `run`, that production has taken."""
    db.make("taken", edits)
    if not db.has("from taken"):
        return
    db.make(
        "ledger",
        """
        select l.* from ledger l
        anti join (
            select kind, entity, field, unnest([base, new]) as value from taken join shape_fields using (kind, field)
            where many
        ) using (kind, entity, field, value)
        anti join (from taken join shape_fields using (kind, field) where not many) using (kind, entity, field)
        anti join (from taken where field = 'exists' and new is null) using (kind, entity)
        union all
        select kind, entity, owner, field, new, source, true, run from taken where new is not null and unit <> 'merge'
        union all  -- a merge moves a link without changing whose it is
        select kind, entity, owner, field, new, base_source, base_written, run from taken
        where new is not null and unit = 'merge' and base is not null""",
    )
    db.drop("taken")


def forget_writes(db: Tables, edits: str) -> None:
    """Puts `ledger` back to where it stood before the edits of one run."""
    db.make("taken", edits)
    if not db.has("from taken"):
        return
    db.make(
        "ledger",
        """
        with rest as (
            from ledger
            anti join (select kind, entity, field, new as value from taken) using (kind, entity, field, value))
        from rest
        union all
        select kind, entity, owner, field, base, base_source, base_written, null
        from taken join shape_fields using (kind, field)
        where base is not null and not exists (
            from rest r where r.entity = taken.entity and r.kind = taken.kind and r.field = taken.field
                and (not many or r.value = base))""",
    )


def forget_entities(db: Tables, entities: str) -> None:
    """Drops what the ledger has on a query's entities, on what was deleted with them, and on the links to them."""
    db.make(
        "ledger",
        f"""
        with named as ({entities}),
        deleted_along as (
            select entity from ledger where value in (from named) and entity not in (select entity from entities))
        from ledger
        where entity not in (from named union from deleted_along)
            and owner not in (from named) and value not in (from named)""",
    )


def forget_moved_fields(db: Tables) -> None:
    """When a shape gives a field another property, VIVO's lack of that one is nobody's edit."""
    moved = "last_paths old join shape_fields now using (kind, field) where old.predicate <> now.predicate"
    if db.has(f"from {moved}"):
        db.make("ledger", f"from ledger anti join (select kind, field from {moved}) using (kind, field)")
