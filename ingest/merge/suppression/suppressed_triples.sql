-- What every output leaves out, while production still has it.
-- reads: suppression_triples
-- only if: suppression_triples
-- columns: s varchar, p varchar, o varchar
select distinct s, p, o from suppression_triples
