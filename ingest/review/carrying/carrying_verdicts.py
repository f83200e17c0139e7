"""Drops the verdicts that no longer apply to tonight's proposals."""

from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables

# A rejected removal holds for as long as no source lists the entity.
SPARED = (
    "from carried_verdicts where verdict = 'rejected' and scope = 'remove' and entity in (select entity from unwanted)"
)


@step(
    reads="question_verdicts unworded_proposals unwanted edits last_edits",
    makes="carried_verdicts",
    only_if="question_verdicts",
    fallback="question_verdicts",
)
def carry_verdicts(db: Tables) -> None:
    """A verdict on a removal or a conflict lapses with it, since the next one has another cause.

    And when a rejected entity comes back under another name, all its values are open again.
    """
    db.make("carried_verdicts", "from question_verdicts")
    if db.has("from carried_verdicts where verdict = 'rejected' and scope in ('new', 'remove')"):
        _follow_retyped_entities(db)
        _spare_what_belongs_to_the_spared(db)
    db.run(f"""
        delete from carried_verdicts
        where (lapses and proposal not in (select proposal from unworded_proposals union all select proposal
            from ({SPARED})))
            or (verdict = 'rejected' and root in (
                select entity from carried_verdicts anti join unworded_proposals using (proposal)
                where scope = 'new' and entity = root and entity in (
                    select entity from unworded_proposals anti join carried_verdicts using (proposal)
                    where scope = 'new' and not undoes)))""")


def _follow_retyped_entities(db: Tables) -> None:
    """A rejected new entity stays rejected under another type, although that gives its proposal another id.

    While the entity is absent, its verdict is kept under a fingerprint of all but its type.
    """
    fingerprints = """
        select proposal, digest(entity || string_agg(said, '|' order by said)) as fingerprint from (
            select distinct plain as proposal, entity, concat(field, '|', new) as said from {}
            where scope = 'new' and field <> 'type' and entity in (select entity from lost))
        group by proposal, entity""".format
    db.run(f"""
        with lost as (
            from carried_verdicts anti join unworded_proposals using (proposal)
            where verdict = 'rejected' and scope = 'new'),
        known as (
            select proposal, coalesce(fingerprint, proposal) as fingerprint
            from lost left join ({fingerprints("last_edits")}) using (proposal)),
        moved as (
            select known.proposal, coalesce(now.proposal, fingerprint) as successor from known
            left join (from ({fingerprints("edits")})
                anti join carried_verdicts using (proposal)) now using (fingerprint))
        update carried_verdicts set proposal = successor from (
            select min(proposal) as former, successor from moved
            where successor not in (select proposal from carried_verdicts) group by successor)
        where proposal = former""")


def _spare_what_belongs_to_the_spared(db: Tables) -> None:
    """A rejected removal covers the removals that take its place after an edit to the entity."""
    db.run(f"""
        insert into carried_verdicts by name
        select distinct on (p.proposal) p.proposal, verdict, who, "at", p.entity, p.root, p.scope, true as lapses
        from (from unworded_proposals anti join carried_verdicts using (proposal)) p
        join (from ({SPARED}) anti join unworded_proposals using (proposal)) spared
            on spared.entity in (p.entity, p.root)
        where removes and not undoes and p.scope not in ('suppress', 'merge')
        order by p.proposal, "at", who""")
