"""Where each proposal stands, given the verdicts so far, and which triples a set of proposals comes to."""

from ingest.pipeline.sql import repeats
from ingest.pipeline.tables import Tables

OPEN = "status in ('pending', 'approved')"


def find_statuses(db: Tables, into: str, verdicts: str) -> None:
    """Makes a table of (proposal, status) from `proposals`, `needs`, `barred`, `applied` and a table of verdicts.

    Besides pending, approved, rejected and applied, a proposal is `asked` while its conflict is open, `blocked` if it
    needs one that will not be applied, and `idle` if it makes something that nothing open refers to.
    """
    db.make(
        into,
        f"""
        select proposal,
            case
                when proposal in (from applied) then 'applied'
                when verdict = 'rejected' then 'rejected'
                when proposal in (from barred) then 'blocked'
                when verdict = 'approved' then 'approved'
                when asks then 'asked'
                else 'pending'
            end as status
        from proposals left join (select proposal, verdict from {verdicts}) using (proposal)""",
    )
    # Each pass follows `needs` one step further, until no status changes.
    while db.value(f"""
            update {into} set status = 'blocked'
            where {OPEN} and proposal in (
                select n.proposal from needs n join {into} s on s.proposal = needed
                where status in ('rejected', 'blocked', 'asked'))"""):
        pass
    while db.value(f"""
            with mentioned as (select proposal, entity, undoes from proposals where fill_only and scope = 'new'),
            in_use as (
                select needed from needs join proposals p using (proposal) join {into} using (proposal)
                where ({OPEN} or status = 'applied') and (needed, p.entity) not in (select (proposal, entity)
                    from mentioned))
            update {into} set status = 'idle'
            where {OPEN} and proposal in (
                select proposal from proposals where entity in (
                    select entity from mentioned
                    where not undoes and proposal not in (from applied union all from in_use)))"""):
        pass


def net_triples(chosen: str, applied: str = "from applied") -> str:
    """A query for the triples (s, p, o, adds, proposal) that change when the `chosen` proposals follow the `applied`.

    Most triples are in one proposal only, and grouping is costly, so only those whose hashes repeat are grouped.
    """

    def effects(join: str) -> str:
        return f"""
            select s, p, o, present, if(chosen and not adds, proposal, null) as remover,
                if(chosen and adds, proposal, null) as adder,
                adds and applied as added_before, adds and (applied or chosen) as added_after,
                if(adds, null, not applied) as kept_before, if(adds, null, not (applied or chosen)) as kept_after
            from (
                select *, proposal in ({chosen}) as chosen, proposal in ({applied}) as applied
                from proposal_triples {join} join repeated on key = hash(s, p, o))"""

    return f"""
        with repeated as materialized ({repeats("hash(s, p, o)", "proposal_triples")}),
        combined as (
            {effects("anti")}
            union all
            select s, p, o, max(present), min(remover), min(adder), max(added_before), max(added_after),
                max(kept_before), max(kept_after)
            from ({effects("semi")}) group by s, p, o)
        select s, p, o, added_after or (present and coalesce(kept_after, true)) as adds,
            if(adds, adder, remover) as proposal
        from combined
        where adds <> (added_before or (present and coalesce(kept_before, true)))"""
