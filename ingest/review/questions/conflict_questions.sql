-- Which is right, where a source and VIVO disagree.
-- reads: asking_edits, proposals, changes, labels, shape_fields
-- only if: asking_edits
-- columns: as in questions
with bases as (
    select proposal, bool_or(blanked) as blanked, min(base_source) as said_by,
        coalesce(min(base) filter (field = 'label'), string_agg(shown(type, base, label), ', ' order by turn)) as base
    from asking_edits join shape_fields using (kind, field) left join labels on iri = base
    group by proposal)
select question_id(proposal::varchar) as question, 'conflict' as type, c.kind, source, field, name, iri, proposal,
    concat(
        'VIVO has ', coalesce('"' || before || '"', 'nothing'), ' as ', field,
        ', and ', source, ' says ', coalesce('"' || after || '"', 'nothing'),
        ' (' || if(said_by <> source, said_by, 'it') || ' said "' || nullif(base, after) || '" before)',
        if(before is null and blanked, '. Saving a role in VIVO wipes its dates, so this may be unmeant', ''),
        '. Which is right?') as text
from proposals join changes c using (change) join bases using (proposal)
