-- All that only a curator can settle.
-- reads: conflict_questions, record_questions, author_questions, deletion_questions
-- only if: conflict_questions, record_questions, author_questions, deletion_questions
-- columns: as in questions
select question, type, kind, source, field, name, text, iri, candidates, subjects, identifiers, proposal
from (
    select null::varchar as field, null::varchar as iri, null::varchar as candidates, null::varchar[] as subjects,
        null::varchar[] as identifiers, null::bigint as proposal where false
    union all by name from conflict_questions
    union all by name from record_questions
    union all by name from author_questions
    union all by name from deletion_questions)
