-- The items of the records' lists, such as a work's authors. `place` is null where the source does not give it.
-- An item that is `claimed` is no part of its list: it says only that the work is this person's.
-- reads: root_links, root_references, cells_to_resolve, shape_pointers, shape_fields
-- per: root
with gathered as (
    select record, field, n, part as kind, turn, any_value(target_kind) = 'people' as is_person,
        any_value(mention_type) as mention_type,
        coalesce(min(value) filter (detail = 'family_name'), min(value) filter (detail = 'group')) as family,
        nullif(concat_ws(' ',
            min(value) filter (detail = 'given_name'), min(value) filter (detail = 'middle_name')), '') as given,
        min(value) filter (detail = 'suffix') as suffix, bool_or(detail = 'group') as collective,
        min(value) filter (detail = 'orcid') as orcid, min(value) filter (detail = 'email') as email,
        min(value) filter (detail = 'affiliation') as affiliation,
        min(value) filter (detail = 'guessed_orcid') as guessed_orcid, bool_or(detail = 'cut') as cut,
        min(value) filter (detail = 'rank')::integer as given_rank, bool_or(detail = 'unranked') as unranked,
        bool_or(detail = 'claimed') as claimed
    from cells_to_resolve join (select record, kind from root_links where active) using (record)
    join shape_pointers using (kind, field)
    where part is not null and detail <> '' group by record, field, n, part, turn
    -- A role whose type is refused waits.
    having not bool_or(detail = 'type' and value is null and part in (select kind from shape_fields
        where field = 'type'))),
placed as (
    select i.* exclude (cut, given_rank, is_claimed) replace (
            coalesce(i.family, r.family) as family, if(i.family is null, r.given, i.given) as given,
            is_claimed as claimed),
        i.family is not null as is_named,
        l.root, l.source, l.key, l.precedence, r.entity as agent, bool_or(cut) over whole_list as is_cut,
        case
            when is_claimed then null
            when count(given_rank) over whole_list > 0 then given_rank
            when not unranked and not bool_or(cut) over so_far then row_number() over so_far
        end as place
    from (
        select gathered.*, claimed or (family is null and is_person and not list_contains(mapped, 'title'))
            as is_claimed
        from gathered join root_links using (record)) i
    join root_links l using (record) left join root_references r using (record, field, n)
    window whole_list as (partition by record, i.kind),
        so_far as (partition by record, i.kind, is_claimed order by turn, n))
from placed
where agent is not null or family is not null or (claimed and orcid is not null)
qualify agent is null or row_number() over (partition by record, kind, agent order by claimed, turn, n) = 1
