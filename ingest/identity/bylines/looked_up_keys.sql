-- Every key by which a per-root step may have looked something up for a root. A change under one makes the root dirty.
-- reads: listed_bylines, items, work_claims, parts, author_links
-- per: root
select root, quick_hash(key) as key
from (
    select root, unnest([byline::varchar, lower(orcid), lower(email)]
        || coalesce(string_split(fold(family), ' '), [])) as key
    from listed_bylines
    union all select distinct root, root from items
    union all select root, unnest([agent, lower(orcid)]) from items where claimed or agent is not null
    union all select root, agent from work_claims
    union all select root, agent from parts
    union all select root, person from author_links)
where key is not null
