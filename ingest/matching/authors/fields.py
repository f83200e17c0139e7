"""The evidence on whether a mention (`_l`) is a person (`_r`), as Splink's comparisons of the prepared tables."""

from ingest.matching.authors.prepared import SMOOTHING
from ingest.matching.model import Field, Level, Rarity
from ingest.matching.names import FAMILY_IS, GIVEN_IS, MIDDLE_IS


def _scale(measure: str, *steps: tuple[str, float, float], only: str = "") -> list[Level]:
    """Levels from (words, least value, default weight), highest first."""
    return [Level(says, f"{only and only + ' and '}{measure} >= {least}", default) for says, least, default in steps]


def _bits(clues: str, of: str = "") -> str:
    """The summed weights of the clues that the mention, or its group, shares with the person."""
    places = f"list_transform({of}{clues}_l, lambda x: coalesce(list_position({clues}_r, x), 0))"
    weights = f"list_select({clues}_bits_r, {places})"
    return f"case when list_has_any({of}{clues}_l, {clues}_r) then list_sum({weights}) / 100 else 0 end"


def _shares(clues: str, of: str = "") -> str:
    return f"coalesce(list_has_any({of}{clues}_l, {clues}_r), false)"


def _unseen(papers: str) -> str:
    """What a word weighs that is on none of a person's papers."""
    return f"log2({SMOOTHING} / ({papers} + {SMOOTHING}))"


BY_INITIAL = "not (is_full_l and is_full_r)"
AT_HOME = "(located_l = 'home' or home_email_l)"
IN_FULL = Rarity("long_name", 2**-20, 0.42)

FAMILY_NAME = Field(
    "family name",
    [
        Level("same", FAMILY_IS["same"], 0),
        Level("same but for an umlaut", FAMILY_IS["respelled"], -0.5),
        Level("one part agrees", FAMILY_IS["part"], -3),
        Level("differs", "family_l <> family_r", -5),
    ],
)
GIVEN_NAME = Field(
    "given name",
    [
        Level("same", GIVEN_IS["same"], 2, IN_FULL),
        Level("swapped with the family name", GIVEN_IS["swapped"], -1),
        Level("initial agrees", GIVEN_IS["initial"], 0, Rarity("short_name", 2**-16, 0.42)),
        Level("a familiar form", GIVEN_IS["nickname"], -1),
        Level("is the other's middle name", GIVEN_IS["middle"], -2),
        Level("a shortened form", GIVEN_IS["shortened"], -3),
        Level("similar spelling", GIVEN_IS["similar"], -4),
        Level("missing", GIVEN_IS["missing"], -2),
        Level("differs", "first_l <> first_r", -8),
    ],
    shown_as="name",
)
SAME_CALLED = """list_bool_or(flatten(list_transform(called_l,
    lambda x: list_transform(called_r, lambda y: starts_with(x, y) or starts_with(y, x)))))"""
