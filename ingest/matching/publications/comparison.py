"""What is compared in two records of a work, `a` and `b`.

`a_only` and `b_only` count the title words that the other lacks. `names` and `venues` are shares of words in common.
"""

import re
from dataclasses import replace

from ingest.matching.linkage import for_splink
from ingest.matching.model import Field, Level
from ingest.matching.publications.pairs import MEASURES

SHORTER = "least(a.word_count, b.word_count)"
SAME_TITLE = "(a.letters = b.letters or a.whole_letters = b.letters or a.letters = b.whole_letters)"
NEAR_TITLE = "a_only + b_only = 0"
CUT_SHORT = f"(starts_with(a.letters, b.letters) or starts_with(b.letters, a.letters)) and {SHORTER} > 3"
HELD_WHOLE = f"(contains(a.letters, b.letters) or contains(b.letters, a.letters)) and {SHORTER} > 3"
SHORT_WITHIN = f"least(a_only, b_only) = 0 and a_only + b_only >= {SHORTER} and {SHORTER} < 4"
OTHER_TITLE = "least(a_only, b_only) > 0 and a_only + b_only > 0.3 * (a.word_count + b.word_count)"
VERSIONS = "a.doi <> b.doi and a.stem = b.stem"
# A talk's slides and its paper may be deposited under one title, and so may the volumes of a book.
LIKE_VERSIONS = f"""a.doi <> b.doi and a.series = b.series and {SAME_TITLE}
    and not (a.generic or b.generic or a.names_no_deposit)
    and (a.special_type <> b.special_type or a.volume <> b.volume or a.first_page <> b.first_page) is not true"""
# Zenodo numbers the DOI of all versions and that of the first in a row.
ONE_DEPOSITOR = "coalesce(names >= 0.6, abs(a.zenodo_number - b.zenodo_number) = 1)"
OTHER_PMID = f"a.pmid <> b.pmid and ({VERSIONS}) is not true"
OTHER_PART = "not list_has_all(a.numbers, b.numbers) and not list_has_all(b.numbers, a.numbers)"
SAME_PAGES = "a.first_page = b.first_page and a.first_page > 1"
SAME_RANGE = f"{SAME_PAGES} and a.last_page = b.last_page and a.several_pages"
SAME_ISSUE = "a.volume = b.volume and a.issue = b.issue"
SAME_PLACE = f"{SAME_RANGE} and a.volume = b.volume and venues >= 0.75 and names >= 0.8"
ONE_CONFERENCE = "venues >= 0.75 and 'conference' in (a.form, b.form) and not (a.called_journal or b.called_journal)"
OTHER_FORM = f"a.form <> b.form and venues_both_ways < 0.6 and ({SAME_PAGES} or a.volume = b.volume) is not true"
CUT_VENUE = "venues < 0.4 and (a.venue_is_cut or b.venue_is_cut) and (a.form <> b.form) is not true"
UNCONFIRMED = f"(a.stem = b.stem or a.pmid = b.pmid or {SAME_PAGES}) is not true"
LISTED_TWICE = f"a.in_clean_source and a.source = b.source and {UNCONFIRMED}"
# One team's papers may differ in a word ("in mice", "in rats").
SIBLINGS = f"least(a_only, b_only) > 0 and {UNCONFIRMED}"
OTHER_NOTICE = f"a.notice <> b.notice and ({SAME_PAGES} and a.volume = b.volume and names >= 0.6) is not true"
CHAPTERS = """least(a_only, b_only) > 0 and (a.first_page = b.first_page and names > 0) is not true
    and (a.first_page <> b.first_page or names = 0 or a.titles_of_doi > 2)"""
NEAR_PAGES = """abs(a.first_page::double - b.first_page) < 2 and a.several_pages
    or a.first_page = b.first_page or a.last_page = b.last_page"""
# Two initials often agree by chance, so they count only beside a title that seldom does.
SWAPPED_NAMES = f"names = 0 and a.monograms <> '' and a.monograms = b.monograms and {SHORTER} > 3"
ARTICLE_NUMBER = "(least(a.first_page, b.first_page) = 1 or greatest(a.first_page, b.first_page) > 20000)"

