"""The three-way comparison of B (the ledger's base), W (wanted tonight) and P (production now)."""

from ingest.merge.taking_over import ask_about_unexplained
from ingest.quality.choosing import ask_about_disagreements
from ingest.rdf.neighbourhood import fetch
from ingest.shapes.inputs import COMPOSITES, inputs_of
from ingest.site import Site
from ingest.sources.feed import kind_of
from ingest.tables import Tables
from ingest.terms import CONFIRMED

# keep: nothing to do. found: W is in production, and becomes the base. forget: the base lapses.
# edited: a change made in VIVO stands. add, replace, remove: propose. conflict: ask.
OUTCOME = """case
    when w is null and b is null then 'keep'
    when w is null then case
        when p is null then 'forget'
        when not written then 'keep'
        when list_contains(ps, b) then 'remove'
        when many then 'forget'
        else 'conflict' end
    when w = p and w <> b and written and list_contains(ps, b) then 'replace'
    when w = p then if(w is distinct from b, 'found', 'keep')
    when type = 'exact' and len(ps) = 1 and bare(p) = w then 'replace'
    when b is null then case
        when p is null then 'add'
        when fits then 'found'
        else 'conflict' end
    when w = b then if(fits and not written, 'keep', 'edited')
    when b = p and not fits and len(ps) = 1 then 'replace' end"""
# The rest are few on most nights, and these comparisons are slow to plan.
FINER_OUTCOME = """case
    when b = p and fits then
        if(written and source is not distinct from base_source and not adds_nothing(type, w, p), 'replace', 'keep')
    when fits then 'found'
    when agree(type, w, b) then 'edited'
    when len(ps) = 1 and (b = p or (not written and agree(type, b, p))) then 'replace'
    else 'conflict' end"""


def compare(db: Tables, site: Site) -> None:
    """Makes `slots`: B, W, P and an `outcome` for each field, or item of a field, of every unsettled entity."""
    _find_unsettled(db)
    _fill_slots(db)
    _keep_cards_of_the_suppressed(db)
    _switch_between_card_and_profile(db)
    _let_labels_follow(db)
    db.run("""
        update slots set outcome = 'keep'
        where weak and (outcome in ('conflict', 'edited') or (outcome = 'replace' and not written))""")
    _ask_about_blanked_dates(db)
    ask_about_unexplained(db)
    _apply_authority(db, site)
    _ask_about_confirmed_ids(db)
    ask_about_disagreements(db)
    _treat_groups_as_one(db)


def _find_unsettled(db: Tables) -> None:
    """Most entities have B = W = P in every field, and need no closer look."""
    db.make(
        "unsettled",
        """
        with differing as (
            select kind, entity, coalesce(w.owner, b.owner) as owner
            from wanted w full join ledger b using (kind, entity, field, value)
            where w.owner is null or b.owner is null or w.source is distinct from b.source
            union all
            select kind, entity, owner
            from ledger anti join (from facts where not abroad) using (kind, entity, field, value)
            union all
            select kind, entity, owner from ledger semi join repairs using (kind, entity, field))
        from (select kind, entity, max(owner) as owner from differing group by all)
        anti join gone using (kind, entity)
        anti join (from ledger where owner in (select entity from gone)) using (kind, entity)""",
    )


def _fill_slots(db: Tables) -> None:
    """`ps` lists production's values for a slot, and `p` is the one that is compared.

    A wanted value that production holds in the field's `also_in` counts as there, unless we wrote the base.
    """
    db.make(
        "slots",
        f"""
        with b as (
            select kind, entity, owner, field, item_of(many, type, value) as item, value as b, written,
                source as base_source
            from ledger semi join unsettled using (kind, entity) join shape_fields using (kind, field)),
        seen as (from facts join unsettled using (kind, entity) where not abroad and value is not null),
        w as (
            select kind, entity, owner, field, item, value as w, source, weak
            from wanted semi join unsettled using (kind, entity)),
        p as (
            select kind, entity, owner, field, item_of(many, type, value) as item,
                list_sort(list_distinct(list(value))) as ps
            from seen join shape_fields using (kind, field) group by all),
        elsewhere as (
            select w.kind, w.entity, w.field, item, [w] as twin from w join shape_fields f using (kind, field)
            join seen on seen.entity = w.entity and seen.field = also_in and normal(type, value) = normal(type, w)),
        joined as (
            select kind, entity, coalesce(w.owner, b.owner, p.owner) as owner, field, item, w, b,
                coalesce(written, false) as written, source, base_source, coalesce(weak, false) as weak,
                type, many, grp, stands_in, lasting, required, derive, blanked,
                coalesce(if(twin is not null and not coalesce(written, false), twin, null), ps, []) as ps
            from w full join b using (kind, entity, field, item) full join p using (kind, entity, field, item)
            left join (select distinct * from elsewhere) using (kind, entity, field, item)
            join shape_fields using (kind, field)
            where w is not null or b is not null or grp <> field),
        picked as (
            select *, case
                when len(ps) < 2 then ps[1]
                when list_contains(ps, w) then w
                when list_contains(ps, b) then b
                else coalesce(list_filter(ps, lambda v: normal(type, v) = normal(type, w))[1], ps[1]) end as p
            from joined)
        select *, {OUTCOME} as outcome from (select *, agree(type, w, p) as fits from picked)""",
    )
    if db.has("from slots where outcome is null"):
        db.run(f"update slots set outcome = {FINER_OUTCOME} where outcome is null")


