"""Takes apart the inputs that hold several fields: whole names, page ranges and ISBNs."""

import re
from collections.abc import Callable

from ingest.shapes.inputs import COMPOSITES
from ingest.tables import Tables
from ingest.values.names import parse_name

COLLECTIVE = re.compile(
    r"\b(group|consortium|collaboration|collaborative|committee|investigators|network|society|association|team|"
    r"organi[sz]ation|initiative|council|university|institute|task force)\b",
    re.IGNORECASE,
)
PAGE_RANGE = re.compile(
    r"(?:pp?\. ?)?(?P<first>[A-Za-z]*\d+[A-Za-z]?|[ivxlc]+) ?[-‐–—]+ ?(?P<last>[A-Za-z]*\d+[A-Za-z]?|[ivxlc]+)"
)
NOBODY = re.compile(r"(et\.? al\.?|and others|others|anonymous|\[no author.*\])", re.IGNORECASE)


def split_name(text: str) -> dict[str, str]:
    if NOBODY.fullmatch(text):
        return {}
    if COLLECTIVE.search(text) and len(text.split()) > 1 + ("," in text):
        return {"group": text}
    name = parse_name(text)
    return {"family_name": name.family, "given_name": name.given, "middle_name": name.middle, "suffix": name.suffix}


def split_pages(text: str) -> dict[str, str]:
    """Bibliographies shorten the last page: 123-9 ends on 129."""
    found = PAGE_RANGE.match(text)
    if not found:
        return {"first_page": re.sub(r"^pp?\. ?", "", text)}
    first, last = found["first"], found["last"]
    if last.isdigit() and len(last) < len(first) and first[-len(last) :].isdigit():
        last = first[: -len(last)] + last
    return {"first_page": first, "last_page": last}


def split_isbn(text: str) -> dict[str, str]:
    return {"isbn13" if re.search(r"97[89][\d -]{10}", text) else "isbn10": text}


SPLITTERS: dict[str, Callable[[str], dict[str, str]]] = {"name": split_name, "pages": split_pages, "isbn": split_isbn}


def split_composites(db: Tables) -> None:
    """In `cleaning`, replaces each composite by its parts, unless the record gives the parts itself."""
    db.make(
        "composites",
        """
        from cleaning join shape_inputs using (kind, field, detail) where composite is not null and problem is null""",
    )
    db.load(
        "parts",
        "composite varchar, value varchar, part varchar, piece varchar",
        [
            (composite, text, part, piece)
            for composite, text in db.tuples("select distinct composite, value from composites")
            for part, piece in SPLITTERS[composite](text).items()
            if piece
        ],
    )
    db.run("delete from cleaning where (kind, field, detail) in (select (kind, field, detail) from composites)")
    db.run("""
        insert into cleaning by name
        with given as materialized (
            select row, n, case when detail = '' then '' else field end as list from cleaning
            where 'family_name' in (field, detail) or field = 'first_page')
        select row, kind, n, piece as value, case when detail = '' then part else field end as field,
            case when detail = '' then '' else part end as detail
        from composites c join parts using (composite, value)
        where composite = 'isbn'
            or (row, n, case when detail = '' then '' else field end) not in (select (row, n, list) from given)""")
    db.run("update cleaning set field = 'family_name' where field = 'group' and detail = ''")
    for composite, parts in COMPOSITES.items():
        db.run(
            """
            update raw_rows
            set mapped = list_sort(list_distinct(list_filter(mapped, lambda f: f <> $composite) || $parts))
            where list_contains(mapped, $composite)
                and kind in (select kind from shape_inputs where field = $composite and composite = $composite
                    and detail = '')""",
            composite=composite,
            parts=list(parts),
        )
    db.drop("composites", "parts")
