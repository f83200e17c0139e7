-- The edits that remove the profiles, and put name cards in their bylines: with the byline's own name, if a source has
-- it.
-- reads: suppressed_profiles, removed_nodes, kept_bylines, credits, ledger_at_hand, facts_at_hand, all_entities
-- only if: suppressed_profiles
-- columns: as in edits
with sourced as (
    select k.*, c.family as own_family, c.given as own_given, coalesce(c.source, l.source) as source
    from kept_bylines k
    left join (select part as entity, family, given, source from credits) c using (entity)
    left join (select entity, source from ledger_at_hand where field = 'exists' and written) l using (entity)
    where reachable),
cards as (
    select proposal, kind, entity, root, source, unnest(['family_name', 'given_name']) as field,
        unnest([coalesce(own_family, family), if(own_family is null, given, own_given)]) as new
    from sourced),
going as (
    select proposal, kind, entity, entity as root, field, value from removed_nodes r
    join facts_at_hand on entity = r.node
    union
    select proposal, 'people', person, person, 'exists', 'yes' from suppressed_profiles
    union
    select proposal, kind, entity, root, field, value
    from suppressed_profiles join facts_at_hand on value = person join all_entities using (kind, entity)
    where entity not in (select node from removed_nodes))
select proposal, proposal as plain, kind, entity, root, field, 'suppress' as scope, old, new, source,
    null::varchar as base,
    false as base_written, null::varchar as base_source, false as asks, false as fill_only, false as undoes,
    'suppressed' as rule
from (
    select *, []::varchar[] as old from cards where new is not null
    union all by name
    select proposal, kind, entity, root, field, list(value order by value) as old from going
    where value is not null group by proposal, kind, entity, root, field)
