-- Grants and contracts with their funders and investigators.
with teams as (
    select "grant" as iri, list(distinct person order by person) as investigators
    from investigators where person is not null group by all)
select g.iri, title, o.name as funder, g.funder as funder_id, award_number, local_number, start, "end", investigators
from grants g left join organizations o on o.iri = g.funder left join teams t on t.iri = g.iri
