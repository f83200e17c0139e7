"""Cleans each row's cells by themselves, so that the result holds for as long as the row stays the same."""

from ingest.model.values import dates
from ingest.model.values.cleaning import CLEANERS, clean_distinct
from ingest.pipeline.sql import listed
from ingest.pipeline.tables import Tables
from ingest.sources.cells import NOTES, cells_where, find_inputs, note, refusals
from ingest.sources.composites import split_composites
from ingest.sources.feed import Feed, is_listing
from ingest.sources.lookups import add_constants, apply_lookups
from ingest.sources.name_lists import split_name_lists
from ingest.sources.respelling import keep_paragraphs, normalize, repair_encodings, tidy_values

ERRORS = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!"]


def clean_cells(db: Tables, feed: Feed) -> None:
    """Turns the `raw_cells` of `fresh_contents` into `cleaning`, `fresh_notes` and `fresh_dates`.

    The last holds dates such as 01/02/2024, which only the whole source can settle.
    """
    db.run(f"""
        delete from raw_cells where row in (select row from raw_rows anti join fresh_contents using (row));
        alter table raw_cells rename to cleaning;
        create table fresh_notes ({NOTES});
        create table fresh_dates as select content, field, detail, n, value from cleaning limit 0""")
    add_constants(db, feed)
    repair_encodings(db)
    keep_paragraphs(db)
    tidy_values(db, feed)
    apply_lookups(db, feed)
    db.run(f"""
        update cleaning set problem = 'is a spreadsheet error'
        where starts_with(value, '#') and value in {listed(ERRORS)}""")
    find_inputs(db)
    if is_listing(feed.source):
        split_name_lists(db)
    split_composites(db)
    normalize(db, feed)
    _set_open_dates_aside(db)
    _clean_typed_values(db)
    _find_terms(db)
    note(db, refusals("cleaning"))


def _set_open_dates_aside(db: Tables) -> None:
    if cells := cells_where(db, "type in ('date', 'day')"):
        is_open = f"{cells} and problem is null and regexp_matches(value, '{dates.MAY_NEED_ORDER}')"
        db.run(f"""
            insert into fresh_dates select content, field, detail, n, value from cleaning where {is_open};
            delete from cleaning where {is_open}""")


def _clean_typed_values(db: Tables) -> None:
    if not (cells := cells_where(db, f"type in {listed(CLEANERS)}")):
        return
    typed = f"from cleaning join given_inputs using (kind, field, detail) where {cells} and problem is null"
    clean_distinct(db, f"select type, value as text {typed}", "cleaned")
    db.run(f"""
        update cleaning set value = coalesce(c.value, c.text), problem = c.problem
        from (select cleaning.rowid as cell, type, value as text {typed}) join cleaned c using (type, text)
        where cleaning.rowid = cell""")


def _find_terms(db: Tables) -> None:
    """A type or a choice is given by its IRI or its name, in any case. "Faculty" will do for "Faculty Position"."""
    if not (cells := cells_where(db, "one_of is not null")):
        return
    db.make(
        "terms",
        """
        with offered as (
            select kind as one_of, class as term, noun from kind_classes join shape_kinds using (kind)
            union all
            select class, term, '' from shape_individuals),
        spellings as (
            select one_of, term, unnest([1, 2, 3, 4]) as turn,
                unnest([term, name, regexp_extract(term, '[^#/]*$'),
                    regexp_replace(lower(name), ' ' || noun || '$', '')]) as spelling
            from offered join term_names using (term))
        select one_of, replace(fold(spelling), ' ', '') as spelling, arg_min(term, (turn, term)) as term
        from spellings group by all""",
    )
    db.make(
        "named_terms",
        rf"""
        select kind, field, detail, text, type, term
        from (select distinct kind, field, detail, value as text from cleaning where {cells})
        join given_inputs i using (kind, field, detail)
        left join terms t
            on t.one_of = i.one_of and spelling = replace(fold(regexp_replace(text, '^\w+:\b', '')), ' ', '')""",
    )
    db.run(r"""
        update cleaning c set value = coalesce(term, value), problem = case
            when term is not null then null
            when type = 'choice' and regexp_full_match(value, 'https?://[^\s<>"{}|\\^`]+') then null
            else 'is not a known ' || coalesce(nullif(c.detail, ''), c.field) end
        from named_terms t
        where t.kind = c.kind and t.field = c.field and t.detail = c.detail and text = value and problem is null""")
