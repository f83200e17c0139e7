"""Repairs broken encodings, and applies the normalisers that a source asks for. The original goes into `findings`."""

from ingest.findings import report
from ingest.shapes.inputs import COMPOSITES, inputs_of
from ingest.sources.feed import Feed
from ingest.tables import Tables, quoted
from ingest.values import normalizers
from ingest.values.cleaning import Cleaner, clean_distinct


def repair_encodings(db: Tables, feed: Feed) -> None:
    """Comes before tidying, which would remove some of the characters that show the original."""
    garbled = f"not is_ascii(value) and regexp_matches(value, {quoted(normalizers.GARBLED)})"
    if db.has(f"from raw_cells where {garbled}"):
        _respell(db, feed, "raw_cells", garbled, normalizers.encoding, "its encoding was broken")


def normalize(db: Tables, feed: Feed) -> None:
    kind = feed.shapes.kinds[feed.kind]
    for name, way in feed.source.normalize.items():
        given = inputs_of(feed.shapes, kind)[name]
        own = given.detail or given.field
        names = ", ".join(map(quoted, [own, *COMPOSITES.get(own, ())]))
        cells = f"field = {quoted(given.field)} and detail in ({names})" if given.detail else f"field in ({names})"
        cleaner = normalizers.normalizers(feed.source.country)[way]
        _respell(
            db, feed, "cleaning", cells, cleaner, f"it was respelled as a {way}".replace("a address", "an address")
        )


def _respell(db: Tables, feed: Feed, table: str, cells: str, cleaner: Cleaner, problem: str) -> None:
    clean_distinct(db, f"select '' as type, value as text from {table} where {cells}", "respelled", {"": cleaner})
    db.make("respelled", "select text, value as better from respelled")
    report(
        db,
        f"""
        select 'cleaned' as level, $source as source, r.kind, key, place, field, tidy(value) as value,
            $problem as problem, tidy(better) as fix
        from {table} join respelled on text = value join raw_rows r using (row) where {cells}""",
        source=feed.name,
        problem=problem,
    )
    db.run(f"update {table} set value = better from respelled where text = value and {cells}")
