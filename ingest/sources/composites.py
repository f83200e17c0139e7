"""Takes apart the inputs that hold several fields: whole names, page ranges and ISBNs."""

import re
from collections.abc import Callable

from ingest.model.shapes.inputs import COMPOSITES
from ingest.model.values.cleaning import map_distinct
from ingest.model.values.names import parse_name
from ingest.pipeline.tables import Tables
from ingest.sources.cells import cells_where, find_inputs

COLLECTIVE = re.compile(
    r"\b(group|consortium|collaboration|collaborative|committee|investigators|network|society|association|team|"
    r"organi[sz]ation|initiative|council|university|institute|task force)\b",
    re.IGNORECASE,
)
PAGE_RANGE = re.compile(
    r"(?:pp?\. ?)?(?P<first>[A-Za-z]*\d+[A-Za-z]?|[ivxlc]+) ?[-‐–—]+ ?(?P<last>[A-Za-z]*\d+[A-Za-z]?|[ivxlc]+)"
)
NOBODY = re.compile(r"anonymous|\[no author.*\]", re.IGNORECASE)
OTHERS = re.compile(r"et\.? al\.?|(?:and )?others|\(:etal\)|…|\. ?\. ?\.", re.IGNORECASE)


def split_name(text: str) -> dict[str, str]:
    if NOBODY.fullmatch(text):
        return {}
    if OTHERS.fullmatch(text):
        return {"cut": "true"}
    if len(text.split()) > 1 + ("," in text) and COLLECTIVE.search(text):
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
    if not (cells := cells_where(db, "composite is not null")):
        return
    composites = f"""(
        select content, kind, field, detail, n, composite, if(problem is null, value, '') as value
        from cleaning join given_inputs using (kind, field, detail)
        where {cells} and (problem is null or detail = ''))"""
    schema = "composite varchar, value varchar, part varchar, piece varchar"
    map_distinct(db, f"select composite, value from {composites}", "pieces", schema, _parts)
    holder = "if(detail = '', '', field)"
    given = cells_where(db, "'family_name' in (field, detail) or field = 'first_page'") or "false"
    db.run(f"""
        insert into cleaning by name
        select content, kind, n, piece as value, if(detail = '', '', part) as detail,
            case when detail <> '' then field when part = 'group' then 'family_name' else part end as field
        from (select *, {holder} as holder from {composites}) c join pieces using (composite, value)
        anti join (select content, n, {holder} as holder from cleaning where {given}) g
            on g.content = c.content and g.n = c.n and g.holder = c.holder and composite <> 'isbn'
        where part <> 'cut' or (kind, field) in (select (kind, field) from shape_inputs where detail = 'cut');
        delete from cleaning where {cells} and problem is null;
        drop table pieces""")
    find_inputs(db)


def _parts(composite: str, text: str) -> list[tuple[str, str, str, str | None]]:
    """The empty text stands for a value that was refused, whose parts are unknown."""
    if not text:
        return [(composite, text, part, None) for part in COMPOSITES[composite]]
    return [(composite, text, part, piece) for part, piece in SPLITTERS[composite](text).items() if piece]
