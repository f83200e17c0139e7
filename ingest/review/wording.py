"""Says in a curator's words what each line and change does."""

from ingest.review.profiles_going import word_suppressions
from ingest.review.standing import OPEN
from ingest.tables import Tables

LINE_IN_WORDS = """case
    when before is null then field || ': ' || coalesce(after, '')
    when after is null then 'remove ' || field || ': ' || before
    else field || ': ' || before || ' → ' || after
    end"""
OPEN_CHANGES_IN_WORDS = f"""
    select change, string_agg({LINE_IN_WORDS}, chr(10) order by turn, after, before) as what
    from lines join standing using (line) where {OPEN} group by change"""


def describe_lines(db: Tables) -> None:
    """Adds `field`, `before`, `after` and `turn` to `lines`, and makes `changes`."""
    _define_macros(db)
    _gather_descriptions(db)
    _find_labels(db)
    _word_edits(db)
    _word_merges(db)
    word_suppressions(db)
    _add_words_to_lines(db)
    _make_changes(db)
    db.drop("worded", "wanted")


def _word_edits(db: Tables) -> None:
    """Makes `worded`: for each line, what `went` and what `came`."""
    db.make(
        "worded",
        """
        with olds as (
            select line, kind, entity, field, string_agg(shown(type, value, label), '; ' order by value) as went
            from (select line, kind, entity, field, unnest(old) as value from edits)
            join shape_fields using (kind, field)
            left join labels on iri = value and form = 'iri'
            group by all),
        pieces as (
            select line, unit, e.field, turn, undoes,
                -- Only their IRIs tell namesakes apart.
                type = 'reference' and olds.went = label as alike,
                olds.went || mark || if(alike, ' <' || old[1] || '>', '') as went,
                shown(type, new, label) || mark || case
                    when alike then ' <' || new || '>'
                    when (entity, e.field) in (select (entity, field) from repairs) then ' [repaired]'
                    when type = 'formatted' and olds.went = shown(type, new, label) then ' [formatted anew]'
                    else '' end as came
            from (select *, if(field = 'person' and entity <> owner, ' [profile]', '') as mark from edits) e
            join shape_fields using (kind, field)
            left join olds using (line, kind, entity, field)
            left join labels on iri = new and form = 'iri'
            where unit <> 'suppress' and unit <> 'merge' and (unit not in ('new', 'remove') or field = 'type'))
        select line, min(turn) as turn,
            coalesce(
                min(went) filter (field = 'label'),
                string_agg(went, ', ' order by field <> 'family_name', turn)) as went,
            coalesce(
                min(came) filter (field = 'label'),
                string_agg(came, ', ' order by field <> 'family_name', turn)) as came,
            if(count(*) = 1 and unit = 'name' and min(field) not in ('label', 'person'), min(field), unit) as name
        from pieces
        group by line, unit""",
    )


def _word_merges(db: Tables) -> None:
    """Adds the merges to `worded`, each with the values that its survivor will not have."""
    if not db.has("from merges"):
        return
    db.run("""
        insert into worded by name
        with lost as (
            select line, field_words(field) || ' ' || shown(type, value, label) as what
            from (
                select line, kind, field, unnest(old) as value, keep
                from edits join merges using (line, kind)
                where entity = lose)
            join shape_fields using (kind, field)
            left join labels on iri = value
            where grp not in ('exists', 'name') and not exists (
                from (select entity, value from facts union all select entity, new from edits) k(holder, held)
                where holder = keep and held = value))
        select line,
            any_value(concat(label, ' <', keep, '>')) as came,
            'loses ' || string_agg(what, '; ' order by what) as went
        from merges
        left join labels on iri = keep
        left join lost using (line)
        group by line""")


def _add_words_to_lines(db: Tables) -> None:
    """`turn` puts an entity's own fields before its parts. An undo reads the other way round."""
    db.make(
        "lines",
        """
        with said as (
            select l.*,
                case
                    when unit = 'suppress'
                        then if(line in (select line from out_of_reach), 'part of profile', 'whole profile')
                    when unit = 'merge' then 'merge'
                    when entity = owner then if(unit in ('new', 'remove'), noun, field_words(name))
                    when unit in ('new', 'remove') then noun || coalesce(' ' || rank, '')
                    when name = 'name' then noun || coalesce(' ' || rank, '')
                    else field_words(name) || ' of ' || noun || ' ' || coalesce(label, '')
                end as field,
                case
                    when unit in ('remove', 'suppress', 'merge') then concat(label, ' (' || went || ')')
                    when unit <> 'new' then went
                end as went,
                case
                    when unit = 'new' then concat(label, ' (' || came || ')')
                    when unit not in ('remove', 'suppress') then came
                end as came,
                if(entity = owner,
                    if(unit in ('new', 'remove'), 0, w.turn),
                    100 + 10000 * k.turn + coalesce(rank, 0)) as turn
            from lines l
            join shape_kinds k using (kind)
            left join worded w using (line)
            left join labels on iri = entity)
        select * exclude (went, came), if(undoes, came, went) as before, if(undoes, went, came) as after
        from said""",
    )