def _keep_cards_of_the_suppressed(db: Tables) -> None:
    """The name that a suppression left on a byline has no source to want it. It stays for as long as the byline."""
    db.run("""
        update slots set outcome = 'keep'
        where outcome = 'remove' and stands_in and base_source is null and entity not in (
            select entity from slots where field = 'exists' and outcome = 'remove'
            union all select entity from wanted where field = 'family_name' and entity <> owner)""")


def _switch_between_card_and_profile(db: Tables) -> None:
    """A byline is a profile or a name card, never both: the one that comes takes the other's place."""
    db.run("""
        update slots set outcome = if(slots.stands_in or slots.p = slots.b, 'remove', 'conflict')
        from (
            select distinct kind, entity, grp, stands_in from slots
            where outcome = 'add' and kind in (select kind from shape_fields where stands_in)
                and entity in (select entity from entities)) coming
        where coming.kind = slots.kind and coming.entity = slots.entity and coming.grp = slots.grp
            and coming.stands_in <> slots.stands_in and w is null and p is not null""")


def _let_labels_follow(db: Tables) -> None:
    """A label changes only with the name's parts, and is no cause for a question while they agree."""
    db.run("""
        update slots set outcome = if(outcome = 'conflict' and b is null, 'found', 'keep')
        where type = 'label' and outcome in ('replace', 'conflict') and entity not in (
            select entity from slots
            where grp = 'name' and type <> 'label' and outcome in ('add', 'replace', 'remove', 'conflict'))""")


def _ask_about_blanked_dates(db: Tables) -> None:
    """Saving a role's form in VIVO wipes all its dates, so their loss need not be anyone's wish."""
    db.run("""
        update slots set outcome = 'conflict'
        where blanked and outcome = 'edited' and entity not in (
            select entity from facts semi join (from shape_fields where blanked) using (kind, field)
            where value is not null)""")


def _apply_authority(db: Tables, site: Site) -> None:
    rows = []
    for name, source in site.config.sources.items():
        inputs = inputs_of(site.shapes, site.shapes.kinds[kind_of(source)]) if source.authoritative else {}
        rows += [
            (name, part) for given in source.authoritative for part in (inputs[given].field, *COMPOSITES.get(given, ()))
        ]
    db.load("authority", "source varchar, field varchar", rows)
    db.run("""
        update slots set outcome = case when w is null then 'remove' when p is null then 'add' else 'replace' end
        where outcome in ('edited', 'conflict') and not weak and (kind, coalesce(source, base_source), grp) in (
            select (kind, source, grp) from authority join shape_fields using (field))""")


def _ask_about_confirmed_ids(db: Tables) -> None:
    """No source, however trusted, takes away unasked an ORCID iD that its holder has confirmed."""
    at_stake = "type = 'orcid' and outcome in ('replace', 'remove')"
    if not db.has(f"from slots where {at_stake}"):
        return
    fetch(db, f"select entity from slots where {at_stake}")
    db.run(f"""
        update slots set outcome = if(weak, 'keep', 'conflict')
        where {at_stake} and (entity, if(w = p, b, p)) in (
            select (entity, value) from facts join triples on s = term and p = '{CONFIRMED}' and o = entity)""")


def _treat_groups_as_one(db: Tables) -> None:
    """If one part of a name changed in the source and another in VIVO, the whole name is in question."""
    db.run("""
        update slots set outcome = 'conflict' where (kind, entity, grp) in (
            select (kind, entity, grp) from slots where grp <> field and entity in (select entity from entities)
            group by kind, entity, grp
            having bool_or(outcome = 'conflict')
                or (bool_or(outcome = 'edited') and bool_or(outcome in ('add', 'replace', 'remove'))))""")
