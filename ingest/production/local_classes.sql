-- The subclasses that production's own ontology declares.
-- reads: all_quads
-- only if: all_quads
-- columns: class varchar, parent varchar
-- version: content
select distinct s as class, o as parent from all_quads where p = 'rdfs:subClassOf' and not starts_with(o, '_:')
