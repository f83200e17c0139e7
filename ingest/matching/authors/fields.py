"""The evidence on whether a mention is a person, as conditions on the columns of a pair."""

from ingest.matching.model import Field, Level


def _scale(measure: str, *steps: tuple[str, float, float], only: str = "true") -> list[Level]:
    """Levels from (words, least value, default weight), highest first."""
    return [Level(says, f"{only} and {measure} >= {least}", default) for says, least, default in steps]


FULL = "given_is <> 'initial'"
INITIAL = "given_is = 'initial'"

FIELDS = [
    Field(
        "family name",
        [
            Level("same", "family_is = 'same'", 0),
            Level("same but for an umlaut", "family_is = 'respelled'", -0.5),
            Level("one part agrees", "family_is = 'part'", -3),
            Level("differs", "family_is <> 'missing'", -5),
        ],
    ),
    Field(
        "given name",
        [
            Level("same", "given_is = 'same'", 2),
            Level("swapped with the family name", "given_is = 'swapped'", -1),
            Level("initial agrees", INITIAL, 0),
            Level("a familiar form", "given_is = 'nickname'", -1),
            Level("is the other's middle name", "given_is = 'middle'", -2),
            Level("a shortened form", "given_is = 'shortened'", -3),
            Level("similar spelling", "given_is = 'similar'", -4),
            Level("missing", "given_is = 'missing'", -2),
            Level("differs", "true", -8),
        ],
    ),
    Field(
        "middle name",
        [
            Level("agrees", "middle_is = 'same'", 2),
            Level("differs", "middle_is = 'differs'", -5),
            Level("only one has it", f"middle_is = 'missing' and not home and {FULL}", -1),
            Level("only one has its initial", "middle_is = 'missing' and not home", -1),
        ],
    ),
    Field(
        "namesakes",
        _scale(
            "namesakes",
            ("4 or more known people fit the name", 4, -3),
            ("3 known people fit the name", 3, -2),
            ("2 known people fit the name", 2, -1),
            ("one known person fits the name", 1, 0),
        ),
    ),
    Field(
        "name",
        _scale(
            "chance",
            ("extremely common", 3, -4),
            ("very common", 0.5, -3),
            ("common", 0.1, -2),
            ("fairly common", 0.02, -1),
            ("uncommon", 0.004, 0),
            ("rare", 0.0008, 1),
            ("very rare", 0.0001, 2),
            ("extremely rare", 0.00001, 3),
            ("found nowhere else", 0, 4),
        ),
    ),
    Field(
        "co-authors",
        [
            *_scale(
                "coauthor_bits",
                ("many shared", 28, 10),
                ("several shared, or a regular one", 18, 7),
                ("one with a rare name shared", 12, 5),
            ),
            *_scale("coauthor_bits", ("one shared", 7, 5), ("a common name shared", 0.1, 3), only="same_full_coauthor"),
            *_scale(
                "coauthor_bits",
                ("a rare family name and initial shared", 7, 3),
                ("a family name and initial shared", 3.5, 1.5),
                ("a common family name and initial shared", 0.1, 0.5),
            ),
            Level(
                "none shared with their one or two papers", "has_coauthors and papers in (1, 2) and namesakes = 1", -0.5
            ),
            *_scale(
                "papers",
                ("none shared with their many papers", 8, -2),
                ("none shared with their several papers", 3, -1),
                ("none shared", 1, -0.5),
                only="has_coauthors",
            ),
        ],
    ),
    Field(
        "title",
        _scale(
            "topic_bits",
            ("close to their topics", 10, 4),
            ("within their topics", 6, 3),
            ("near their topics", 3, 2),
            ("touches their topics", 0, 1),
            ("outside their topics", -3, -0.5),
            ("well outside their topics", -7, -1),
            ("far outside their topics", -1e9, -2),
        ),
    ),
    Field(
        "venue",
        [
            *_scale(
                "venue_bits",
                ("a small one that they often use", 7, 4),
                ("a small one that they have used", 5, 3),
                ("one that they have used", 2.5, 2),
                ("a large one that they have used", 0.01, 1),
            ),
            *_scale("venue_word_bits", ("named like theirs", 8, 1), ("named a little like theirs", 3, 0.5)),
            Level("not among their many", "has_venue and papers >= 8", -1),
            Level("not among theirs", "has_venue and papers > 0", -0.3),
        ],
    ),
    Field(
        "affiliation on papers",
        _scale(
            "place_bits",
            ("same as on their papers", 3.2, 6),
            ("very like theirs", 2, 4),
            ("like theirs", 1.2, 2),
            ("a little like theirs", 0.5, 0.5),
            ("hardly like theirs", 0, -0.5),
            ("unlike theirs", -1e9, -1.5),
            only="not home",
        ),
    ),
    Field(
        "affiliation",
        [
            Level("their unit, at this institution", "home and (located = 'home' or home_email) and same_unit", 7),
            Level("another unit of this institution", "home and located = 'home' and names_unit and has_unit", -1),
            Level("this institution", "home and (located = 'home' or home_email)", 3),
            Level("their unit's name", "home and located = 'unit' and same_unit", 3),
            Level("another institution", "home and located = 'elsewhere'", -7),
            Level("not recognised", "home and located is not null", -2),
            Level("none given", "home", 0),
        ],
    ),
    Field(
        "e-mail",
        [
            Level("same", "same_email", 14),
            Level("another address at the same domain", "same_domain and not home_email", 1.5),
            Level("another address", "has_email and with_email", -1),
        ],
    ),
    Field(
        "ORCID iD",
        [
            Level("same ORCID iD", "same_orcid", 16),
            Level("differs", "not same_orcid", -10),
            Level("the source guesses that it is theirs", "same_guessed_orcid", 5),
        ],
    ),
    Field(
        "year",
        _scale(
            "years_apart",
            ("over 12 years from their papers", 13, -2),
            ("6 to 12 years from their papers", 6, -1),
            ("3 to 5 years from their papers", 3, -0.5),
            ("within 2 years of their papers", 0, 0),
        ),
    ),
    Field(
        "other papers under this name",
        [
            Level("none unlinked", "not home and papers > 0 and unlinked = 0", 1),
            Level("one or two unlinked", "not home and papers > 0 and unlinked <= 2 and namesakes = 1", 1),
            *_scale(
                "unlinked / papers",
                ("far more unlinked than theirs", 6, -2),
                ("many more unlinked than theirs", 3, -1.5),
                ("more unlinked than theirs", 1.1, -1),
                ("nearly as many unlinked as theirs", 0.4, 0),
                ("few unlinked", 0, 0.5),
                only="not home and papers > 0",
            ),
        ],
    ),
]

PERSONAL = "(same_email or same_orcid or coauthor_bits >= 7)"
PROFILE_FITS = "(coauthor_bits > 0 or topic_bits > 0 or venue_bits > 0 or venue_word_bits > 0 or place_bits > 0.5)"
AT_HOME = "(home and (located = 'home' or home_email))"

# Pairs that are at most a question, whatever they weigh. The limits on `chance` allow for what no labelled set shows:
# a harvest holds far more strangers, and an institution far more authors, than its directory has people.
DOUBT = f"""case
    when not same_orcid or given_is = 'differs' or (same_orcid and family_is in ('similar', 'differs')) then true
    when (home or given_is = 'initial') and probability < 0.8 then true
    when {PERSONAL} then false
    when home and located in ('elsewhere', 'unclear') and not home_email then true
    when same_unit or topic_bits > 3 or (venue_bits > 2.5 and topic_bits > 0) then false
    when {AT_HOME} then chance > 0.01
    when home then chance > 0.001 or given_is not in ('same', 'swapped')
    else given_is not in ('same', 'swapped') and {PROFILE_FITS} is not true end"""
