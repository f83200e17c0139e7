-- The bylines, with the agent that production links to. One that has none, or a `doubted` one, is `open` to matching.
-- reads: bylines, inherited_links
-- per: root
select b.* replace (coalesce(b.agent, if(doubted, null, l.agent)) as agent),
    byline_fingerprint(orcid, email, affiliation, guessed_orcid) as fingerprint,
    b.agent is null and (l.agent is null or l.doubted) as open,
    if(l.doubted, l.agent, null) as doubted, coalesce(l.doubted and stays, false) as stays
from bylines b left join inherited_links l using (byline)
