-- Works with their bylines, in order.
with bylines as (
    select work, list(name order by try_cast(rank as integer), name) filter (name <> '') as authors
    from (
        select work, rank, coalesce(p.label, o.name, concat_ws(', ', a.family_name, a.given_name)) as name
        from authorships a left join people p on p.iri = person left join organizations o on o.iri = person)
    group by work)
select w.iri, w.title, w.type, authors, j.title as venue, left(date, 4) as year, volume, issue,
    nullif(concat_ws('-', first_page, last_page), '') as pages, doi, pmid
from publications w left join journals j on j.iri = venue left join bylines on work = w.iri
