"""The weighed outcomes for organisations. A pair has either the findings of an own name or those of an affiliation."""

from ingest.matching.model import Field, Level


def _field(name: str, column: str, *levels: tuple[str, str, float]) -> Field:
    """A field whose outcomes are the values of one column."""
    return Field(name, [Level(says, f"{column} = '{value}'", default) for value, says, default in levels])


def _neighbour(name: str, column: str) -> Field:
    return _field(
        name,
        column,
        ("legal form", "a legal form", 2),
        ("place", "a place", -0.5),
        ("and", "words joined on by 'and' or 'at'", -0.5),
        ("department", "the name of a department", -0.5),
        ("name", "another known name", -0.5),
        ("of a place", "a place, joined on by 'of'", -2),
        ("of", "words joined on by 'of'", -2),
        ("hospital", "a hospital or medical centre", -2),
        ("unit", "a word such as School or Department", 0),
        ("body", "a word such as Institute or Society", -2),
        ("common", "a common word", -1.5),
        ("rare", "another word", -2),
    )


ALONE = "before in ('nothing', 'place') and after in ('nothing', 'place', 'legal form')"
INEXACT = "wording not in ('entire', 'phrase', 'across punctuation', 'acronym', 'short acronym', 'school')"

OWN_NAME_FIELDS = (
    Field("ROR id", [Level("differs", "ror_differs", -24)]),
    _field(
        "name",
        "own_name",
        ("same", "same name", 12),
        ("alias", "same as another of its names", 8),
        ("abbreviated", "same but for abbreviations or language", 7),
        ("inverted", "same words in another order", 5),
        ("legal form", "same but for legal form or country", 4.5),
        ("acronym", "its acronym", 4),
        ("unit word", "same but for a word such as Department", 0),
        ("misspelt", "nearly the same", -0.3),
        ("reordered", "a university with the same words in another order", -0.5),
        ("short form", "may be a short form of it", 0.5),
        ("initials", "has its initials", 0),
    ),
    Field("other name", [Level("counts as much as its main name", "as_its_name", 4)]),
    _field(
        "parent",
        "parent",
        ("same", "same parent", 6),
        ("above", "lies further below the same parent", 0),
        ("differs", "differs", -15),
        ("itself", "is the parent itself", -24),
        ("named", "named too", 12),
    ),
)

