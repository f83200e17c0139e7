-- Production's entities, with the parts that edits may have to do with.
-- reads: entities, facts_at_hand
from entities union select kind, entity from facts_at_hand where field = 'exists'
