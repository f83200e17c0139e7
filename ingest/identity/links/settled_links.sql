-- The links that are settled before any matching: the named ones, and last night's that still hold.
-- A link to an entity that is only pending lapses when its record changes, or someone makes one of its kind in VIVO.
-- reads: named_links, earlier_links, records_to_resolve, forbidden, reused_keys, anchored, entities, last_entities,
--     rematch
-- version: content
with kinds_with_newcomers as (
    select distinct kind from entities anti join last_entities using (kind, entity)
    anti join earlier_links using (entity)),
kept as (
    select record, entity, how, evidence
    from earlier_links l join records_to_resolve r using (record)
    anti join named_links using (record)
    where how <> 'verdict' and (record::varchar, entity) not in (select (id, match) from forbidden)
        and (entity in (from anchored) or record in (select record from reused_keys)
            or (l.fingerprint = r.fingerprint and not $rematch and r.kind not in (from kinds_with_newcomers))))
select record, source, kind, key, fill_only, entity, how, evidence, fingerprint,
    record in (select record from reused_keys) as waiting
from (from kept union all by name from named_links) join records_to_resolve using (record)
