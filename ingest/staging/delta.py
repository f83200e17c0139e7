"""The quads that go and come between two editions of staging."""

from ingest.pipeline.tables import Tables
from ingest.staging.graphs import HIDES, STORABLE, as_stored, laid_over


def find_moves(db: Tables, before: str, after: str) -> None:
    """Makes `overlay_moves(g, s, p, o, comes)` from two overlays."""
    db.make(
        "overlay_moves",
        f"""
        select g, s, p, o, a.g is not null as comes
        from {before} b full join {after} a using (g, s, p, o)
        where a.g is null or b.g is null""",
    )


def find_delta(db: Tables, before: str, after: str, shifted: str) -> None:
    """Turns `overlay_moves` into `staging_delta(g, s, p, o, comes)`. What goes must be taken out first.

    `shifted` has at least the triples that came to or went from `all_triples` between the overlays.
    """
    db.run(STORABLE)
    db.make(
        "restaged",
        f"""
        select s, p, o, bool_or(shifted) as shifted
        from (
            select s, p, o, true as shifted from {shifted}
            union all select s, p, o, false from overlay_moves where {HIDES})
        group by all""",
    )
    db.make("near_restaged", "select distinct s, p, o from all_triples semi join restaged using (s, p)")
    staged = f"({laid_over('near_restaged', after)})"
    # Where production has shifted and no overlay hid it, what the store has is unknown. Repeating does no harm.
    db.make(
        "staging_delta",
        f"""
        with hidden as (
            select s, p, o, bool_or(g = '') as shown from {before} semi join restaged using (s, p, o)
            where {HIDES} group by all),
        staged as (select distinct s, p, o from {staged} semi join restaged using (s, p, o) where g = '')
        select '' as g, s, p, o, staged.s is not null as comes
        from restaged
        left join hidden using (s, p, o)
        left join near_restaged produced using (s, p, o)
        left join staged using (s, p, o)
        where comes is distinct from coalesce(shown, if(shifted, null, produced.s is not null))
        union all
        from overlay_moves where not ({HIDES})""",
    )
    # Two spellings of one value may be one quad to the store, so the one that stays is put in again.
    db.run(f"""
        insert into staging_delta
        select g, s, p, o, true from {staged}
        semi join (from staging_delta where not comes and (is_literal(o) or contains(storable(o), '%'))) using (g, s, p)
        anti join staging_delta using (g, s, p, o)""")
    db.make("staging_delta", as_stored(db, "from staging_delta"))
    db.drop("overlay_moves", "restaged", "near_restaged")
