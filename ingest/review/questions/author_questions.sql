-- Whether an author is one of our people. One question covers all the bylines that seem to be one person.
-- reads: bylines_in_question, labels, suppressed
-- only if: bylines_in_question
-- columns: as in questions
with unsure as (
    select b.* replace (candidates::json[] as candidates, coalesce(apparent, concat(name, orcid)) as apparent),
        label as work,
        list_sort(json_extract_string(candidates, '$[*].iri')) as people
    from bylines_in_question b left join labels on iri = root),
grouped as (
    select arg_min(concat_ws(', ', family, given), (-length(name), byline)) as name,
        arg_min(source, byline) as source,
        arg_min(root, byline) as iri,
        list(work order by byline) as works,
        if(count(*) = 1, min(rank), null) as rank,
        arg_min(affiliation, (affiliation is null, byline)) as affiliation,
        arg_min(candidates, byline) as candidates,
        list(byline::varchar order by byline) as subjects,
        people,
        list_sort(list_distinct(flatten(list([lower(orcid), lower(email)])))) as identifiers
    from unsure
    group by apparent, people),
named as (
    select subjects,
        list(
            {'iri': c ->> 'iri', 'name': label, 'probability': (c ->> 'probability')::double,
                'evidence': c -> 'evidence'}
            order by (c ->> 'probability')::double desc, c ->> 'iri') as named
    from (select subjects, unnest(candidates) as c from grouped) left join labels on iri = (c ->> 'iri')
    where (c ->> 'iri') not in (select entity from suppressed)
    group by subjects)
select question_id(concat('author', subjects::varchar, people::varchar)) as question,
    'author' as type, 'people' as kind, source, name, iri, subjects, identifiers,
        to_json(named.named)::varchar as candidates,
    concat(
        '"', name, '"', ' (' || affiliation || ')', ' is ', 'named', ' in place ' || rank,
            ' on "', array_to_string(works[:10], '", "'), '"',
        ' and ' || nullif(greatest(len(subjects) - 10, 0), 0) || ' more', '. Is this one of our people?') as text
from grouped join named using (subjects)
