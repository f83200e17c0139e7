-- Last night's links whose records have changed in the fields that identify them.
-- reads: earlier_links, records_to_resolve, named_links, shape_kinds
-- only if: earlier_links
-- columns: record bigint, source varchar, kind varchar, entity varchar
select record, l.source, r.kind, entity
from earlier_links l join records_to_resolve r using (record) anti join named_links using (record)
where l.fingerprint <> r.fingerprint and not l.fill_only and how <> 'verdict'
    and r.kind in (select kind from shape_kinds where joins = [])
