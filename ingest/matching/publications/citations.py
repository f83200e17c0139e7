"""Finds the title in a whole citation that was typed into the title's box, and moves the rest to its own fields.

Only what is plainly a byline or a venue is moved: "E. coli" and "Cancer statistics, 2019" stay titles.
"""

from ingest.pipeline.tables import Tables

YEAR = r"(?:19|20)\d\d"
CAPITAL = r"[A-ZÀ-Þ\x{100}-\x{17f}]"
NAME = rf"(?:(?:van|von|de[lnr]?|d[aiu]|el|al|l[ae]) )*{CAPITAL}[a-zA-Z\x{{c0}}-\x{{24f}}’\x27-]+"
INITIALS = rf"(?:{CAPITAL} ?\.[ -]*)+"
AND = r"(?: ?[,;|] ?(?:and |& )?| ?\band | ?& )"
ET_AL = r" ?,? ?et\.? al\b"

GIVEN_FIRST = rf"(?:{NAME} )?{INITIALS}{NAME}"  # M. Quaye
FAMILY_FIRST = rf"{NAME}(?: {NAME})? ?, ?{INITIALS}"  # Quaye, M.
VANCOUVER = rf"{NAME} (?-i:[A-Z]{{1,3}})"  # Quaye M, but also Hepatitis B, so one alone is no byline
PERSON = f"(?:{GIVEN_FIRST}|{FAMILY_FIRST}|{VANCOUVER})"
DATE = rf"[ .,]*(?:\( ?{YEAR}[a-z]? ?\)[ .,:]*|{YEAR}[a-z]? ?[.,] )"
BYLINES = [
    rf"(?:(?:{PERSON}{AND})*{PERSON}|{NAME}){ET_AL}(?:{DATE}| ?[.,:]+ )",
    rf"(?:(?:{PERSON}{AND})+{PERSON}|{GIVEN_FIRST}|{FAMILY_FIRST}){DATE}",
    rf"(?:{PERSON}{AND})+{GIVEN_FIRST} ?[.,] ",
    rf"(?:{VANCOUVER}, )+{VANCOUVER}\. ",
    rf"(?:{FAMILY_FIRST}{AND})*{FAMILY_FIRST}(?:[:,] )?",
]
BYLINE = rf"^(?:\[?\d{{1,3}} ?[.\]] )?(?:and )?(?:{'|'.join(BYLINES)})"  # perhaps after its number in a list

WORD = r"[^\s.,:;()?]+"
# "Journal of" begins a venue, and "journal editors" does not.
VENUE_WORD = (
    r"(?:(?:proc|conf|symp|intl)\b|trans ?\.|tech(?:nical|\.)? rep"
    r"|(?:proceedings?|conference|symposium|workshop|journal|transactions)(?: o[nf]\b| ?[.,()\d]|$))"
)
PAGES = r"\d+ ?[-–]+ ?\d+"
NUMBERING = rf"(?:\d+ ?\( ?\d+ ?\)|vol(?:ume|\.)? ?\d+ ?, (?:no|issue|pp)\b|pp ?\.? ?\d|pages \d|\d+ ?[:,] ?{PAGES})"
SOURCES = [
    rf"(?:[.?,][\x22”]? | \( ?)(?:in ?: )?(?:{WORD} ){{0,4}}{VENUE_WORD}",
    r"(?:[.?,][\x22”]? | \( ?)(?:to appear|in press|forthcoming|accepted (?:for|in|at|by)|submitted to)\b",
    r" (?:in (?:: )?proceedings of|(?:in )?proc ?\.) ",
    # A journal's name, perhaps abbreviated, and then its numbers.
    rf"(?:[.?]|[.,][\x22”]) (?:\w{{1,7}}\. ){{0,4}}(?:{WORD} ){{0,6}}(?:{WORD}[.,]? ?,? )?"
    rf"(?:{YEAR}[^;]{{0,8}}; ?)?{NUMBERING}",
    r"(?:, | \( ?)pp ?\.? ?\d",
]
SOURCE = f"(?i)(?:{'|'.join(SOURCES)}).*"
# What tells a work from its neighbours stays in the title, though it comes next to the venue.
TELLING = r"(?i)^\W*(?:(?:part|pt\.?) \w+|[ivx]+|errat\w+|corrigend\w+|correction|retraction|addendum|reply|comment)\b"
SHORTEST_TITLE = 11  # characters


def split_citations(db: Tables, table: str) -> None:
    """Changes a scratch table of works, and keeps the whole text in its column `citation`.

    A record with pages or an identifier is from a catalogue, and is left alone.
    """
    punctuated = rf"""select rowid as n, title from {table}
        where coalesce(doi, pmid, pages) is null and regexp_matches(title, '[.,?(].')"""
    if not db.make("m_citations", punctuated):
        return
    year = _found(f"byline || regexp_replace(place, '{PAGES}', '', 'g')", rf"\b({YEAR})")
    volume = _found("place", r"(?:vol(?:ume|\.)? ?|\b)(\d+) ?(?:\( ?\d\d? ?\)|: ?\d|, no\b)")
    pages = _found("place", rf"(?:pp ?\.?|pages|[\d)] ?[:,]) ?({PAGES})")
    db.run(rf"""with searched as (
            -- Where the text has capitals, names have them, and so has the title's first word.
            select n, title, title = lower(title) as caseless,
                if(caseless, regexp_extract(title, '(?i){BYLINE}'), regexp_extract(title, '{BYLINE}')) as start
            from m_citations),
        opened as (
            select n, title,
                if(caseless or not regexp_matches(title[length(start) + 1:], '^[a-z]+ '), start, '') as byline
            from searched),
        ended as (
            select n, byline, title[length(byline) + 1:] as rest,
                regexp_replace(regexp_extract(rest[{SHORTEST_TITLE + 1}:], '{SOURCE}'), '{TELLING}', '') as place
            from opened),
        parts as (
            select n, byline, place, rest[:length(rest) - length(place)] as own_title from ended
            where (byline <> '' or place <> '') and length(own_title) >= {SHORTEST_TITLE})
        update {table} set citation = title, title = trim(own_title, ' "“”‘'),
            authors = nullif(concat_ws('|', authors, nullif(regexp_replace(byline, '\d+[a-z]?', '', 'g'), '')), ''),
            venue = nullif(concat_ws(' ', nullif(place, ''), venue), ''),
            year = coalesce(year, {year}), volume = coalesce(volume, {volume}), pages = {pages}
        from parts where {table}.rowid = n""")


def _found(text: str, pattern: str) -> str:
    return f"nullif(regexp_extract({text}, '{pattern}', 1), '')"
