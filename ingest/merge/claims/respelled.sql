-- A literal that is letter for letter a base or a wanted value is that value, however it decodes. Nor is it an edit
-- that VIVO's editor has put a text into a paragraph.
-- reads: mirrored_facts, ledger, chosen_values, shape_fields
-- per: root
-- only if: root_entities
-- columns: root varchar, entity varchar, field varchar, term varchar, value varchar
with readings as (
    select entity, field, term, value as decoded,
        unnest([lexical(term), if(type = 'formatted', regexp_extract(value, '^<p>(.*)</p>$', 1), null)]) as value
    from mirrored_facts join shape_fields using (kind, field)
    where is_literal(term) and type <> 'date'
        and (if(type = 'exact', bare(value), value) is distinct from lexical(term) or type = 'formatted'))
select min(root) as root, entity, field, term, min(value) as value
from readings anti join (select entity, field, value as decoded from ledger) using (entity, field, decoded)
join (select root, entity, field, value from ledger union all select root, entity, field, value from chosen_values)
    using (entity, field, value)
group by all
