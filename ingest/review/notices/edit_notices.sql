-- For the owners of the sources: the corrections that were made in VIVO.
-- reads: overruled_values, root_links, records_to_resolve, unconfirmed, labels
-- only if: overruled_values
-- columns: as in findings
select 'edited' as level, v.source, v.kind, l.key, place, field_words(field) as field,
    shown(type, w, given.label) as value,
    coalesce(
        'changed in VIVO to "' || shown(type, p, now.label) || '"',
        'removed in VIVO' || if(entity in (select entity from unconfirmed), ', unless the dump was cut off',
            '')) as problem
from overruled_values v
join root_links l on l.root = v.root and l.source = v.source and active
join records_to_resolve using (record)
left join labels given on given.iri = w
left join labels now on now.iri = p
