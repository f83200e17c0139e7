-- For each suppression: what it removes and what it leaves. It names fields and kinds, and never their values.
-- reads: suppressed_profiles, removed_nodes, kept_bylines, out_of_reach, facts_at_hand, nodes_at_hand, triples_at_hand,
--     all_entities, shape_fields, shape_kinds
-- only if: suppressed_profiles
-- columns: proposal bigint, went varchar
with own_fields as (
    select distinct proposal, field_words(field_group) as what, min(turn) over (partition by field_group) as turn
    from suppressed_profiles join facts_at_hand on entity = person join shape_fields using (kind, field)
    where field <> 'exists' and value is not null),
things as (
    select proposal, node,
        coalesce(min(noun), lower(regexp_replace(regexp_extract(min(o), '[^#/]*$'), '([a-z])([A-Z])', '\1 \2',
            'g'))) as noun
    from removed_nodes join triples_at_hand on s = node and p = 'rdf:type'
    left join (from all_entities join shape_kinds using (kind)) on entity = node
    where node <> person and node not in (select node from nodes_at_hand where depth > 0)
        and (person, node) not in (select (entity, term) from facts_at_hand join suppressed_profiles on entity = person)
    group by proposal, node),
going as (
    from own_fields
    union all
    select proposal, count(*) || ' ' || noun || if(count(*) > 1, 's', ''), 1000 from things group by proposal, noun),
staying as (
    select proposal, 'the name stays, unlinked, on ' || count(*) || if(count(*) > 1, ' bylines', ' byline') as what
    from kept_bylines group by proposal
    union all
    select proposal, 'some of it stays, since ' || reason from out_of_reach)
select proposal, concat_ws('; ',
    (select string_agg(what, ', ' order by turn, what) from going g where g.proposal = h.proposal),
    (select string_agg(what, '; ' order by what desc) from staying s where s.proposal = h.proposal)) as went
from suppressed_profiles h
