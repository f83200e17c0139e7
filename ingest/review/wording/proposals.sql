-- Each proposal in words. `turn` puts an entity's own fields before its parts. An undo reads the other way round.
-- reads: unworded_proposals, edit_words, merge_words, suppression_words, out_of_reach, labels, shape_kinds
-- per: root
-- only if: unworded_proposals
-- columns: as in worded_proposals
with said as (
    select u.*,
        case
            when scope = 'suppress' then if(proposal in (select proposal from out_of_reach), 'part of profile',
                'whole profile')
            when scope = 'merge' then 'merge'
            when entity = root then if(scope in ('new', 'remove'), noun, field_words(name))
            when scope in ('new', 'remove') or name = 'name' then noun || coalesce(' ' || rank, '')
            else field_words(name) || ' of ' || noun || ' ' || coalesce(label, '')
        end as field,
        case
            when scope in ('remove', 'suppress', 'merge') then concat(label, ' (' || went || ')')
            when scope <> 'new' then went
        end as went,
        case
            when scope = 'new' then concat(label, ' (' || came || ')')
            when scope not in ('remove', 'suppress') then came
        end as came,
        if(entity = root, if(scope in ('new', 'remove'), 0, w.turn), 100 + 10000 * k.turn + coalesce(rank, 0)) as turn
    from unworded_proposals u
    join shape_kinds k using (kind)
    left join (from edit_words union all by name from merge_words union all by name
        from suppression_words) w using (proposal)
    left join labels on iri = entity)
select * exclude (went, came), if(undoes, came, went) as before, if(undoes, went, came) as after from said
