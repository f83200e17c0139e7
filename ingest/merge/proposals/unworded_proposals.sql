-- Each proposal, and the change that it belongs to. It `rewrites` if it takes something out of production, or closes an
-- open period. A change's id comes from its proposals, so a decision on one that a later night has replaced finds
-- nothing.
-- reads: edits, entities_at_hand, wanted, ledger_at_hand, shape_kinds
-- only if: edits
-- columns: proposal bigint, plain bigint, kind varchar, entity varchar, root varchar, scope varchar, source varchar,
--     base_source varchar, asks boolean, fill_only boolean, removes boolean, undoes boolean, rewrites boolean,
--     rule varchar, root_kind varchar, change varchar
with ranked as (
    -- A proposal takes its kind, entity and root from its main edit, which has the lowest `rank`.
    select *, case
        when field <> 'exists' then if(entity = root, 3, 4)
        when entity <> root then 2
        when scope = 'suppress' and proposal <> digest('suppress|' || entity) then 1
        else 0 end as rank
    from edits),
grouped as (
    select proposal, min(plain) as plain,
        arg_min(kind, rank) as kind, arg_min(entity, rank) as entity, arg_min(root, rank) as root,
        min(scope) as scope, min(source) as source, min(base_source) as base_source,
        bool_or(asks) as asks, bool_and(fill_only) as fill_only, bool_and(new is null) as removes,
            bool_or(undoes) as undoes,
        bool_or(old <> [] or (field = 'end' and entity in (select entity from entities_at_hand))) as rewrites,
        min(rule) as rule
    from ranked group by proposal),
ids as (
    select root, undoes, if(asks, proposal, 0) as apart, 'c' || left(md5(bit_xor(proposal)::varchar), 10) as change
    from grouped group by all),
roots as (
    -- An entity of two kinds, such as a book that is also a venue, goes by the one that is not merely mentioned.
    select entity as root, arg_min(kind, (made_by_mention, kind)) as root_kind, min(source) as root_source
    from (
        select kind, entity, source from wanted where field = 'exists'
        union all select kind, entity, source from ledger_at_hand where field = 'exists'
        union all select kind, entity, source from edits where field = 'exists')
    join shape_kinds using (kind)
    where entity in (select root from ids) group by entity)
select g.* replace (coalesce(source, root_source) as source), coalesce(root_kind, kind) as root_kind, change
from grouped g left join roots using (root)
join ids on ids.root = g.root and ids.undoes = g.undoes and apart = if(asks, proposal, 0)
