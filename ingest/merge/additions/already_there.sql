-- Those of them that production has.
-- reads: added, triples_at_hand
-- only if: triples_at_hand
-- columns: s varchar, p varchar, o varchar, present boolean
select distinct s, p, o, true as present from triples_at_hand semi join added using (s, p, o)
