-- All the triples that the new values come to.
-- reads: value_triples, frame_triples, shortcut_triples
-- make: view
from value_triples union all from frame_triples union all from shortcut_triples
