"""A dump may have been cut off, so what it lacks counts as removed by hand only once the next dump lacks it too."""

from ingest.tables import Tables

# The bases that production lacks. `dump` is when the first dump without one was written.
ABSENT = "entity varchar, owner varchar, field varchar, value varchar, dump varchar"


def find_absences(db: Tables, dump: str | None) -> None:
    """Makes `absent`, and `unconfirmed`: those that only tonight's dump shows. The ledger forgets none of these."""
    if not dump:
        db.load("absent", ABSENT)
        db.load("unconfirmed", ABSENT)
        return
    db.make(
        "absent",
        """
        with lacking as (
            select entity, owner, field, b as value from slots where b is not null and p is null and outcome <> 'keep'
            union
            select entity, owner, 'exists', 'yes' from gone)
        select lacking.*, coalesce(dump, $dump) as dump
        from lacking left join last_absent using (entity, owner, field, value)""",
        dump=dump,
    )
    db.make("unconfirmed", "from absent where dump = $dump", dump=dump)
    db.run("""
        update slots set outcome = 'keep'
        where outcome = 'forget' and (entity, field) in (select (entity, field) from unconfirmed)""")


def bar_unconfirmed(db: Tables) -> None:
    """Bars the lines that count on an unconfirmed absence. Conflicts too: an answer could leave two values."""
    if db.has("from unconfirmed"):
        db.run("""
            insert into barred select distinct line from edits
            where entity in (select entity from unconfirmed where entity <> owner)
                or (unit = 'remove' and owner in (select owner from unconfirmed))
                or (kind, entity, unit) in (
                    select (kind, entity, grp) from unconfirmed join shape_fields using (field))""")
