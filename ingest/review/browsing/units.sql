-- Each entity with the units that it belongs to and all units above them, for the queue's unit filter.
-- A person belongs where they have a position. A work or a grant belongs where those who have a part in it do, and to
-- a unit that has a part itself.
create table unit_members as
with recursive staff as (
    select distinct person.value as entity, organization.value as unit
    from entity_references person
    join entity_references organization using (entity)
    where person.kind = 'positions' and person.field = 'person' and organization.field = 'organization'
),
direct as (
    select entity, unit from staff
    union
    select entity, value from entity_references where field = 'organization' and kind = 'positions'
    union
    select whole.value, coalesce(unit, agent.value)
    from entity_references whole
    join entity_references agent using (kind, entity)
    join shape_kinds using (kind)
    left join staff on staff.entity = agent.value
    where whole.field = part_of and (unit is not null or agent.field = 'organization')
),
ancestors(unit, ancestor) as (
    select distinct unit, unit from direct
    union
    select unit, value from ancestors join entity_references on entity = ancestor and field = 'parent'
)
select entity, ancestor as unit from direct join ancestors using (unit)
union
select unit, ancestor from ancestors;
