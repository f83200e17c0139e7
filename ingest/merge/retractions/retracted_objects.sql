-- Such a node loses its type when nothing else is said of it.
-- reads: old_objects, triples_at_hand, retracted_values
-- only if: old_objects
-- columns: proposal bigint, s varchar, p varchar, o varchar
with said as (from triples_at_hand where s in (select term from old_objects) or o in (select term from old_objects))
select distinct proposal, s, p, o from old_objects join said on s = term and p = 'rdf:type' and o = object_class
where not exists (
    from (from said anti join retracted_values using (s, p, o)) other
    where term in (other.s, other.o) and other.p <> 'rdf:type')
