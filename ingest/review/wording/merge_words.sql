-- For each merge: its survivor, and the values that this will not have.
-- reads: merges, edits, labels, facts_at_hand, shape_fields
-- only if: merges
-- columns: proposal bigint, came varchar, went varchar
with lost as (
    select proposal, field_words(field) || ' ' || shown(type, value, label) as what
    from (
        select proposal, kind, field, unnest(old) as value, keep from edits join merges using (proposal, kind)
        where entity = lose)
    join shape_fields using (kind, field)
    left join labels on iri = value
    where field_group not in ('exists', 'name') and not exists (
        from (select entity, value from facts_at_hand union all select entity, new from edits) k(holder, held)
        where holder = keep and held = value))
select proposal, any_value(concat(label, ' <', keep, '>')) as came, 'loses ' || string_agg(what, '; '
    order by what) as went
from merges left join labels on iri = keep left join lost using (proposal)
group by proposal
