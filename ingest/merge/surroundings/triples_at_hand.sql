-- The triples that edits may have to do with.
-- reads: all_triples
-- only if: far_reaching
-- else: nearby_triples
from all_triples
