-- The values that stand beside an old one, and so need not be written if an edit wants them.
-- reads: facts_at_hand, old_facts
-- only if: edited_nodes
-- columns: kind varchar, entity varchar, field varchar, value varchar
select kind, entity, field, value
from facts_at_hand semi join old_facts using (kind, entity, field) anti join old_facts using (kind, entity, field, term)
where not other_language
