-- Tables that the pages search. They depend on the night alone, and so are made once.

-- Production's values, and those that tonight proposes. Only the latter have a line.
create table known_values as
select kind, entity, field, value, null::bigint as line from facts where value is not null and not abroad
union all
select kind, entity, field, new, line from edits where new is not null and not asks and not undoes;

create table ties as
select kind, entity, field, value from known_values semi join (from shape_fields where type = 'reference') using (kind, field);

-- Each entity by name. `birth` is the line that makes it, if production does not have it.
create table directory as
with everything as (
    select kind, entity, null::bigint as line from entities
    union all select kind, entity, line from edits where field = 'exists' and new is not null and not undoes),
labelled as (
    select entity, arg_min(value, (list_position(['label', 'name', 'title'], field), line is not null, value)) as label
    from known_values where field in ('label', 'name', 'title') group by entity),
marked as (
    select entity, string_agg(value, ' ' order by value) as marks from known_values
    where field in ('email', 'orcid', 'doi', 'issn', 'eissn', 'ror', 'abbreviation') group by entity),
worded as (select iri as entity, min(name) as name from changes group by iri)
select entity as iri, arg_min(kind, turn) as kind, arg_min(noun, turn) as noun, min(line) as birth,
    coalesce(min(worded.name), min(label), entity) as name, fold(concat_ws(' ', min(worded.name), min(label), min(marks))) as words
from everything join shape_kinds using (kind) left join labelled using (entity) left join worded using (entity)
left join marked using (entity)
where part_of is null and entity not in (from withheld_nodes) group by entity;

create view labels_of as select iri, name from directory union all select term, name from term_names;

-- The units that an entity belongs to, with all units above them.
create table belongs as
with recursive staff as (
    select distinct p.value as entity, o.value as org from ties p join ties o using (entity)
    where p.kind = 'positions' and p.field = 'person' and o.field = 'organization'),
direct as (
    from staff
    union select entity, value from ties where field = 'organization' and kind in ('positions', 'grants')
    union select w.value, org from ties w join ties a using (kind, entity) join shape_kinds using (kind)
        join staff on staff.entity = a.value where w.field = part_of),
above(org, top) as (
    select distinct org, org from direct
    union select org, value from above join ties on entity = top and field = 'parent')
select entity, top as org from direct join above using (org) union select org, top from above;

-- The queue's order. Removals, merges and renames come first.
create table queue as
with said as (
    select change, fold(string_agg(concat_ws(' ', before, after), ' ')) as words,
        bool_or(before is not null and after is distinct from before || ' [repaired]' and (
            unit in ('name', 'label') and entity = owner or unit = 'title' and kind not in ('people', 'positions'))
        ) as renames
    from lines group by change)
select changes.*, concat_ws(' ', fold(name), words) as words, type = 'update' and renames as renames,
    type in ('suppress', 'remove', 'leave', 'merge', 'undo') or (type = 'update' and renames) as risky,
    row_number() over (order by risky desc, turn, name, iri, change) as place
from changes join said using (change) order by place;

-- Each line's pattern: its very edit if others share it, else what it does to which field, or the type of its change.
create table patterns as
with shaped as (
    select line, change, c.kind, type, if(type = 'update', source, array_to_string(sources, ', ')) as source,
        if(type = 'update', if(entity = owner, field, l.kind), null) as field,
        case when type <> 'update' then null when before is null then 'added' when after is null then 'removed' else 'changed' end as action,
        type = 'update' and count(*) over (partition by c.kind, type, source, field, before, after) > 1 as alike, before, after
    from lines l join changes c using (change) where not asks)
select line, change, kind, type, source, field, action, if(alike, before, null) as went, if(alike, after, null) as came,
    digest(to_json([kind, type, source, field, action, went, came])::varchar) as pattern
from shaped;

create table pattern_words as select distinct * exclude (line, change) from patterns;
create or replace table patterns as select line, place, pattern from patterns join queue using (change) order by place;

create table filter_choices as
select filter, value, value as name from (
    select 'source' as filter, unnest(sources) as value from changes
    union select 'kind', kind from changes
    union select 'type', type from changes)
union all
select 'unit', iri, name from directory
where iri in (select org from belongs where entity <> org and entity in (select iri from changes));
