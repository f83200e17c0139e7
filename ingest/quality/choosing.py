"""What is wanted where sources disagree, and where none has a value but one fills it in."""

from ingest.config.model import Config
from ingest.quality.tables import CHANGED, CHOICES, FILLED
from ingest.tables import Tables

DISPUTED = "(kind, entity, field) in (select (kind, entity, field) from rivals {})"


def load_choices(db: Tables, config: Config) -> None:
    rows = [
        (*name.split("."), *(("trusted", way) if isinstance(way, list) else (way, [])))
        for name, way in config.disagree.items()
    ]
    db.load("choices", CHOICES, rows)


def note_changes(db: Tables) -> None:
    """For the fields where the most recent value wins, adds a cell that says when the record's value last changed."""
    if not db.has("from choices where way = 'recent'"):
        return
    said = """
        select record, field, list(value order by value) as said from {}_cells join new_records using (record)
        semi join (from choices where way = 'recent') using (kind, field) where value is not null group by all"""
    db.run(f"""
        insert into new_cells
        with counts as (from last_cells where starts_with(field, '{CHANGED}'))
        select new.record, '{CHANGED}' || new.field, '', 1, case
            when new.said is null or new.said = last.said then coalesce(counts.value, '0')
            else (select coalesce(max(value::bigint), 0) + 1 from counts)::varchar end
        from (
            select record, field, said from ({said.format("new")}) full join (
                select record, field from new_cells semi join choices using (field) where value is null group by all)
            using (record, field)) new
        left join ({said.format("last")}) last using (record, field)
        left join counts on counts.record = new.record and counts.field = '{CHANGED}' || new.field""")


def settle_disagreements(db: Tables) -> None:
    """Takes the claims that lose out of `claims`. Those of other fields are left to the order of the sources."""
    if db.has(f"from cells where starts_with(field, '{FILLED}')"):
        _claim_filled_values(db)
    if not db.has("from choices"):
        return
    _find_rivals(db)
    db.run(f"""
        insert into claims by name
        select c.* replace (also_in as field) from claims c join shape_fields using (kind, field)
        where not many and (kind, entity, field, source) in (
            select (kind, entity, field, source) from rivals where way = 'all' and turn > 1 and said <> best);
        delete from claims where {DISPUTED.format("where way <> 'all'")} and (kind, entity, field, source) not in (
            select (kind, entity, field, source) from rivals where turn = 1 and way <> 'none')""")


def _claim_filled_values(db: Tables) -> None:
    """Being weak, they give way to any value that a source or VIVO has."""
    db.run(f"""
        insert into claims by name
        select kind, entity, entity as owner, c.field[{len(FILLED) + 1}:] as field, value, source, precedence,
            true as weak, key
        from cells c join active_links using (record)
        where starts_with(c.field, '{FILLED}') and entity in (select entity from claims where field = 'exists')""")


def _find_rivals(db: Tables) -> None:
    """Makes `rivals`: each source's account of a field on which they differ, in `turn`.

    To ask, the value that VIVO does not have comes first, since only that can be put as a question.
    """
    db.make(
        "rivals",
        f"""
        with accounts as (
            select kind, entity, field, source, way, type, min(value) as value, min(precedence) as precedence,
                list_position(sources, source) as trust,
                -- An amount's normal form lacks its currency.
                list_sort(list(distinct if(type = 'amount', value, normal(type, value)))) as said
            from claims join choices using (kind, field) join shape_fields using (kind, field)
            where not weak and source is not null group by all),
        changes as (
            select entity, source, field[{len(CHANGED) + 1}:] as field, max(value::bigint) as changed
            from cells join links using (record) where starts_with(field, '{CHANGED}') group by all),
        disputed as (
            select kind, entity, field from accounts a join accounts b using (kind, entity, field)
            where a.said <> b.said and (len(a.said) + len(b.said) > 2 or not agree(a.type, a.value, b.value))),
        ranked as (
            select a.*, if(way = 'recent', changed, 0) as changed, way = 'ask' and exists (
                from facts f where f.entity = a.entity and f.field = a.field
                    and agree(a.type, f.value, a.value)) as shown
            from accounts a semi join disputed using (kind, entity, field)
            left join changes using (entity, source, field))
        select kind, entity, field, source, way, said, row_number() over rivalry as turn,
            first(said) over rivalry as best
        from ranked window rivalry as (
            partition by kind, entity, field order by shown, changed desc nulls last, trust nulls last, precedence,
                source)""",
    )


def ask_about_disagreements(db: Tables) -> None:
    """In `slots`. A new entity starts with the most trusted value."""
    if db.has("from choices where way = 'ask'"):
        db.run(f"""
            update slots set outcome = 'conflict'
            where outcome in ('add', 'replace') and entity in (select entity from entities)
                and {DISPUTED.format("where way = 'ask'")}""")