def _make_changes(db: Tables) -> None:
    """The hundreds of `turn` put what takes data away before what adds it; the rest is the kind's turn."""
    db.make(
        "changes",
        """
        select change, owner as iri, owner_kind as kind, any_value(noun) as noun,
            any_value(coalesce(label, owner)) as name,
            case
                when bool_or(unit = 'suppress') then 'suppress'
                when bool_or(undoes) then 'undo'
                when bool_or(unit = 'merge') then 'merge'
                when bool_or(unit = 'new' and entity = owner) then 'new'
                when bool_or(unit = 'remove' and entity = owner) then 'remove'
                when owner in (select entity from unwanted) then 'leave'
                else 'update'
            end as type,
            coalesce(list_sort(list_distinct(list(source))), []) as sources,
            bool_and(weak) as weak,
            bool_or((owner, source) in (
                select (target, source) from answers join links on record = try_cast(subject as bigint)
                where type = 'split')) as parted,
            case
                when bool_or(unit = 'suppress') then 0
                when bool_or(unit = 'merge') or owner in (select entity from unwanted) then 1
                when bool_or(rewrites) then 2
                when not bool_or(unit = 'new' and entity = owner) then 3
                else 4
            end * 100 + any_value(k.turn) as turn
        from lines
        join shape_kinds k on k.kind = owner_kind
        left join labels on iri = owner
        group by change, owner, owner_kind""",
    )


def _define_macros(db: Tables) -> None:
    """The questions use these too."""
    db.run(r"""
        create or replace macro field_words(name) as case
            when name in ('doi', 'pmid', 'pmcid', 'issn', 'eissn', 'isbn10', 'isbn13', 'ror') then upper(name)
            when name = 'orcid' then 'ORCID iD'
            when name = 'email' then 'e-mail'
            when name = 'urls' then 'web page'
            else replace(name, '_', ' ')
        end;
        create or replace macro shown(type, value, label) as
            case type
                when 'orcid' then regexp_extract(value, '[^/]*$')
                when 'formatted' then unformatted(value)
                else coalesce(label, value) end""")


def _gather_descriptions(db: Tables) -> None:
    """Makes `described`: the values that labels are made of, each from the table with the lowest `turn`."""
    db.make(
        "described",
        """
        with spoken_of as materialized (
            select unnest([entity, owner]) as entity from lines
            union select unnest(list_append(old, new)) from edits
                semi join (from shape_fields where form = 'iri') using (kind, field)
            union select unnest([entity, w, b] || ps) from slots
                where outcome in ('conflict', 'edited', 'found') and not fits
            union select entity from gone
            union select keep from merges
            union select candidate from doubts
            union select owner from credits semi join (from author_links where candidates is not null) using (byline)
            union select entity from entities where kind in ('people', 'organizations', 'courses')
            union select entity from links where kind in ('people', 'organizations', 'courses')),
        known as (
            select kind, entity, field, value, if(abroad, 4, 0) as turn from all_facts
            union all select kind, entity, field, value, 1 from wanted
            union all select kind, entity, field, value, 2 from ledger
            union all select 'people', entity, 'label', concat_ws(', ', family_name, given_name), 5
                from names semi join suppressed using (entity)
            union all select kind, entity, field, coalesce(new, old[1]), 3 from edits
                where undoes or new is null or unit in ('merge', 'suppress'))  -- any other new value is wanted
        select kind, entity, field, min(turn || value)[2:] as value
        from known semi join spoken_of using (entity)
        where value is not null and field in (
            'label', 'name', 'title', 'family_name', 'given_name', 'rank', 'person', 'organization', 'course')
        group by all""",
    )


def _find_labels(db: Tables) -> None:
    """Makes `labels(iri, label, rank)` for all that tonight's edits, questions and findings speak of."""
    db.make(
        "labels",
        """
        with rows as (
            select entity as iri, min(kind) as kind,
                min(value) filter (field = 'label') as label,
                min(value) filter (field = 'name') as name,
                min(value) filter (field = 'title') as title,
                try_cast(min(value) filter (field = 'rank') as integer) as rank,
                nullif(
                    concat_ws(', ',
                        min(value) filter (field = 'family_name'),
                        min(value) filter (field = 'given_name')),
                    '') as card,
                min(value) filter (field = 'person') as person,
                min(value) filter (field in ('organization', 'course')) as place
            from described
            group by entity),
        plain as (select iri, coalesce(label, name, card, title) as label from rows)
        select r.iri, rank,
            case
                when part_of is not null then coalesce(who.label || ' [profile]', card, place.label)
                when person is not null and kind <> 'awards'
                    then concat_ws(': ', who.label, nullif(concat_ws(', ', title, place.label), ''))
                else own.label
            end as label
        from rows r
        join shape_kinds using (kind)
        join plain own on own.iri = r.iri
        left join plain who on who.iri = person
        left join plain place on place.iri = r.place
        union all
        select term, null, name from term_names""",
    )
    db.drop("described")
