-- What should happen to an entity that was deleted in VIVO. What went along with something else, such as a person's
-- positions, follows the answer for that.
-- reads: gone, links, unconfirmed, suppressed, ledger_at_hand, labels, shape_kinds, shape_fields
-- only if: gone
-- columns: as in questions
select question_id(concat('deleted', entity, run)) as question, 'deleted' as type, g.kind, min(l.source) as source,
    any_value(label) as name, entity as iri, [concat_ws(' ', entity, run)] as subjects,
    concat(
        'This ', any_value(noun), ' was deleted in VIVO',
        if(entity in (select entity from unconfirmed), ' (unless the latest dump was cut off)', ''), ', and ',
        min(l.source), ' still has it. What should happen?') as text
from gone g join links l using (entity) join shape_kinds k on k.kind = g.kind left join labels on iri = entity
where entity not in (select entity from suppressed)
    and entity not in (
        select entity from ledger_at_hand join shape_fields using (kind, field)
        where required and value in (select entity from gone))
group by entity, g.kind, run
