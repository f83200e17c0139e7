"""Turns `raw_cells` into `clean_cells`. A value that cannot be used is reported, and leaves its field unknown."""

from functools import partial

from ingest.errors import InputError
from ingest.findings import report
from ingest.shapes.inputs import COMPOSITES, inputs_of
from ingest.shapes.model import Shapes
from ingest.sources.composites import split_composites
from ingest.sources.feed import Feed, is_listing
from ingest.sources.lookups import add_constants, apply_lookups
from ingest.sources.name_lists import split_name_lists
from ingest.sources.respelling import normalize, repair_encodings
from ingest.tables import Tables
from ingest.values import dates
from ingest.values.cleaning import CLEANERS, clean_distinct

ERRORS = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!"]
CONTROL_CHARACTER = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\x{fffe}\x{ffff}]"


def load_inputs(db: Tables, shapes: Shapes) -> None:
    """Makes `shape_inputs`: what each (kind, field, detail) of a cell has to be."""
    rows = set()
    for kind in shapes.whole_kinds:
        for given in inputs_of(shapes, kind).values():
            name = given.detail or given.field
            holder = shapes.target(kind, given.field) or kind
            composite = name if name in COMPOSITES and name not in holder.fields else None
            rows.add((kind.name, *given, composite))
    db.load(
        "shape_inputs",
        "kind varchar, field varchar, detail varchar, type varchar, many boolean, many_details boolean, one_of varchar,"
        "composite varchar",
        rows,
    )


def clean_cells(db: Tables, feed: Feed) -> None:
    add_constants(db, feed)
    repair_encodings(db, feed)
    _report(
        db,
        feed,
        "cleaned",
        f"""
        select row, field, tidy(value) as value, 'control characters were removed' as problem from raw_cells
        where regexp_matches(value, '{CONTROL_CHARACTER}')""",
    )
    db.make(
        "cleaning",
        """
        select * from (
            select row, kind, field, detail, n, tidy(value) as value, null::varchar as problem
            from raw_cells join raw_rows using (row))
        where value is not null""",
    )
    apply_lookups(db, feed)
    db.run(
        "update cleaning set problem = 'is a spreadsheet error' where value in (select unnest($errors))", errors=ERRORS
    )
    if is_listing(feed.source):
        split_name_lists(db)
    split_composites(db)
    normalize(db, feed)
    _clean_typed_values(db, feed)
    _find_terms(db)
    _report(
        db,
        feed,
        "refused",
        """
        select row, concat_ws('.', field, nullif(detail, '')) as field, value, 'the value ' || problem as problem
        from cleaning where problem is not null""",
    )
    db.make(
        "clean_cells",
        """
        select row, field, detail, n, case when problem is null then value end as value from cleaning
        where value <> '' and (problem is null or detail in ('', 'id'))""",
    )
    db.drop("raw_cells", "cleaning", "cleaned")


def _report(db: Tables, feed: Feed, level: str, query: str) -> None:
    report(
        db,
        f"""
        select '{level}' as level, $source as source, kind, key, place, field, value, problem,
            if(level = 'refused', 'type', null) as rule
        from ({query}) join raw_rows using (row)""",
        source=feed.name,
    )


def _clean_typed_values(db: Tables, feed: Feed) -> None:
    """Each date column has a cleaner of its own, which knows whether the column puts the day or the month first."""
    orders = _date_orders(db, feed)
    cleaners = CLEANERS | {f"date {field}": partial(dates.date, order=order) for field, order in orders.items()}
    db.make(
        "typed_inputs",
        """
        select kind, field, detail, case when type = 'date' then 'date ' || field else type end as type
        from shape_inputs""",
    )
    typed = (
        "select type, value as text from cleaning join typed_inputs using (kind, field, detail) where problem is null"
    )
    clean_distinct(db, typed, "cleaned", cleaners)
    db.run("""
        update cleaning set value = coalesce(c.value, c.text), problem = c.problem
        from typed_inputs i join cleaned c using (type)
        where i.kind = cleaning.kind and i.field = cleaning.field and i.detail = cleaning.detail
            and c.text = cleaning.value""")


def _date_orders(db: Tables, feed: Feed) -> dict[str, dates.DateOrder | None]:
    columns: dict[str, list[str]] = dict(
        db.tuples("""
        select field, list(distinct value) from cleaning join shape_inputs using (kind, field, detail)
        where type = 'date' group by field order by field""")
    )
    everywhere = dates.settled_order(text for texts in columns.values() for text in texts)
    orders = {}
    for field, texts in columns.items():
        orders[field] = feed.source.date_order or dates.settled_order(texts) or everywhere
        unclear = [text for text in texts if dates.needs_order(text) and not dates.shown_order(text)]
        if unclear and not orders[field]:
            raise InputError(
                f"the {field} date {min(unclear)} could have the day or the month first. "
                'Set date_order = "day-first" or "month-first".'
            )
    return orders


def _find_terms(db: Tables) -> None:
    """A type or a choice is given by its IRI or its name, in any case. "Faculty" will do for "Faculty Position"."""
    db.make(
        "terms",
        """
        with offered as (
            select kind as one_of, class as term, noun from kind_classes join shape_kinds using (kind)
            union all
            select class, term, '' from shape_individuals),
        spellings as (
            select one_of, term, unnest([term, name, regexp_extract(term, '[^#/]*$'),
                regexp_replace(lower(name), ' ' || noun || '$', '')]) as spelling, unnest([1, 2, 3, 4]) as turn
            from offered join term_names using (term))
        select one_of, replace(fold(spelling), ' ', '') as spelling,
            arg_min(term, (turn, term)) as term
        from spellings group by all""",
    )
    db.run(r"""
        update cleaning set value = coalesce(term, value), problem = case
            when term is not null or (type = 'choice' and regexp_full_match(value, 'https?://[^\s<>"{}|\\^`]+'))
                then null
            else 'is not a known ' || coalesce(nullif(cleaning.detail, ''), cleaning.field) end
        from (
            select distinct kind, field, detail, value as text, type, term
            from cleaning join shape_inputs i using (kind, field, detail)
            left join terms t on t.one_of = i.one_of
                and spelling = replace(fold(regexp_replace(value, '^\w+:\b', '')), ' ', '')
            where i.one_of is not null) g
        where g.kind = cleaning.kind and g.field = cleaning.field and g.detail = cleaning.detail and text = value
            and problem is null""")
