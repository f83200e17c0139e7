"""Respells the values in `cleaning`: broken encodings, untidy text, and what a source asks for."""

from ingest.model.shapes.inputs import COMPOSITES, inputs_of
from ingest.model.values import normalizers
from ingest.model.values.cleaning import Cleaner, clean_distinct
from ingest.model.values.markup import with_paragraphs
from ingest.pipeline.spreadsheets import unguarded_sql
from ingest.pipeline.sql import listed, quoted
from ingest.pipeline.tables import Tables
from ingest.sources.cells import note
from ingest.sources.feed import Feed

CONTROL_CHARACTER = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\x{fffe}\x{ffff}]"
RESPELLED = "(select text, value as better from cleaned)"
MAY_BE_UNTIDY = "^[ ']|  | $|[^ -~]"


def repair_encodings(db: Tables) -> None:
    """Comes before tidying, which would remove some of the characters that show the original."""
    garbled = f"not is_ascii(value) and regexp_matches(value, {quoted(normalizers.GARBLED)})"
    if db.has(f"from cleaning where {garbled}"):
        _respell(db, garbled, normalizers.encoding, "its encoding was broken")


def keep_paragraphs(db: Tables) -> None:
    """Comes before tidying, which puts all text on one line."""
    cells = r"""regexp_matches(value, '[\n\r]') and (kind, field, detail) in (
        select (kind, field, detail) from shape_inputs where type = 'formatted')"""
    if db.has(f"from cleaning where {cells}"):
        texts = f"select '' as type, value as text from cleaning where {cells}"
        clean_distinct(db, texts, "cleaned", {"": with_paragraphs})
        db.run(f"update cleaning set value = better from {RESPELLED} where text = value and {cells}")


def tidy_values(db: Tables, feed: Feed) -> None:
    text = unguarded_sql("text") if feed.source.format == "table" else "text"
    db.make(
        "untidy",
        f"""
        with odd as materialized (
            select distinct value as text from cleaning
            where value = '' or regexp_matches(value, {quoted(MAY_BE_UNTIDY)}))
        select text, tidy({text}) as tidied from odd where tidied is distinct from text""",
    )
    if not db.has("from untidy"):
        return
    note(
        db,
        f"""
        select content, 'cleaned' as level, field, tidied as value, 'control characters were removed' as problem
        from cleaning join untidy on text = value where regexp_matches(text, '{CONTROL_CHARACTER}')""",
    )
    db.run("update cleaning set value = tidied from untidy where text = value")
    db.run("delete from cleaning where value is null")


def normalize(db: Tables, feed: Feed) -> None:
    kind = feed.shapes.kinds[feed.kind]
    for name, way in feed.source.normalize.items():
        given = inputs_of(feed.shapes, kind)[name]
        own = given.detail or given.field
        names = listed([own, *COMPOSITES.get(own, ())])
        cells = f"field = {quoted(given.field)} and detail in {names}" if given.detail else f"field in {names}"
        cleaner = normalizers.normalizers(feed.source.country)[way]
        words = {"address": "an address", "html": "plain text"}.get(way, f"a {way}")
        _respell(db, cells, cleaner, f"it was respelled as {words}")


def _respell(db: Tables, cells: str, cleaner: Cleaner, problem: str) -> None:
    """The original goes into a note."""
    clean_distinct(db, f"select '' as type, value as text from cleaning where {cells}", "cleaned", {"": cleaner})
    note(
        db,
        f"""
        select content, 'cleaned' as level, field, tidy(value) as value, $problem as problem, tidy(better) as fix
        from cleaning join {RESPELLED} on text = value where {cells}""",
        problem=problem,
    )
    db.run(f"update cleaning set value = better from {RESPELLED} where text = value and {cells}")