CALLED = Field(
    "given name in an address or on another paper",
    [Level("agrees", f"{BY_INITIAL} and {SAME_CALLED}", 4), Level("differs", BY_INITIAL, -6)],
    needs=("called_l", "called_r"),
)
HYPHENATED = "is_full_l and is_full_r and middle_l is null and given_l = given_r and len(initials_l) > 1"
MIDDLE_NAME = Field(
    "middle name",
    [
        Level("is the second half of the given name", HYPHENATED, 0),
        Level("agrees", MIDDLE_IS["same"], 2),
        Level("differs", MIDDLE_IS["differs"], -5),
        Level("only one has it", f"{MIDDLE_IS['none']} is not true and not home_r and is_full_l and is_full_r", -1),
        Level("only one has its initial", f"{MIDDLE_IS['none']} is not true and not home_r", -1),
    ],
)
NAMESAKES = Field(
    "namesakes",
    _scale(
        "namesakes_l",
        ("10 or more known people fit the name", 10, -4),
        ("4 or more known people fit the name", 4, -3),
        ("3 known people fit the name", 3, -2),
        ("2 known people fit the name", 2, -1),
        ("one known person fits the name", 1, 0),
    ),
)
# In a long list, some names are shared by chance.
COAUTHOR_BITS = f"{_bits('coauthors')} - log2(greatest(team_size_l / 6, 1))"
COAUTHORS = Field(
    "co-authors",
    [
        *_scale(
            COAUTHOR_BITS,
            ("many shared", 28, 10),
            ("several shared, or a regular one", 18, 7),
            ("one with a rare name shared", 12, 5),
            ("one shared", 7, 4),
            ("a family name and initial shared", 3.5, 1.5),
            ("a common family name and initial shared", 1, 0.5),
        ),
        *_scale(
            "team_size_l * team_size_r",
            ("none shared with their very many", 150, -2.5),
            ("none shared with their many", 40, -2),
            ("none shared with their several", 12, -1),
            ("none shared", 1, -0.5),
        ),
    ],
    needs=("team_size_l", "team_size_r"),
)
TITLE = Field(
    "title",
    _scale(
        f"{_bits('words')} + word_count_l * {_unseen('papers_r')}",
        ("close to their topics", 10, 4),
        ("within their topics", 6, 3),
        ("near their topics", 3, 2),
        ("touches their topics", 0, 1),
        ("outside their topics", -3, -0.5),
        ("well outside their topics", -7, -1),
        ("far outside their topics", -1e9, -2),
    ),
    needs=("word_count_l", "papers_r"),
)
VENUE = Field(
    "venue",
    [
        *_scale(
            _bits("venues"),
            ("a small one that they often use", 7, 4),
            ("a small one that they have used", 5, 3),
            ("one that they have used", 2.5, 2),
            ("a large one that they have used", 0.01, 1),
        ),
        *_scale(_bits("venue_words"), ("named like theirs", 8, 1), ("named a little like theirs", 3, 0.5)),
        Level("not among their many", "venue_word_count_l > 0 and papers_r >= 8", -1),
        Level("not among theirs", "venue_word_count_l > 0", -0.3),
    ],
    needs=("papers_r",),
)
PLACE_BITS = f"{_bits('place_words')} / place_word_count_l + {_unseen('placed_r')}"
WITH_DEPARTMENTS = "department_word_count_l > 0 and has_department_r"
INSTITUTION = Field(
    "institution on their papers",
    [
        Level("same, and a like department", f"{_shares('institutions')} and {_shares('department_words')}", 5),
        Level("same, but another department", f"{_shares('institutions')} and {WITH_DEPARTMENTS}", 2),
        Level("same, but many here name it", f"{_shares('institutions')} and {_bits('institutions')} < 4", 3),
        Level("same", _shares("institutions"), 4),
        *_scale(
            PLACE_BITS,
            ("named much alike", 2.5, 3),
            ("named alike, or in the same town", 1.2, 1.5),
            ("a little alike", 0.3, 0),
            ("another", -1e9, -1.5),
        ),
    ],
    needs=("place_word_count_l", "placed_r"),
)
AFFILIATION = Field(
    "affiliation",
    [
        Level("their unit, at this institution", f"home_r and {AT_HOME} and {_shares('units')}", 7),
        Level("another unit of this institution", "home_r and located_l = 'home' and names_unit_l and has_unit_r", -1),
        Level("this institution", f"home_r and {AT_HOME}", 3),
        Level("their unit's name", f"home_r and located_l = 'unit' and {_shares('units')}", 3),
        Level("another institution", "home_r and located_l = 'elsewhere'", -7),
        Level("not recognised", "home_r and located_l is not null", -2),
        Level("none given", "home_r", 0),
    ],
)
EMAIL = Field(
    "e-mail",
    [
        Level("same", _shares("emails"), 14),
        Level("another address at the same domain", f"{_shares('domains')} and not home_email_l", 1.5),
        Level("another address", "has_email_l", -1),
    ],
    needs=("has_email_l", "has_email_r"),
)
ORCID = Field(
    "ORCID iD",
    [
        Level("same ORCID iD", "list_contains(orcids_r, orcid_l)", 16),
        Level("differs", "orcid_l is not null", -10),
        Level("the source guesses that it is theirs", "list_contains(orcids_r, guessed_orcid_l)", 5),
    ],
    needs=("orcids_r",),
)
YEAR = Field(
    "year",
    _scale(
        "greatest(first_year_r - year_l, year_l - last_year_r, 0)",
        ("over 12 years from their papers", 13, -2),
        ("6 to 12 years from their papers", 6, -1),
        ("3 to 5 years from their papers", 3, -0.5),
        ("within 2 years of their papers", 0, 0),
    ),
    needs=("year_l", "first_year_r"),
)
BEARERS = Field(
    "other papers under this name",
    [
        Level("none unlinked", "not home_r and bearers_l = 0", 1),
        *_scale(
            "bearers_l / papers_r",
            ("far more unlinked than theirs", 12, -2),
            ("many more unlinked than theirs", 4, -1.5),
            ("more unlinked than theirs", 1.5, -1),
            ("nearly as many unlinked as theirs", 0.4, 0),
            ("few unlinked", 0, 0.5),
            only="not home_r",
        ),
    ],
    needs=("papers_r",),
)
# What the mention's group has, where the mention itself is silent.
NO_COAUTHOR = f"not {_shares('coauthors')}"
GROUP = Field(
    "this author's other papers",
    [
        Level("one has their address or iD", f"{_shares('contacts', 'group_')} and not {_shares('emails')}", 8),
        *_scale(
            _bits("coauthors", "group_"),
            ("share many co-authors with theirs", 18, 5),
            ("share a co-author with theirs", 7, 3),
            only=NO_COAUTHOR,
        ),
        Level("one names their unit", f"located_l is null and group_at_home_l and {_shares('units', 'group_')}", 5),
        Level("one names this institution", "home_r and located_l is null and group_at_home_l", 2),
        Level("they name other institutions", "home_r and located_l is null and group_elsewhere_l", -5),
        Level("one names their institution", f"located_l is null and {_shares('institutions', 'group_')}", 2),
        *_scale(
            "group_size_l",
            ("many, and none shares a co-author", 5, -2),
            ("none shares a co-author", 2, -0.5),
            only=f"team_size_r > 0 and {NO_COAUTHOR}",
        ),
    ],
    needs=("group_size_l",),
)
GROUP_TOPICS = Field(
    "topics of this author's other papers",
    _scale(
        f"({_bits('words', 'group_')} + group_word_count_l * {_unseen('papers_r')}) / sqrt(group_size_l)",
        ("close to theirs", 8, 1.5),
        ("near theirs", 2, 0.5),
        ("outside theirs", -4, 0),
        ("far outside theirs", -1e9, -1),
    ),
    needs=("group_word_count_l", "papers_r"),
)
GROUP_VENUES = Field(
    "venues of this author's other papers",
    _scale(
        _bits("venues", "group_"),
        ("several are theirs", 8, 2),
        ("one is theirs", 3, 1),
        only=f"not {_shares('venues')}",
    ),
    needs=("group_venues_l",),
)
FIELDS = [
    *(FAMILY_NAME, GIVEN_NAME, CALLED, MIDDLE_NAME, NAMESAKES, COAUTHORS, TITLE, VENUE, INSTITUTION, AFFILIATION),
    *(EMAIL, ORCID, YEAR, BEARERS, GROUP, GROUP_TOPICS, GROUP_VENUES),
]
