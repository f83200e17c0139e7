"""Splits the lists of people that spreadsheets and reference managers write without `|`."""

import re

from ingest.model.values.cleaning import map_distinct
from ingest.pipeline.tables import Tables
from ingest.sources.cells import cells_where
from ingest.sources.composites import COLLECTIVE

WITH_INITIALS = re.compile(r".*[a-z].* (?:[A-Z]\.?[ -]?){1,3}|(?:[A-Z]\.[ -]?){1,3}.*[a-z].*")
INITIALS = re.compile(r"(?:[A-ZÀ-Þ]\.[ -]?){1,4}")
GAP = re.compile(r"(?<=[^,; ])[,; ]+(et\.? al\b\.?|…|\.\.\.|\. \. \.)[,;& ]*")


def split_people(text: str) -> list[str]:
    """Commas separate people only where no part could be half of "Family, Given"."""
    names: list[str] = []
    for piece in filter(None, map(str.strip, GAP.sub(r";\1;", text).split(";"))):
        parts = [piece] if COLLECTIVE.search(piece) else re.split(r",? (?:and|&) ", piece)
        for part in parts:
            between = [name.strip() for name in part.split(",")]
            if len(between) % 2 == 0 and all(map(INITIALS.fullmatch, between[1::2])):  # Ames, A., Cole, B.
                names += map(", ".join, zip(between[::2], between[1::2], strict=True))
                continue
            several = len(between) + len(parts) > 3 and all(" " in name for name in between)
            names += between if several or all(map(WITH_INITIALS.fullmatch, between)) else [part]
    return names


def split_name_lists(db: Tables) -> None:
    """In `cleaning`, makes each name of a list that arrived as one item an item of its own."""
    if not (cells := cells_where(db, "many and composite = 'name'")):
        return
    items = f"from cleaning where {cells} and problem is null"
    db.make(
        "single_items",
        f"""
        select * from (select rowid as cell, * {items})
        semi join (select content, field {items} group by all having count(*) = 1) using (content, field)
        where regexp_matches(value, '[;&]| and | et.? al|…|,.* .*[ ,]|,.* [A-Z]')""",
    )
    map_distinct(db, "select value from single_items", "name_lists", "value varchar, names varchar[]", _several)
    if db.has("from name_lists"):
        db.run("""
            delete from cleaning where rowid in (select cell from single_items semi join name_lists using (value));
            insert into cleaning by name
            select content, kind, field, detail, generate_subscripts(names, 1) as n, unnest(names) as value
            from single_items join name_lists using (value)""")


def _several(text: str) -> list[tuple[str, list[str]]]:
    names = split_people(text)
    return [(text, names)] if len(names) > 1 else []
