-- Everyone with a profile, with what tells them from their namesakes.
with units as (
    select person as iri, list(distinct organization order by organization) as units,
        list(distinct o.name order by o.name) filter (o.name is not null) as unit_names,
        min(left(p.start, 4)) as first_year, max(left(p."end", 4)) filter (p."end" is not null) as last_year,
        bool_or(p."end" is null) as current
    from positions p left join organizations o on o.iri = organization group by person),
works as (
    select person as iri, count(distinct work) as works,
        list(distinct j.title order by j.title) filter (j.title is not null) as venues
    from authorships a left join publications w on w.iri = work left join journals j on j.iri = w.venue
    where person is not null group by person),
linked as (select distinct work, person from authorships where person is not null),
-- A paper with hundreds of our own people makes nobody a colleague, and its pairs would be millions.
teams as (from linked qualify count(*) over (partition by work) between 2 and 100),
coauthors as (
    select iri, list_sort(list(coauthor)) as coauthors from (
        select distinct a.person as iri, b.person as coauthor
        from teams a join teams b on a.work = b.work and a.person <> b.person)
    group by iri)
select iri, label as name, given_name, middle_name, family_name, suffix, email, other_emails, orcid, scopus_id,
    researcher_id, era_commons_id, title, type, units, unit_names, first_year,
    case when not current then last_year end as last_year, coalesce(works, 0) as works, venues, coauthors
from people left join units using (iri) left join works using (iri) left join coauthors using (iri)
