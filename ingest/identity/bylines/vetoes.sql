-- A link that a person has removed by hand says "this is not mine", until production shows it again.
-- reads: parts, earlier_vetoes, person_states, root_entities
-- per: root
from (
    select root, agent as person from parts
    where not present and agent in (select person from person_states where has_profile)
        and root in (select entity from root_entities where typed)
    union
    from earlier_vetoes)
except select root, agent from parts where present
