-- The keys that seem to name someone else now: the name fits none that the person has had, or half fits under another
-- iD.
-- reads: renamed_people, rows_people, earlier_names
-- only if: renamed_people
-- columns: record bigint, entity varchar
with had as (
    select iri as entity, given_name, family_name, orcid from rows_people
    union all by name from earlier_names),
compared as (
    select record, entity, bool_or(c.orcid = h.orcid) as same_orcid,
        bool_or(names_alike(c.family_name, h.family_name) or names_alike(c.family_name, h.given_name)) as family_fits,
        bool_or(names_alike(c.given_name, h.given_name) or names_alike(c.given_name, h.family_name)) as given_fits
    from renamed_people c join had h using (entity)
    where c.family_name is not null and h.family_name is not null group by all)
select record, entity from compared
where if(same_orcid is null, not (family_fits or given_fits), not (same_orcid or (family_fits and given_fits)))