_FIELDS = (
    Field(
        "DOI",
        [
            Level("versions of one DOI", VERSIONS, 40),  # a new version may have another title, year and byline
            Level("versions in one repository", f"{LIKE_VERSIONS} and {ONE_DEPOSITOR}", 14),
            Level("in one repository, with no authors to compare", f"{LIKE_VERSIONS} and names is null", -7),
            Level("differs", "a.doi <> b.doi", -12),
            Level("shared by different items, as by a book's chapters", f"a.doi = b.doi and {CHAPTERS}", -4),
            Level("same DOI", "a.doi = b.doi", 14),
        ],
    ),
    Field("PMID", [Level("differs", OTHER_PMID, -14), Level("same PMID", "a.pmid = b.pmid", 24)]),
    Field(
        "title",
        [
            Level("agrees, but is a common one", f"{NEAR_TITLE} and (a.generic or b.generic)", -4),
            Level("agrees, but is short", f"{NEAR_TITLE} and {SHORTER} < 4", 1),
            Level("agrees", SAME_TITLE, 4),
            Level("agrees but for spelling", NEAR_TITLE, 3),
            Level(
                "one is a common title within the other", "least(a_only, b_only) = 0 and (a.generic or b.generic)", -6
            ),
            Level("one is a short title within the other", SHORT_WITHIN, -2),
            Level("one has a word or two more", "least(a_only, b_only) = 0 and a_only + b_only <= 2", 0),
            Level("one is the other cut short", CUT_SHORT, 0),
            Level("one holds the other whole", HELD_WHOLE, -1),
            Level("one has several words more", "least(a_only, b_only) = 0", -1),
            Level("differs at the very same pages, as a translation does", f"{OTHER_TITLE} and {SAME_PLACE}", -4),
            Level("differs", OTHER_TITLE, -12),
            Level("a word differs", "a_only + b_only = 2", -2),
            Level("some words differ", "a_only + b_only > 2", -5),
        ],
    ),
    Field("source", [Level("one that seldom repeats a work lists both", LISTED_TWICE, -12)]),
    Field("difference in the title", [Level("may mark a companion paper", SIBLINGS, -3)]),
    Field(
        "number in the title",
        [
            Level("differs", OTHER_PART, -8),
            Level("only one is a numbered part", f"a.has_part <> b.has_part and {UNCONFIRMED}", -6),
        ],
    ),
    Field("notice", [Level("only one is an erratum, comment or reply", OTHER_NOTICE, -14)]),
    Field(
        "authors",
        [
            Level("agree", "names >= 0.6", 2),
            Level("some agree", "names > 0", -1),
            Level("differ, though the pages agree", f"names = 0 and {SAME_PAGES}", -3),
            Level("agree in their initials, as when given and family names are swapped", SWAPPED_NAMES, -2),
            Level("differ", "names = 0", -9),
        ],
    ),
    Field(
        "year",
        [
            Level("agrees", "a.year = b.year", 1),
            Level("differs, though the pages agree", f"a.year <> b.year and {SAME_PAGES}", -2),
            Level("one apart, in the same issue", f"abs(a.year - b.year) = 1 and {SAME_ISSUE}", -2),
            Level("one apart, at one conference", f"abs(a.year - b.year) = 1 and {ONE_CONFERENCE}", -3),
            Level("one apart", "abs(a.year - b.year) = 1", -4),
            Level("differs", "a.year <> b.year", -7),
        ],
    ),
    Field(
        "venue",
        [
            Level(
                "only one is called a journal",
                "venues >= 0.4 and venues_both_ways < 1 and a.called_journal <> b.called_journal",
                -2,
            ),
            Level("agrees", "venues >= 0.75", 1),
            Level("partly agrees", "venues >= 0.4", -1),
            Level("differs, but one is cut off", CUT_VENUE, -1),
            Level("differs", "venues < 0.4", -3),
        ],
    ),
    Field(
        "form",
        [
            Level("only one is a preprint", "a.preprint <> b.preprint", -8),
            Level("conference, journal or report versions", OTHER_FORM, -6),
        ],
    ),
    Field(
        "volume",
        [
            Level("agrees", "a.volume = b.volume", 1),
            Level("differs, though the pages agree", f"a.volume <> b.volume and {SAME_PAGES}", -2),
            Level("differs", "a.volume <> b.volume", -7),
        ],
    ),
    Field(
        "issue",
        [
            Level("agrees", "a.issue = b.issue", 0.5),
            Level("differs, though the pages agree", f"a.issue <> b.issue and {SAME_PAGES}", -1),
            Level("differs", "a.issue <> b.issue", -7),
        ],
    ),
    Field(
        "pages",
        [
            Level("agree from first to last", SAME_RANGE, 5),
            Level("start alike", SAME_PAGES, 3),
            Level("partly agree", NEAR_PAGES, 1),
            Level("are numbered differently", f"a.first_page <> b.first_page and {ARTICLE_NUMBER}", -1),
            Level("differ", "a.first_page <> b.first_page", -6),
        ],
    ),
)


def _with_measures(condition: str) -> str:
    measure = rf"\b({'|'.join(MEASURES)})\b"
    return for_splink(re.sub(measure, r"list_extract(a.\1, list_position(a.partners, b.unique_id))", condition))


NEEDS = {"DOI": "doi", "PMID": "pmid", "volume": "volume", "issue": "issue", "pages": "first_page", "year": "year"}
FIELD = {
    field.name: replace(
        field,
        levels=[level._replace(when=_with_measures(level.when)) for level in field.levels],
        needs=[f"{NEEDS[field.name]}_{side}" for side in "lr"] if field.name in NEEDS else (),
    )
    for field in _FIELDS
}
FIELDS = list(FIELD.values())

# Unless the rest outweighs it, any of these keeps two records in separate clusters.
APART = " or ".join(
    [
        FIELD["DOI"].among("versions in one repository", "in one repository, with no authors to compare", "differs"),
        FIELD["PMID"].among("differs"),
        FIELD["notice"].among("only one is an erratum, comment or reply"),
        FIELD["number in the title"].among("differs"),
        FIELD["source"].among("one that seldom repeats a work lists both"),
    ]
)
