-- The records that give an ORCID iD which belongs to another: the profile that has it, or else the first record.
-- It is `settled` once a curator has said that they are two people.
-- reads: unchecked_links, staff, records_to_resolve, reused_keys, silenced, rows_people, forbidden, all_ledger
with claimed as (
    select record, entity, orcid, precedence, r.key
    from (from staff where orcid is not null) join unchecked_links using (record)
    join records_to_resolve r using (record)
    anti join reused_keys using (record) anti join silenced using (record)),
-- A profile gives up its iD if its own records now give another, as when two were crossed, or have dropped one of ours.
dropped as (
    select entity, value as orcid from all_ledger
    where field = 'orcid' and written and entity in (select entity from unchecked_links where not waiting)
    except select entity, orcid from claimed),
held as (
    select iri as entity, orcid, -1 as precedence, iri as key from rows_people
    where orcid is not null and (iri, orcid) not in (select (entity, orcid) from dropped)
        and (iri not in (select entity from claimed) or (iri, orcid) in (
        select (entity, orcid) from claimed))),
holders as (
    select orcid, arg_min(entity, (precedence, key)) as holder from (from claimed union all by name from held)
    group by orcid)
select record, entity, orcid, holder, (record::varchar, holder) in (select (id, match) from forbidden) as settled
from claimed join holders using (orcid) anti join held using (entity, orcid)
where entity <> holder
