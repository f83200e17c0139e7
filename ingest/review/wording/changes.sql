-- Each change: the proposals on one root. The hundreds of `turn` put what takes data away before what adds it, and the
-- rest is the kind's turn.
-- reads: unworded_proposals, unwanted, split_records, labels, shape_kinds
-- per: root
-- only if: unworded_proposals
-- columns: change varchar, iri varchar, kind varchar, noun varchar, name varchar, type varchar, sources varchar[],
--     fill_only boolean, parted boolean, turn integer
select change, root as iri, root_kind as kind, any_value(noun) as noun, any_value(coalesce(label, root)) as name,
    case
        when bool_or(scope = 'suppress') then 'suppress'
        when bool_or(undoes) then 'undo'
        when bool_or(scope = 'merge') then 'merge'
        when bool_or(scope = 'new' and entity = root) then 'new'
        when bool_or(scope = 'remove' and entity = root) then 'remove'
        when root in (select entity from unwanted) then 'leave'
        else 'update'
    end as type,
    coalesce(list_sort(list_distinct(list(source))), []) as sources,
    bool_and(fill_only) as fill_only,
    bool_or((root, source) in (select (entity, source) from split_records)) as parted,
    case
        when bool_or(scope = 'suppress') then 0
        when bool_or(scope = 'merge') or root in (select entity from unwanted) then 1
        when bool_or(rewrites) then 2
        when not bool_or(scope = 'new' and entity = root) then 3
        else 4
    end * 100 + any_value(k.turn) as turn
from unworded_proposals join shape_kinds k on k.kind = root_kind left join labels on iri = root
group by change, root, root_kind
