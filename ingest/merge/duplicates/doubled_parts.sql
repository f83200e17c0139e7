-- The authorships and roles that would stand twice in a list after a merge.
-- reads: merges, facts_at_hand, rows_people, shape_kinds
with listed as (
    select kind, entity,
        min(value) filter (field = part_of) as root,
        min(value) filter (field = agent_field) as agent,
        min(value) filter (field = 'family_name') as family,
        min(value) filter (field = 'given_name') as given
    from facts_at_hand join (from shape_kinds where part_of is not null) using (kind) group by all),
named as (
    select l.* exclude (family, given), fold(coalesce(family_name, family)) as family,
        left(fold(coalesce(given_name, given)), 1) as initial
    from listed l left join rows_people on iri = agent)
select proposal, a.entity, a.root from merges join named a on a.agent = lose join named b on b.agent = keep
where a.root = b.root and a.kind = b.kind
union
select proposal, a.entity, a.root from merges join named a on a.root = lose join named b on b.root = keep
where a.kind = b.kind and (
    a.agent = b.agent
    or ((a.agent is null or b.agent is null) and a.family = b.family and coalesce(a.initial = b.initial, true)))
