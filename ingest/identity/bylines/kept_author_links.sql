-- Last night's decisions that hold: until the byline changes, an answer touches it, or someone new fits its name or its
-- identifiers. Every other link is noted too, so that a change in its byline will show.
-- reads: earlier_author_links, aligned_bylines, new_names, list_answers, not_them, person_states, rematch
-- per: root
with touched as (
    select byline from (
        select byline, unnest(string_split(fold(family), ' ') || [lower(orcid), lower(email)]) as word
        from aligned_bylines where open)
    semi join new_names using (word)
    union all
    select byline
    from (select byline, unnest([byline::varchar, root, lower(orcid), lower(email)]) as subject from aligned_bylines)
    semi join (from list_answers where recent) using (subject)
    union all
    select byline from earlier_author_links join not_them using (byline, person)),
matched as (from earlier_author_links where person is null or evidence <> 'claimed')
select l.* from matched l join aligned_bylines b using (byline)
where open and claimants is null and l.fingerprint = b.fingerprint and l.doubted is not distinct from b.doubted
    and not $rematch and byline not in (from touched)
    and (person is null or person in (select person from person_states where is_local))
union all by name
select byline, b.root, b.fingerprint, agent as person,
    case when claimed then 'claimed' when person = agent then evidence end as evidence
from aligned_bylines b left join matched using (byline) where agent is not null
