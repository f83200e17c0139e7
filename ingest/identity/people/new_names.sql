-- What is new about the local people tonight: the words in the family names of newcomers and the renamed, each address
-- or iD that was gained or lost, and the people whose iD it is. Bylines with one of these are looked at again.
-- reads: family_names, last_family_names
-- lookup: word
with now as (select entity, unnest(string_split(rest, '|')[2:]) as contact from family_names),
before as (select entity, unnest(string_split(rest, '|')[2:]) as contact from last_family_names),
changed as (from ((from now except from before) union all (from before except from now)) where contact <> '')
select unnest(string_split(fold(family_name), ' ')) as word from (
    select entity, family_name, split_part(rest, '|', 1) from family_names
    except select entity, family_name, split_part(rest, '|', 1) from last_family_names
    union all select entity, family_name, null from family_names
    where (entity, split_part(rest, '|', 2)) in (select (entity, contact) from changed)
        or (entity, split_part(rest, '|', 3)) in (select (entity, contact) from changed))
union select lower(contact) from changed
union select entity from changed where not contains(contact, '@')
