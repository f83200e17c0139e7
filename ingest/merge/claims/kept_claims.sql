-- Where a source is silent on a field or a list, or what it says cannot be used, the value that it gave before stands.
-- reads: ledger, root_links, cells_to_resolve, unknown_fields, given_claims, credits, root_gone, suppressed,
--     shape_fields, shape_pointers
-- per: root
-- only if: ledger
-- columns: kind varchar, entity varchar, root varchar, field varchar, value varchar, source varchar,
--     precedence integer, fill_only boolean, key varchar
with unknown as materialized (
    select record, field from cells_to_resolve semi join root_links using (record) where value is null
    union select record, field from unknown_fields),
speakers as (
    select record, root, source, key, kind as root_kind, precedence, mapped, waiting from root_links
    where not fill_only and root not in (select entity from suppressed union all select entity from root_gone)),
silent as (
    select root, source, key, precedence, kind, field from speakers join shape_fields on kind = root_kind
    where derive is null and (
        waiting
        or (field <> 'exists' and not list_contains(mapped, field))
        or (record, field) in (select (record, field) from unknown))),
silent_lists as (
    select root, source, key, precedence, part as kind from speakers join shape_pointers on kind = root_kind
    where part is not null group by all
    having bool_or(waiting or (record, field) in (select (record, field) from unknown))
        or not bool_or(list_contains(mapped, field)))
from (
    select kind, entity, root, field, value, source, precedence, false as fill_only, key || ' (as before)' as key
    from ledger join silent using (kind, root, source, field)
    union all
    select kind, entity, root, field, value, source, precedence, false, ''
    from ledger join silent_lists using (kind, root, source) anti join given_claims using (kind, entity)
    where (root, kind) not in (select (root, kind) from credits c where c.source <> ledger.source))
where entity not in (select entity from root_gone) and value not in (select entity from suppressed)
