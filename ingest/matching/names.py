"""Personal names in the form in which they are compared, for people and for authors."""

import html
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from anyascii import anyascii

from ingest.matching.linkage import for_splink
from ingest.model.values.names import parse_name
from ingest.pipeline.tables import Tables

PARTICLES = frozenset("al bin da das de del della den der di do dos du el ibn la le st ten ter van von y zu".split())  # noqa: SIM905
SUFFIX = re.compile(r"[ ,]+(jr|sr|ii|iii|iv)\.?$", re.IGNORECASE)
WORD = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
CAPITALS = re.compile(r"\b[A-Z]{2,3}\b")
UMLAUT = re.compile(r"(?<=[aou])e(?=[a-z]{2})")
AT_ONCE = 50_000  # names held in Python


def parts_sql(family: str, given: str, middle: str = "''") -> str:
    """One text for a name whose parts are known. It may stand in a list of co-authors."""
    return f"concat({family}, chr(31), {given}, chr(31), {middle})"


WRITTEN_SQL = f"""if((family_name is null or given_name is null) and name is not null, replace(name, chr(31), ' '),
    {parts_sql("family_name", "given_name", "middle_name")})"""
"""One text for a row's name, whether it came whole or in parts."""


class Family(NamedTuple):
    family: str | None  # all of it, without spaces
    family_keys: list[str]  # first without the e of a spelled-out umlaut, then each part of a compound name


class Given(NamedTuple):
    given: str | None  # all given names, without spaces
    first: str | None
    middle: str | None
    initials: str | None  # of every given name, and of both halves of a hyphenated one
    is_full: bool
    first_keys: list[str]  # first without the e of a spelled-out umlaut, then the names it is short for


def read_names(db: Tables, written: str) -> None:
    """Makes m_names, with a number `name` and the fields of Family and Given, from a query for written names."""
    _derive(db, "m_parts", f"({written}) t(written)", "written", "family_text varchar, given_text varchar", _split)
    _derive(db, "m_families", "m_parts", "family_text", "family varchar, family_keys varchar[]", read_family)
    given = "given varchar, first varchar, middle varchar, initials varchar, is_full boolean, first_keys varchar[]"
    _derive(db, "m_givens", "m_parts", "given_text", given, read_given)
    db.make(
        "m_names",
        """select m_parts.rowid::integer as name, * exclude (family_text, given_text)
        from m_parts join m_families using (family_text) join m_givens using (given_text)""",
    )


def _derive(
    db: Tables, into: str, table: str, column: str, schema: str, read: Callable[[str], Sequence[object]]
) -> None:
    """Makes `into`: each distinct text of a column, with what a function reads in it."""
    db.make("m_texts", f"select distinct {column} from {table} where {column} is not null")
    schema = f"{column} varchar, {schema}"
    db.load(into, schema)
    for start in range(0, db.value("select count(*) from m_texts"), AT_ONCE):
        texts = db.column(f"from m_texts where rowid >= {start} and rowid < {start + AT_ONCE}")
        db.append(into, schema, [(text, *read(text)) for text in texts])


def _split(written: str) -> tuple[str, str]:
    text = written if written.isascii() and "&" not in written else unicodedata.normalize("NFC", html.unescape(written))
    if text.count("\x1f") >= 2:
        family, given, middle = text.split("\x1f", 2)
    else:
        family, given, middle, _ = parse_name(text)
    if family.isupper() and re.search("[AEIOUY]", given):  # "LI, BO" holds a name, and "Li, BO" two initials
        given = given.lower()
    return family, f"{given} {middle}" if middle else given


def _words(text: str) -> list[str]:
    return WORD.findall(anyascii(text).lower().replace("'", "").replace("`", "").replace(".-", "-"))


@lru_cache(maxsize=100_000)
def read_family(text: str) -> Family:
    parts = "-".join(_words(SUFFIX.sub("", text))).split("-")
    if not (whole := "".join(parts)):
        return Family(None, [])
    keys = [whole] + [part for part in parts if part != whole and len(part) > 1 and part not in PARTICLES]
    return Family(whole, list({UMLAUT.sub("", key): None for key in keys}))


@lru_cache(maxsize=100_000)
def read_given(text: str) -> Given:
    text = CAPITALS.sub(lambda run: _spaced_initials(run[0], text), text)
    words = _words(text)
    if not words:
        return Given(None, None, None, None, False, [])
    initials = "".join([part[0] for part in "-".join(words).split("-")])
    if max(map(len, halves := words[0].split("-"))) == 1:
        words[:1] = halves
    first, *others = " ".join(words).replace("-", "").split()
    keys = [UMLAUT.sub("", first), *_formal_names().get(first, ())] if len(first) > 1 else [first]
    return Given(first + "".join(others), first, others[0] if others else None, initials, len(first) > 1, keys)


