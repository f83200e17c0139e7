-- The edits that the outcomes come to. A proposal's id comes from its entity, field and new value, so a verdict holds
-- while they do. Its `scope` is `new` for all that an entity cannot exist without, `remove` for all that goes with it,
-- and else its field or group.
-- An edit that `asks` is what happens if a conflict is settled for the source. Its id takes in VIVO's value too, so
-- that no earlier approval can overwrite an edit made since. Once answered it stays, so that the answer can change.
-- reads: outcomes, revised_outcomes, leaving, judged_proposals, shape_fields
-- per: root
-- only if: outcomes
-- columns: as in edits
with births as (select kind, entity from outcomes where field = 'exists' and outcome = 'add'),
ruled as not materialized (
    from outcomes where outcome = 'add'
    union all
    -- A repair writes the base again, even if no source has it.
    select * replace (if(outcome = 'replace', coalesce(w, b), w) as w) from revised_outcomes),
proposed as not materialized (
    select r.*, outcome in ('conflict', 'edited') as asks,
        case
            when births.entity is not null and (
                r.entity <> root or (field = 'type' and lasting)
                or (kind, field_group) in (select (kind, field_group) from shape_fields where required)) then 'new'
            when (kind, r.entity) in (select (kind, entity) from leaving) then 'remove'
            else field_group end as scope,
        case
            when outcome = 'add' then []
            when outcome in ('remove', 'replace') and list_contains(ps, b) and (w is null or w = p) then [b]
            else ps end as old
    from ruled r left join births using (kind, entity)
    where outcome in ('add', 'replace', 'remove')
        or (outcome in ('conflict', 'edited') and not fits and (coalesce(w, b) is not null or stands_in))),
keyed as not materialized (
    select *, quick_hash(concat(entity, '|', kind, '|', scope, '|', if(scope = field_group, item, ''), asks)) as key
    from proposed),
ids as (
    select key,
        bit_xor(digest(concat(entity, '|', kind, '|', field, '|', coalesce(w, '-' || old[1])))) as plain,
        bit_xor(if(asks, digest(concat('?', field, old::varchar)), 0)) as asked
    from keyed group by key)
select xor(plain, asked) as proposal, plain, kind, entity, root, field, scope, old, w as new,
    coalesce(source, base_source) as source, b as base, written as base_written, base_source, asks, fill_only,
    false as undoes, if(outcome = 'edited', 'asked before', rule) as rule
from keyed join ids using (key) where outcome <> 'edited' or proposal in (from judged_proposals)
