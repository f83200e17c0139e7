"""The evidence on whether a record (`_l`) is a known person (`_r`), as Splink's comparisons of the prepared tables."""

from collections.abc import Sequence

from ingest.matching.job import Job
from ingest.matching.model import Field, Level, Rarity
from ingest.matching.names import FAMILY_IS, GIVEN_IS, MIDDLE_IS

OWN = "other field"


def own_field(n: int, column: str) -> Field:
    """The nth of a site's own columns. They all start from the same weights."""
    ours, theirs = f"own_{n}_l", f"own_{n}_r"
    alike = f"jaro_similarity({ours}, {theirs}) >= 0.8"
    slips = f"damerau_levenshtein(left({ours}, 99), left({theirs}, 99))"
    levels = [
        Level("same", f"{ours} = {theirs}", 6, Rarity(f"own_{n}", 2**-8, 0.8)),
        Level("same as another of their fields", f"length({ours}) > 5 and list_contains(own_values_r, {ours})", 4),
        Level("nearly the same", f"length({ours}) > 8 and {alike} and {slips} <= 2", 4),
        Level("somewhat alike", f"{alike} and (length({ours}) > 8 or {slips} = 1)", 1),
        Level("differs", f"{ours} <> {theirs}", -3),
    ]
    return Field(OWN, levels, shown_as=column.removeprefix("extra_"), needs=(ours,), number=n)


FAMILY_NAME = Field(
    "family name",
    [
        Level("same", FAMILY_IS["same"], 5, Rarity("family", 2**-13, 0.3)),
        Level("same but for an umlaut", FAMILY_IS["respelled"], 4.5),
        Level("one part agrees", FAMILY_IS["part"], 2.5),
        Level("similar spelling", FAMILY_IS["similar"], 2),
        Level("differs", "family_l <> family_r", -4),
    ],
)
GIVEN_NAME = Field(
    "given name",
    [
        Level("same", GIVEN_IS["same"], 5, Rarity("first", 2**-11, 0.2)),
        Level("swapped with the family name", GIVEN_IS["swapped"], 4),
        Level("initial agrees", GIVEN_IS["initial"], 1.5),
        Level("a familiar form", GIVEN_IS["nickname"], 3),
        Level("is the other's middle name", GIVEN_IS["middle"], 1.5),
        Level("a shortened form", GIVEN_IS["shortened"], 1.5),
        Level("similar spelling", GIVEN_IS["similar"], 1.5),
        Level("differs", "first_l <> first_r", -4),
    ],
)
MIDDLE_NAME = Field("middle name", [Level("agrees", MIDDLE_IS["same"], 2), Level("differs", MIDDLE_IS["differs"], -4)])
EMAIL = Field(
    "e-mail",
    [
        Level("same, but shared with others", "list_has_any(emails_l, emails_r) and email_holders_r > 1", 1),
        Level("same", "list_has_any(emails_l, emails_r)", 10),
        Level("another address at the same domain", "list_has_any(domains_l, domains_r)", -2.5),
    ],
    needs=("emails_l", "emails_r"),
)
ORCID = Field(
    "ORCID iD", [Level("differs", "not list_has_any(orcids_l, orcids_r)", -8)], needs=("orcids_l", "orcids_r")
)
IDENTIFIER = Field(
    "identifier", [Level("differs", "list_has_any(schemes_l, schemes_r)", -8)], needs=("schemes_l", "schemes_r")
)
UNIT = Field(
    "unit",
    [Level("same", "list_has_any(units_l, units_r)", 3), Level("differs", "len(units_l) > 0", -1)],
    needs=("units_l", "units_r"),
)
FIELDS = [
    *(FAMILY_NAME, GIVEN_NAME, MIDDLE_NAME, EMAIL, ORCID, IDENTIFIER, UNIT),
    Field(
        "job title",
        [Level("same", "list_has_any(titles_l, titles_r)", 1), Level("differs", "len(titles_l) > 0", -0.3)],
        needs=("titles_l", "titles_r"),
    ),
    Field(
        "known people",
        [
            Level("up to 100", "population_r <= 100", 2),
            Level("up to 1,000", "population_r <= 1000", 1),
            Level("over 10,000", "population_r > 10000", -1),
        ],
    ),
    own_field(0, OWN),  # never compared: it holds the weights that the site's own columns start from
]


def doubt_sql(job: Job, own_fields: Sequence[Field]) -> str:
    """Pairs that no score makes sure: with little but the name to go on, it must be whole, unopposed and unclaimed."""
    # A value that a tenth of the people have, such as a gender, tells nothing.
    telling = [
        f"({field.at_least('nearly the same')} and {field.rarity_column} > -3.7)::integer" for field in own_fields
    ]
    agreeing = " + ".join(["0", *telling])
    same_family = FAMILY_NAME.at_least("same but for an umlaut")
    whole_name = f"{same_family} and {GIVEN_NAME.at_least('swapped with the family name')}"
    familiar = f"{FAMILY_NAME.among('same')} and {GIVEN_NAME.among('a familiar form')} and {UNIT.among('same')}"
    opposed = [MIDDLE_NAME.among("differs"), EMAIL.among("another address at the same domain")]
    opposed += [field.among("somewhat alike", "differs") for field in own_fields]
    claimed = f"""match in (select match from {job.into} where decision = 'match')
        or match in (select match from m_ranked where probability > 0.5 group by match having count(*) > 1)"""
    return f"""{ORCID.among("differs")} or {IDENTIFIER.among("differs")} or case
        when {agreeing} > 1 then false
        when {GIVEN_NAME.among("differs")} then true
        when {EMAIL.among("same")} or {agreeing} = 1 then false
        when {whole_name} or ({familiar}) then {" or ".join(opposed)} or {claimed}
        else true end"""
