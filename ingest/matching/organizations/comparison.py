"""The weighed outcomes for organisations. A pair has either the findings of an own name or those of an affiliation."""

from ingest.matching.model import Field, Level


def _field(name: str, column: str, *levels: tuple[str, str, float]) -> Field:
    """A field whose outcomes are the values of one column."""
    return Field(name, [Level(says, f"{column} = '{value}'", default) for value, says, default in levels])


def _neighbour(name: str, column: str) -> Field:
    return _field(
        name,
        column,
        ("place", "a place or number", -0.5),
        ("of", "joined on by 'of' or the like", -2),
        ("body", "a word such as Hospital or Institute", -3),
        ("common", "a common word", -1.5),
        ("rare", "another word", -2),
    )


FIELDS = (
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
        ("unit word", "same but for a word such as Department", 1),
        ("misspelt", "nearly the same", 1),
        ("reordered", "a university with the same words in another order", -0.5),
    ),
    _field(
        "parent",
        "parent",
        ("same", "same parent", 6),
        ("above", "lies further below the same parent", 0),
        ("differs", "differs", -15),
        ("itself", "is the parent itself", -24),
        ("named", "named too", 12),
    ),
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
        ("parts apart", "in separate parts", 0),
        ("words inserted", "with other words inserted", -2),
        ("scattered", "scattered", -4),
        ("common word missing", "lacks a common word", -2),
        ("word missing", "lacks a word", -3),
        ("scattered part", "partly, and scattered", -6),
        ("acronym", "its acronym", 0),
        ("short acronym", "its short acronym", -2),
    ),
    Field("spelling", [Level("abbreviated, translated or inexact", "not spelled_alike", -1)]),
    Field("which name", [Level("an alias", "kind = 'alias'", -1)]),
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
        ("hospital", "a hospital", 0),
        ("body", "an institute or the like", 0),
        ("word", "a single word", -2),
        ("words", "other words", -1),
    ),
    _neighbour("just before the name", "before"),
    _neighbour("just after the name", "after"),
    _field("city", "city", ("agrees", "agrees", 2), ("differs", "differs", -2)),
    _field("country", "country", ("agrees", "agrees", 2), ("differs", "differs", -5)),
    _field(
        "another known name",
        "rival",
        ("closer", "fits the same words better", -1),
        ("longer", "includes these words", -3),
        ("overlapping", "overlaps these words", -3),
        ("looser", "loosely fits more words", -1),
    ),
    Field("company", [Level("a company's record for one country", "company")]),
    Field(
        "elsewhere in the text",
        [
            Level(
                "a university, of which this may be a part",
                "others = 'university' and nature not in ('university', 'hospital')",
                -2,
            ),
            Level("another organisation", "others is not null", -1),
        ],
    ),
)
