-- Last night's decisions that hold: until the byline changes, an answer touches it, or someone new fits its name.
-- reads: earlier_author_links, aligned_bylines, new_names, list_answers, not_them, person_states, rematch
-- per: root
-- only if: earlier_author_links
-- else: earlier_author_links
with touched as (
    select byline from (select byline, unnest(string_split(fold(family), ' ')) as word from aligned_bylines where open)
    semi join new_names using (word)
    union all
    select byline
    from (select byline, unnest([byline::varchar, root, lower(orcid), lower(email)]) as subject from aligned_bylines)
    semi join (from list_answers where recent) using (subject)
    union all
    select byline from earlier_author_links join not_them using (byline, person))
select l.* from earlier_author_links l join aligned_bylines b using (byline)
where not open or (l.fingerprint = b.fingerprint and not $rematch and byline not in (from touched)
    and (person is null or person in (select person from person_states where is_local)))
