"""Advances the ledger. Only the rows of the roots concerned are loaded, into the scratch table `book`."""

from ingest.pipeline.sql import quoted
from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables
from ingest.state.tables import LEDGER


@step(
    reads="last_ledger edits_to_fold taken_offers moved_fields renamed_sources forgotten all_entities shape_fields",
    makes={"advanced_roots": "root varchar", "advanced_rows": LEDGER},
    only_if="edits_to_fold taken_offers moved_fields renamed_sources forgotten",
)
def advance_ledger(db: Tables) -> None:
    """Makes the `advanced_rows` that take the place of the `advanced_roots`' rows in last night's ledger."""
    is_sweeping = db.has(
        "select 1 from moved_fields union all select 1 from renamed_sources union all select 1 from forgotten"
    )
    edited = "select entity from edits_to_fold union all select entity from taken_offers"
    db.make("advanced_roots", f"select distinct root from last_ledger where {is_sweeping} or entity in ({edited})")
    db.make("book", "from last_ledger semi join advanced_roots using (root)")
    # Lost runs are taken out from the latest back, and then new ones put in.
    for run, taken, undoes in db.tuples("""
            select distinct run, taken, undoes from edits_to_fold order by taken, if(taken, run, -run), undoes"""):
        edits = f"(from edits_to_fold where run = {run} and taken = {taken} and undoes = {undoes})"
        (_record_writes if taken != undoes else _forget_writes)(db, edits)
    if db.has("from taken_offers"):
        _record_writes(db, "(select *, null::integer as run from taken_offers)")
    if is_sweeping:
        db.run("delete from book where (kind, field) in (select (kind, field) from moved_fields)")
        for old, new in db.tuples("from renamed_sources"):
            db.run(f"update book set source = {quoted(new)} where source = {quoted(old)}")
        _forget_entities(db)
    db.run("alter table book rename to advanced_rows")


def _record_writes(db: Tables, edits: str) -> None:
    db.make(
        "book",
        f"""
        with taken as not materialized {edits}
        select l.* from book l
        anti join (
            select kind, entity, field, unnest([base, new]) as value from taken join shape_fields using (kind, field)
            where many
        ) using (kind, entity, field, value)
        anti join (from taken join shape_fields using (kind, field) where not many) using (kind, entity, field)
        anti join (from taken where field = 'exists' and new is null) using (kind, entity)
        union all
        select kind, entity, root, field, new, source, true, run from taken where new is not null and scope <> 'merge'
        union all  -- a merge moves a link without changing whose it is
        select kind, entity, root, field, new, base_source, base_written, run from taken
        where new is not null and scope = 'merge' and base is not null""",
    )


def _forget_writes(db: Tables, edits: str) -> None:
    """Puts the ledger back to where it stood before the edits."""
    db.make(
        "book",
        f"""
        with taken as {edits},
        rest as (
            from book anti join (select kind, entity, field, new as value
                from taken) using (kind, entity, field, value))
        from rest
        union all
        select kind, entity, root, field, base, base_source, base_written, null
        from taken join shape_fields using (kind, field)
        where base is not null and not exists (
            from rest r where r.entity = taken.entity and r.kind = taken.kind and r.field = taken.field
                and (not many or r.value = base))""",
    )


def _forget_entities(db: Tables) -> None:
    """Drops the rows of the `forgotten`, of what was deleted along with them, and of the links to them."""
    db.run("""
        with deleted_along as (
            select entity from book where value in (from forgotten) and entity not in (select entity from all_entities))
        delete from book
        where entity in (from forgotten union from deleted_along)
            or root in (from forgotten) or value in (from forgotten)""")
