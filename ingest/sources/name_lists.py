"""Splits the lists of people that spreadsheets and reference managers write without `|`."""

import re

from ingest.sources.composites import COLLECTIVE
from ingest.tables import Tables

WITH_INITIALS = re.compile(r".*[a-z].* (?:[A-Z]\.?[ -]?){1,3}|(?:[A-Z]\.[ -]?){1,3}.*[a-z].*")


def split_people(text: str) -> list[str]:
    """Commas separate people only where no part could be half of "Family, Given"."""
    names = []
    for piece in filter(None, map(str.strip, text.split(";"))):
        parts = [piece] if COLLECTIVE.search(piece) else re.split(r",? (?:and|&) ", piece)
        for part in parts:
            between = [name.strip() for name in part.split(",")]
            several = len(between) + len(parts) > 3 and all(" " in name for name in between)
            names += between if several or all(map(WITH_INITIALS.fullmatch, between)) else [part]
    return names


def split_name_lists(db: Tables) -> None:
    """In `cleaning`, makes each name of a list that arrived as one item an item of its own."""
    db.make(
        "single_items",
        """
        from (from cleaning semi join (from shape_inputs where many and composite = 'name') using (kind, field, detail)
            where problem is null qualify count(*) over (partition by row, field) = 1)
        where regexp_matches(value, '[;&]| and |,.* .*[ ,]|,.* [A-Z]')""",
    )
    lists = [(text, split_people(text)) for text in db.column("select distinct value from single_items")]
    db.load("name_lists", "value varchar, names varchar[]", [found for found in lists if len(found[1]) > 1])
    db.run("""
        insert into cleaning by name
        select row, kind, field, detail, generate_subscripts(names, 1) as n, unnest(names) as value
        from single_items join name_lists using (value);
        delete from cleaning where (row, field, detail, value) in (
            select (row, field, detail, value) from single_items semi join name_lists using (value))""")
