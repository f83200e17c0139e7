-- Where to start looking. A profile that was deleted by hand leaves its cards behind, and they are found by our names
-- for them. So does one that lay partly out of reach, and those nodes are remembered.
-- reads: suppressed_people, last_suppressed_nodes, triples_at_hand, shape_nodes
with our_names as (
    select person, own_node(person, node_name) as name from suppressed_people, shape_nodes
    where kind = 'people' and not has_profile),
known as (
    select person, person as node from suppressed_people
    union from last_suppressed_nodes
    union select person, s from our_names join triples_at_hand on starts_with(s, name))
select person, proposal, node from known join suppressed_people using (person)
where node in (select s from triples_at_hand) or node in (select o from triples_at_hand)
