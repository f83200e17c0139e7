-- The agent that production's part links to, for each byline that names none. It gives way if the byline is known not
-- to be that person. It is `doubted` once the byline or the person's identifiers have changed, or another claims the
-- work. While that is a question the link `stays`, unless the name or the iD contradicts it.
-- reads: bylines, aligned, parts, ledger, not_them, earlier_author_links, agent_names, orcid_holders, new_names
-- per: root
-- only if: parts
-- columns: byline bigint, agent varchar, doubted boolean, stays boolean
with linked as materialized (
    select byline, y.root, p.agent, y.family, y.given, y.orcid, y.email, y.affiliation, claimants, written,
        byline_fingerprint(orcid, email, affiliation, guessed_orcid) as fingerprint
    from bylines y join aligned on a = byline join (from parts where present) p on part = b
    left join (select entity as part, value as agent, bool_or(written) as written from ledger group by all) l
        on l.part = p.part and l.agent = p.agent
    where y.agent is null and p.agent is not null and (byline, p.agent) not in (select (byline, person) from not_them)),
earlier as (
    select root, coalesce(doubted, person) as agent, arg_min(byline, doubted is null) as byline,
        arg_min(fingerprint, doubted is null) as fingerprint, bool_or(doubted is not null) as doubted,
        bool_or(evidence = 'claimed') as claimed
    from earlier_author_links group by all),
stirred as materialized (
    select l.*, e.byline <> l.byline as renamed,
        claimants is not null
        -- What the ledger does not know yet, someone has just linked by hand.
        or (written is not null and (e.doubted or e.claimed
            or (e.fingerprint <> l.fingerprint and coalesce(orcid, email, affiliation) is not null)
            or (e.byline is not null and (lower(orcid) in (from new_names) or lower(email) in (from new_names)
                or (orcid is not null and agent in (from new_names))))))
        or (e.byline is null and orcid in (select orcid from orcid_holders)
            and (orcid, agent) not in (select (orcid, holder) from orcid_holders)) as shaken
    from linked l left join earlier e using (root, agent)
    where renamed or shaken),
judged as (
    select byline, shaken, written, coalesce(bool_or(is_same_name(s.family, s.given, a.family, a.given)), false)
        as fits,
        coalesce(bool_and(s.orcid <> a.orcid), false) as other_orcid
    from stirred s left join agent_names a using (agent) group by all)
select byline, agent, coalesce(shaken or (not fits and j.written is not null), false) as doubted,
    fits and not (other_orcid and j.written is true) as stays
from linked left join judged j using (byline)
