-- What each key last stood for. A holder is `published` if VIVO has it or had it.
-- reads: recalled_records, recalled_links, anchored, last_suppressed, suppressions
-- only if: stirred_keys, last_pins
-- columns: record bigint, source varchar, kind varchar, key varchar, entity varchar, was_listed boolean,
--     published boolean, is_suppressed boolean
select record, coalesce(r.source, l.source) as source, coalesce(r.kind, l.kind) as kind, coalesce(r.key, l.key) as key,
    entity, r.record is not null and seen is null as was_listed,
    coalesce(entity in (from anchored), false) as published,
    coalesce(entity in (select entity from last_suppressed where suppression in (select id from suppressions)), false)
        as is_suppressed
from recalled_records r full join (from recalled_links where not fill_only) l using (record)
