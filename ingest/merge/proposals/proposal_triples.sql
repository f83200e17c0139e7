-- The triples of each proposal. Any set of proposals can be applied: a triple is there afterwards if one of them adds
-- it, and goes if all that retract it are among them. `present` says that production has it already.
-- reads: reachable_triples
-- only if: edits
-- columns: proposal bigint, s varchar, p varchar, o varchar, adds boolean, present boolean
-- make: view
from reachable_triples
