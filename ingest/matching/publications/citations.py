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
VANCOUVER = rf"{NAME} (?-i:[A-Z]{{1,3}})"  # Quaye M
PERSON = f"(?:{GIVEN_FIRST}|{FAMILY_FIRST}|{VANCOUVER})"
DATE = rf"[ .,]*(?:\( ?{YEAR}[a-z]? ?\)[ .,:]*|{YEAR}[a-z]? ?[.,] )"
BYLINE = "|".join(
    [
        rf"(?:(?:{PERSON}{AND})*{PERSON}(?:{ET_AL})?|{NAME}{ET_AL}){DATE}",
        rf"(?:(?:{PERSON}{AND})*{PERSON}|{NAME}){ET_AL} ?[.,:]+ ",
        rf"(?:{PERSON}{AND})+{GIVEN_FIRST} ?[.,] ",
        rf"(?:{VANCOUVER}, )+{VANCOUVER}\. ",
        rf"(?:{FAMILY_FIRST}{AND})*{FAMILY_FIRST}:?",
    ]
)
OPENING = rf"^(?:\[?\d{{1,3}} ?[.\]] )?(?:and )?(?:{BYLINE})"  # perhaps with its number in a list

VENUE_WORD = r"(?:proc|proceedings|conf|conference|symp|symposium|journal|trans|transactions|intl|tech(?:nical|\.)? rep)"
NUMBERING = r"(?:\d+ ?\( ?\d+ ?\)|vol(?:ume|\.)? ?\d|pp ?\.? ?\d|pages \d|\d+ ?[:,] ?\d+ ?[-–]+ ?\d)"
WORD = r"[^\s.,:;()?]+"
ENDING = "|".join(
    [
        rf"(?:[.?] |, | \( ?)(?:in ?: )?(?:{WORD} ){{0,4}}{VENUE_WORD}\b",
        r"(?:[.?,] | \( ?)(?:to appear|in press|forthcoming|accepted (?:for|in|at|by)|submitted to)\b",
        r" (?:in proceedings of|(?:in )?proc ?\.) ",
        rf"[.?] (?:\w{{1,7}}\. ){{0,4}}(?:{WORD} ){{0,6}}(?:{WORD}[.,]? ?,? )?(?:{YEAR}[^;]{{0,8}}; ?)?{NUMBERING}",
        r"(?:, | \( ?)pp ?\.? ?\d",
    ]
)
SHORTEST_TITLE = 12  # characters


def split_citations(db: Tables, table: str) -> None:
    """Changes a scratch table of works. A record with pages or an identifier is from a catalogue, and is left alone."""
    db.make(
        "m_citations",
        f"""select rowid as n, title from {table}
        where coalesce(doi, pmid, pages) is null and regexp_matches(title, '[.,?(] ?\\S+ \\S|[.,] \\S')""",
    )
    if not db.has("from m_citations"):
        return
    db.run(rf"""with opened as (
            -- Capitals tell a family name from a word, where the text has any.
            select n, title, if(title = lower(title), regexp_extract(title, '(?i){OPENING}'),
                regexp_extract(title, '{OPENING}')) as opening from m_citations),
        ended as (
            select n, opening, title[length(opening) + 1:] as rest,
                regexp_extract(rest[{SHORTEST_TITLE}:], '(?i)(?:{ENDING}).*') as ending from opened),
        parts as (
            select n, opening, ending, rest[:length(rest) - length(ending)] as own_title from ended
            where (opening <> '' or ending <> '') and length(own_title) >= {SHORTEST_TITLE - 1})
        update {table} set citation = title, title = trim(own_title, ' "“”‘'),
            authors = nullif(concat_ws('|', authors, nullif(regexp_replace(opening, '\d+[a-z]?', '', 'g'), '')), ''),
            venue = nullif(concat_ws(' ', nullif(ending, ''), venue), ''),
            year = coalesce(year, nullif(regexp_extract(opening || regexp_replace(ending, '\d+ ?[-–]+ ?\d+', '', 'g'),
                '\b{YEAR}'), '')),
            volume = coalesce(volume, nullif(regexp_extract(ending, '(\d+) ?(?:\( ?\d{{1,2}} ?\)|: ?\d)', 1), '')),
            pages = nullif(regexp_extract(ending, '(?:pp ?\.?|pages|[\d)] ?[:,]) ?(\d+ ?[-–]+ ?\d+)', 1), '')
        from parts where {table}.rowid = n""")
