-- The values that are wanted. A many-value field takes all, told apart by `item`, and a one-value field the first by
-- `preference`. Most fields have one claim, and grouping is costly, so only those whose hashes repeat are grouped.
-- reads: settled_claims, default_claims, recleaned, ledger, shape_fields, shape_kinds
-- per: root
with offered as not materialized (
    from (
        select *, false as is_default from settled_claims
        union all by name
        select *, true as fill_only, true as is_default, 0 as precedence, '' as key from default_claims)
    where field <> 'type' or (kind, value) not in (select (kind, base) from shape_kinds where base is not null)),
placed as not materialized (
    select c.*, type, many, item_of(many, type, value) as item, hash(entity, field) as field_hash
    from offered c join shape_fields using (kind, field)),
contested as materialized (
    from (select hash(entity, field) as field_hash from offered)
    qualify field_hash = lag(field_hash) over (order by field_hash)),
-- Of one source's versions of a deposit, the best speaks first.
contenders as materialized (
    select *, min(if(type = 'doi', version_order(value), null)) over (partition by entity, source, key) as version
    from placed semi join contested using (field_hash)),
-- Each claim of a DOI stands for the best version of it that any source gives.
rivalling as (
    from contenders where type <> 'doi' or many
    union all by name
    select * exclude (best) replace (best.value as value, best.source as source) from (
        select *, first({value: value, source: source}) over (
            partition by entity, field, fill_only, doi_series(value)
            order by version_order(value), precedence, key, value, source) as best
        from contenders where type = 'doi' and not many)),
winners as (
    select kind, entity, root, field, type, item, min({
        fill_only: fill_only,
        is_default: is_default,
        -- Mentions prefer what is there already, and then the fuller value.
        is_novel: fill_only and based is null,
        precedence: precedence,
        version: version,
        shortness: if(fill_only, -length(value), 0),
        key: key,
        value: value,
        source: source}) as preference
    from rivalling
    left join (select distinct kind, entity, field, value, true as based from ledger
        where hash(entity, field) in (from contested)) using (kind, entity, field, value)
    group by all),
chosen as (
    select kind, entity, root, field, type, item, value, source, fill_only from placed
    anti join contested using (field_hash)
    union all
    select kind, entity, root, field, type, item, preference.value, preference.source, preference.fill_only
    from winners)
select kind, entity, root, field, item, if(text is null, c.value, r.value) as value, source, fill_only
from chosen c left join recleaned r on r.type = c.type and text = c.value
where text is null or r.value <> ''
