-- The changes in the order of review, and what their filters offer.

-- `place` is a change's position. The `risky` ones, such as removals, merges and renames, come first.
create table queue as
with summaries as (
    select change,
        fold(string_agg(concat_ws(' ', before, after), ' ')) as words,
        bool_or(
            before is not null
            and after is distinct from before || ' [repaired]'
            and (
                (scope in ('name', 'label') and entity = root)
                -- The title of a person or a position is a job title, and not its name.
                or (scope = 'title' and kind not in ('people', 'positions'))
            )
        ) as renames
    from proposals
    group by change
)
select changes.*,
    concat_ws(' ', fold(name), words) as words,
    type = 'update' and renames as renames,
    type in ('suppress', 'remove', 'leave', 'merge', 'undo') or (type = 'update' and renames) as risky,
    row_number() over (order by risky desc, turn, name, iri, change) as place
from changes
join summaries using (change)
order by place;

create table filter_choices as
with found as (
    select 'source' as filter, unnest(sources) as value from changes
    union
    select 'kind', kind from changes
    union
    select 'type', type from changes
)
select filter, value, value as name from found
union all
select 'unit', iri, name
from directory
where iri in (select unit from unit_members where entity <> unit and entity in (select iri from changes));
