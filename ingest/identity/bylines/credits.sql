-- The bylines as they are to be shown. No two share a rank: a byline goes without while another node will keep its own,
-- such as an author who was added by hand, one whose rank was corrected there, or one whose change was
-- rejected.
-- reads: placed_bylines, parts, ledger, rejected_entities
-- per: root
with ranks as (
    select p.kind, p.root, p.part, p.rank, base.rank as base, b.part is not null as is_listed,
        p.part in (select entity from ledger where field = 'exists' and written) as is_ours,
        p.part in (select entity from rejected_entities) as is_rejected
    from (from parts where present and rank is not null) p
    left join (from parts where not present) base using (part) left join placed_bylines b using (part)),
staying as (from ranks where is_rejected or if(is_listed, rank is distinct from base, not is_ours)),
crowded as (
    select byline from placed_bylines b join staying s using (kind, root, rank)
    where b.part <> s.part and (b.part, b.rank) not in (select (part, rank) from ranks)
    union all
    select byline from placed_bylines where rank is not null
    qualify row_number() over (partition by root, kind, rank order by n, byline) > 1)
select * replace (if(byline in (from crowded), null, rank) as rank) from placed_bylines
