-- Their places in bylines, which pass to name cards unless the site wants them removed. One whose link lies in another
-- graph is not `reachable`.
-- reads: suppressed_profiles, facts_at_hand, triples_at_hand, leaving, shape_kinds, shape_fields, graph,
--     keeps_suppressed_bylines
-- only if: suppressed_profiles
-- columns: proposal bigint, person varchar, family varchar, given varchar, kind varchar, entity varchar, root varchar,
--     reachable boolean
with bylines as (
    select kind, entity, min(value) filter (field = part_of) as root, min(value) filter (field = agent_field) as person
    from facts_at_hand join shape_kinds using (kind) semi join (from shape_fields where stands_in) using (kind)
    where entity in (select entity from facts_at_hand join suppressed_profiles on value = person) group by all),
elsewhere as (
    select unnest([(s, o), (o, s)]) from triples_at_hand
    where g not in ('', $graph)
        and (s in (select person from suppressed_profiles) or o in (select person from suppressed_profiles)))
select proposal, person, family, given, kind, entity, root, (entity, person) not in (from elsewhere) as reachable
from suppressed_profiles join bylines using (person)
where $keeps_suppressed_bylines and root is not null and entity not in (select entity from leaving)
