-- Every name that a person has had. Identifiers are kept only for the suppressed, who have no profile to hold them.
-- reads: earlier_names, checked_links, staff, rows_people, anchored, suppressed
with seen as (
    select entity, given_name, middle_name, family_name, email, orcid from checked_links join staff using (record)
    where not waiting and entity in (from anchored union all select entity from suppressed)
    union all select iri, given_name, middle_name, family_name, email, orcid from rows_people
    union all from earlier_names),
marks as (
    select entity, max(email) as email, max(orcid) as orcid from seen semi join suppressed using (entity)
    group by entity)
select distinct entity, given_name, middle_name, family_name, marks.email, marks.orcid
from seen left join marks using (entity) where family_name is not null
