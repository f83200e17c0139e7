-- The bylines with their people. Nobody is twice on one list, a suppressed person is not linked, and a very long list
-- keeps only our own people and those in question past `max_authors`.
-- reads: aligned_bylines, author_links, suppressed, max_authors, keeps_suppressed_bylines
-- per: root
with offered as (
    select b.*, person,
        if(claimants is null or not open, candidates, to_json([
            {'iri': iri, 'probability': null,
                'evidence': {'fields': [{'field': 'claim', 'says': 'they claim this work'}]}}
            for iri in claimants])::varchar) as candidates,
        if(claimants is null, apparent, byline::varchar) as apparent
    from aligned_bylines b left join author_links using (byline)),
matched as materialized (
    select * exclude (person) replace (
        if(open, coalesce(person, if(stays and candidates is not null, doubted, null)), agent) as agent)
    from offered),
repeated as (
    select byline from matched where agent is not null and family is not null
    qualify row_number() over (partition by root, kind, agent order by open, rank) > 1),
single as (select * replace (if(byline in (from repeated), null, agent) as agent) from matched),
shown as (
    select * replace (if(agent in (select entity from suppressed), null, agent) as agent) from single
    where $keeps_suppressed_bylines or agent is null or agent not in (select entity from suppressed))
from shown
where agent is not null or (family is not null and (candidates is not null or rank is null or rank <= $max_authors))