FIELDS = (
    *OWN_NAME_FIELDS,
    Field(
        "its parent",
        [
            Level(
                "not named",
                "parent = 'absent' and wording <> 'entire' and nature not in ('university', 'hospital')",
                -12,
            )
        ],
    ),
    _field(
        "name in the text",
        "wording",
        ("entire", "is the whole text", 7),
        ("phrase", "word for word", 4),
        ("across punctuation", "across punctuation", 3),
        ("reordered", "in another order", 1),
        ("place apart", "with its place elsewhere", 1),
        ("parts apart", "in separate parts", 0),
        ("words inserted", "with other words inserted", -2),
        ("scattered", "scattered", -4),
        ("school", "one of its schools is named", 0),
        ("place missing", "lacks its place", 0),
        ("body missing", "lacks a word such as University or Institute", -3),
        ("end missing", "lacks its end", -2),
        ("start missing", "lacks its start", -2),
        ("middle missing", "lacks a word in the middle", -2),
        ("reordered part", "partly, and in another order", -4),
        ("scattered part", "partly, and scattered", -6),
        ("acronym", "its acronym", 0),
        ("short acronym", "its short acronym", -2),
    ),
    Field(
        "words not in the text",
        [
            Level("slight", "lacking > 0 and lacking < 0.2", 1),
            Level("weighty", "lacking > 0.45", -2),
        ],
    ),
    Field(
        "part of the text",
        [
            Level("holds nothing but an inexact form of the name", f"{ALONE} and {INEXACT}", 1),
            Level(
                "holds nothing but this university's name",
                f"{ALONE} and nature = 'university' and spelling in ('same', 'abbreviated')",
                2,
            ),
            Level("holds nothing but the name", ALONE, 0.5),
            Level("has no punctuation to end the name", f"unpunctuated and not {INEXACT}", 1),
            Level("holds an inexact form and more", INEXACT, -1),
        ],
    ),
    _field(
        "spelling",
        "spelling",
        ("abbreviated", "abbreviated", 0),
        ("cut short", "cut short", -1),
        ("translated", "translated or inflected", -1),
        ("misspelt", "misspelt", -2),
    ),
    Field(
        "rarest word",
        [
            Level("common", "rarest < 6", -1),
            Level("middling", "rarest < 8"),
            Level("rare", "rarest < 10.5"),
            Level("all but unique", "rarest >= 10.5"),
        ],
    ),
    Field(
        "namesakes",
        [
            Level("many, and no city to tell them apart", "namesakes > 3 and city is distinct from 'agrees'", -1),
            Level("some", "namesakes > 1"),
        ],
    ),
    Field(
        "other organisations with these words",
        [
            Level("none", f"bearers = 1 and {INEXACT}", 1),
            Level("many", f"bearers > 10 and {INEXACT}", -1),
        ],
    ),
    Field(
        "organisations named after it",
        [
            Level("many, so its acronym is well known", "nature = 'acronym' and renown > 8", 2),
            Level("some, so its acronym may be well known", "nature = 'acronym' and renown > 2", 1),
            Level("some", "renown > 2"),
        ],
    ),
    Field("acronym", [Level("is in the text too", "acronym_too", 2)]),
    Field(
        "which name",
        [
            Level("an alias that is another's own name", "kind = 'another''s name'", -2),
            Level("an alias whose words many names have", "kind = 'alias' and bearers > 7", -2),
            Level("an alias", "kind = 'alias'", -1),
        ],
    ),
    Field(
        "its school",
        [
            Level("is named beside another university", "wording = 'school' and others = 'university'", -2),
            Level("is a known one", "wording = 'school' and rival = 'longer'", 1),
        ],
    ),
    Field("rest of the text", [Level("little but an address", "little_else", 0.5)]),
    Field(
        "rarity of the words",
        [
            Level("very common", "rarity < 8", -2),
            Level("common", "rarity < 11", -1),
            Level("middling", "rarity < 15"),
            Level("rare", "rarity < 22", 1),
            Level("very rare", "rarity >= 22", 2),
        ],
    ),
    _field(
        "kind of name",
        "nature",
        ("place", "also a place", -7),
        ("unit", "one that many organisations have a unit of", -5),
        ("university", "a university", 1),
        ("plain", "a university or national centre with a plain name", -1),
        ("hospital", "a hospital", 0),
        ("national", "a national body with a plain name", -1),
        ("school", "a university's school", 0),
        ("laboratory", "a laboratory", -1),
        ("academy", "an academy", 0),
        ("college", "a college", 0),
        ("center", "a centre", -1),
        ("institute", "an institute", 0),
        ("body", "a society, agency or the like", 0),
        ("word", "a single word", -2),
        ("words", "other words", -1),
    ),
    _neighbour("just before the name", "before"),
    _neighbour("just after the name", "after"),
    Field(
        "city",
        [
            Level("agrees, and tells whose acronym it is", "city = 'agrees' and nature = 'acronym'", 2),
            Level("agrees, and tells whose plain name it is", "city = 'agrees' and rarest < 6", 2),
            Level("agrees, and tells it from its namesakes", "city = 'agrees' and namesakes > 1", 3),
            Level("agrees", "city = 'agrees'", 2),
            Level("differs", "city = 'differs'", -2),
        ],
    ),
    _field(
        "country",
        "country",
        ("agrees", "agrees", 2),
        ("differs", "differs", -5),
        ("implied", "that of a city in the text", 1),
        ("other implied", "not that of any city in the text", -2),
    ),
    _field(
        "another known name",
        "rival",
        ("university", "is the university that this school is in", -4),
        ("hosted", "is a part of this one", 0),
        ("shorter", "fits fewer of these words, more closely", -1),
        ("closer", "fits the same words better", -1),
        ("longer", "includes these words", -3),
        ("overlapping", "overlaps these words", -3),
        ("looser", "loosely fits more words", -1),
    ),
    Field(
        "company",
        [
            Level("its record for the country named", "company and country in ('agrees', 'implied')"),
            Level("its record for one country", "company"),
        ],
    ),
    Field(
        "elsewhere in the text",
        [
            Level(
                "a university or institute that this laboratory may be in",
                "others is not null and nature = 'laboratory'",
                -2,
            ),
            Level(
                "a university or hospital that this school may be in",
                "others is not null and nature in ('school', 'unit')",
                -2,
            ),
            Level(
                "another organisation beside this university or hospital",
                "others is not null and nature in ('university', 'hospital', 'academy')",
                -0.5,
            ),
            Level("a university, of which this may be a part", "others = 'university'", -2),
            Level("another organisation", "others is not null", -1),
        ],
    ),
)
