-- Every entity by name, whether production has it or the night only proposes it.

-- The values that production has, and those that the night proposes. Only the latter have a `proposal`.
create table known_values as
select kind, entity, field, value, null::bigint as proposal
from facts
where value is not null and not other_language
union all
select kind, entity, field, new, proposal
from edits
where new is not null and not asks and not undoes;

-- The values that are IRIs of other entities.
create table entity_references as
select kind, entity, field, value
from known_values
semi join (from shape_fields where type = 'reference') using (kind, field);

-- One row for each entity that is neither a part of another nor suppressed.
-- `created_by` is the proposal that creates it, or null if production has it. Searches look in `words`.
create table directory as
with all_entities as (
    select kind, entity, null::bigint as proposal from entities
    union all
    select kind, entity, proposal from edits where field = 'exists' and new is not null and not undoes
),
labels as (
    select entity,
        arg_min(value, (list_position(['label', 'name', 'title'], field), proposal is not null, value)) as label
    from known_values
    where field in ('label', 'name', 'title')
    group by entity
),
identifier_fields as (
    select kind, field from shape_fields
    where type in ('orcid', 'doi', 'issn', 'ror') or (type = 'email' and not many) or field = 'abbreviation'
),
identifier_texts as (
    select entity, string_agg(value, ' ' order by value) as identifier_text
    from known_values
    semi join identifier_fields using (kind, field)
    group by entity
),
change_names as (
    select iri as entity, min(name) as change_name from changes group by iri
)
select entity as iri,
    arg_min(kind, turn) as kind,
    arg_min(noun, turn) as noun,
    min(proposal) as created_by,
    coalesce(min(change_name), min(label), entity) as name,
    fold(concat_ws(' ', min(change_name), min(label), min(identifier_text))) as words
from all_entities
join shape_kinds using (kind)
left join labels using (entity)
left join change_names using (entity)
left join identifier_texts using (entity)
where part_of is null and entity not in (from withheld_nodes)
group by entity;

-- The name to show for an IRI, be it an entity's or an ontology term's.
create view iri_names as
select iri, name from directory
union all
select term, name from term_names;
