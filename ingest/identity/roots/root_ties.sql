-- The roots that can be judged only with another at hand.
-- reads: ledger_entities, all_entities, links, referred, all_facts, shape_fields
-- version: content
with borrowing as (select distinct kind from shape_fields where borrows_names),
-- After a merge or an edit, production may have a part under another root than the ledger has.
moved as (
    select l.root as one, e.root as other
    from (from ledger_entities where entity <> root) l join all_entities e using (kind, entity)
    where l.root <> e.root)
select one as root, other as needed from moved
union select other, one from moved
-- A label such as an award's is made of other entities' names.
union select l.entity, r.entity from (from links semi join borrowing using (kind)) l join referred r using (record)
union select entity, value from all_facts
    semi join (from shape_fields semi join borrowing using (kind) where type = 'reference') using (kind, field)
