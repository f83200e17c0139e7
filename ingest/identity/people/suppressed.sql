-- Whom each suppression names. A key that is in question names nobody until the question is answered.
-- reads: followed_suppressions, last_suppressed, unchecked_links, earlier_links, reused_keys, staff, rows_people
-- only if: suppressions
-- columns: suppression bigint, entity varchar
with sure as (from unchecked_links anti join reused_keys using (record)),
keys as (from sure union all by name from earlier_links anti join unchecked_links using (record) where not waiting),
marks as (
    select entity, 'key' as type, source || ':' || key as value from keys where kind = 'people'
    union all select entity, 'orcid', orcid from sure join staff using (record)
    union all select iri, 'orcid', orcid from rows_people)
select id as suppression, entity from followed_suppressions join marks using (type, value)
union select id, value from followed_suppressions where type = 'iri'
union from last_suppressed where suppression in (select id from followed_suppressions)
