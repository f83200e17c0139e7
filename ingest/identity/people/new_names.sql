-- What is new about the local people tonight: the words in the family names of newcomers and the renamed, each address
-- or iD that was gained or lost, and the people whose iD it is. Bylines with one of these are looked at again.
-- reads: family_names, last_family_names
-- lookup: word
with now as (select entity, unnest(string_split(rest, '|')[2:]) as contact from family_names),
before as (select entity, unnest(string_split(rest, '|')[2:]) as contact from last_family_names),
changed as (from ((from now except from before) union all (from before except from now)) where contact <> '')
select unnest(string_split(fold(family_name), ' ')) as word from (from family_names except from last_family_names)
union select lower(contact) from changed
union select entity from changed where not contains(contact, '@')