def _spaced_initials(run: str, text: str) -> str:
    """Parts initials such as PR and AJR. IAN and PIA stay names, and so does the JO of MARY JO."""
    if len(run) == 3:
        return run if re.search("[AEIOUY]", run[1:]) else " ".join(run)
    return run if re.search("[AEIOUY]", run) and re.search("[A-Z]{4}", text) else " ".join(run)


@cache
def _formal_names() -> dict[str, list[str]]:
    from nicknames import NickNamer

    return {
        short: sorted(UMLAUT.sub("", name) for name in names) for short, names in NickNamer().canonical_lookup.items()
    }


# How the names in two rows of m_names, `a` and `b`, compare. Each list runs from the best outcome to the worst.
SWAPPED = "(a.family = b.given and a.given = b.family and a.family <> b.family)"
FAMILY_OUTCOMES = {
    "same": f"a.family = b.family or {SWAPPED}",
    "respelled": "a.family_keys[1] = b.family_keys[1]",
    "part": "list_has_any(a.family_keys, b.family_keys)",
    "missing": "a.family is null or b.family is null",
    "similar": "jaro_winkler_similarity(a.family, b.family) >= 0.88 or damerau_levenshtein(a.family, b.family) = 1",
    "differs": "true",
}
GIVEN_OUTCOMES = {
    "same": "a.is_full and b.is_full and (a.given = b.given or a.first_keys[1] = b.first_keys[1])",
    "swapped": SWAPPED,
    "initial": "not (a.is_full and b.is_full) and a.first[1] = b.first[1]",
    "nickname": "list_contains(a.first_keys, b.first_keys[1]) or list_contains(b.first_keys, a.first_keys[1])",
    "middle": "(a.is_full and a.first = b.middle) or (b.is_full and b.first = a.middle)",
    "shortened": """least(len(a.first), len(b.first)) > 2
        and (starts_with(a.first, b.first) or starts_with(b.first, a.first))""",
    "similar": """abs(len(a.first) - len(b.first)) < 2 and greatest(len(a.first), len(b.first)) > 3
        and jaro_similarity(a.first, b.first) > 0.8 and damerau_levenshtein(a.first, b.first) = 1""",
    "missing": "a.first is null or b.first is null",
    "differs": "true",
}
MIDDLE_OUTCOMES = {
    "same": """starts_with(a.middle, b.middle) or starts_with(b.middle, a.middle)
        or (len(a.initials) > 1 and a.initials = b.initials and (a.middle is null or b.middle is null))""",
    "differs": """len(a.initials) > 1 and len(b.initials) > 1 and a.given <> b.given and a.first[1] = b.first[1]
        and (a.first <> b.first or (a.middle is not null and b.middle is not null))""",
    "none": "a.given = b.given or (a.middle is null and b.middle is null)",
    "missing": "true",
}


def outcome_sql(outcomes: dict[str, str]) -> str:
    """The first outcome that holds, as an enum, so that `min` finds the best of several."""
    cases = " ".join(f"when {condition} then '{outcome}'" for outcome, condition in outcomes.items())
    return f"(case {cases} end)::enum({', '.join(map(repr, outcomes))})"


FAMILY_IS, GIVEN_IS, MIDDLE_IS = (
    {outcome: f"({for_splink(condition)})" for outcome, condition in outcomes.items()}
    for outcomes in (FAMILY_OUTCOMES, GIVEN_OUTCOMES, MIDDLE_OUTCOMES)
)
NAME_COLUMNS = "family, family_keys, given, first, middle, initials, is_full, first_keys"
COMPARED_SQL = f"""{outcome_sql(FAMILY_OUTCOMES)} as family_is, {outcome_sql(GIVEN_OUTCOMES)} as given_is,
    {outcome_sql(MIDDLE_OUTCOMES)} as middle_is"""

BLOCKS_SQL = """list_distinct(flatten([
    [key || ' ' || coalesce(given_key[1], '') for given_key in first_keys || [if(len(middle) > 1, middle, first)]]
    for key in family_keys]) || [least(family, given) || '/' || greatest(family, given)])"""
"""Keys of a row of m_names. Two names that could be one person's, typing errors aside, share a key."""
