-- The links that need no matching, because a curator or the record itself names the entity. The curator comes first.
-- reads: record_answers, records_to_resolve, cells, entities
with by_verdict as (
    select subject::bigint as record, arg_max(target, id) as entity, 'verdict' as how from record_answers
    where type <> 'always' and (answer in ('same', 'new') or type = 'split')
    group by subject having arg_max(answer, id) = 'same')
from by_verdict
union all
select record, entity, 'iri'
from (select record, value as entity from cells where field = 'iri') join records_to_resolve using (record)
semi join entities using (kind, entity) anti join by_verdict using (record)
