"""What the reranker knows of a candidate in an affiliation string, and how each feature reads as evidence."""

from collections import defaultdict
from typing import NamedTuple

from ingest.matching.organizations.comparison import FIELDS
from ingest.matching.organizations.measures import FAR
from ingest.pipeline.tables import Row

HOPELESS = -7.0  # bits; a lighter candidate is not reranked, and does not bear on the others
NO_RIVAL = 20.0
CLOSE = 3.0  # bits


class Feature(NamedTuple):
    """A number. It `says` its value or, if it has the value `absent`, `otherwise`.

    `trend` is 1 if more of it may only help a candidate, and -1 if only harm.
    """

    field: str
    says: str
    trend: int = 0
    absent: float | None = None
    otherwise: str = "none"

    def finding(self, value: float) -> str:
        return self.otherwise if value == self.absent else self.says.format(value)


RARITY, COUNT, WORDS = "{:.0f} on a scale to 12", "{:,.0f}", "{:.0f} word(s)"
FEATURES = {
    "words_found": Feature("words of the name in the text", COUNT, 1),
    "own_words": Feature("words of the name that are neither common nor a place", COUNT, 1),
    "place_words": Feature("words of the name that are a place", COUNT),
    "rarity": Feature("rarity of the words found", "{:.0f} in all, at up to 12 a word", 1),
    "rarest": Feature("rarity of the rarest word found", RARITY, 1),
    "rarest_missing": Feature("rarity of the rarest word not in the text", RARITY, -1, 0, "no word is missing"),
    "lacking": Feature("missing words", "weigh {:.0%} of those found", -1, 0),
    "name_length": Feature("words in its main name", "{:+.0f} beside the name found", 0, 0, "as in the name found"),
    "name_frequency": Feature("known names with its rarest word", COUNT),
    "namesakes": Feature("organisations of this name", COUNT, -1),
    "bearers": Feature("organisations with all the words found", COUNT, 0, 0, "not counted"),
    "renown": Feature("organisations in its country with its name in theirs", COUNT, 1),
    "acronym_renown": Feature("organisations in its country with its acronym in their name", COUNT, 1),
    "word_renown": Feature("organisations in its country with the rarest word found", COUNT, 1),
    "register_size": Feature("organisations in the register", COUNT),
    "words_before": Feature("other words before the name, in its part of the text", COUNT, -1),
    "rarest_leftover": Feature("rarity of other words in its part of the text", RARITY, 0, 0, "there are none"),
    "bodies_leftover": Feature("other words such as Institute in its part of the text", COUNT, -1),
    "parts_before": Feature("parts of the text before the name", COUNT),
    "parts_after": Feature("parts of the text after the name", COUNT),
    "text_words": Feature("words in the text", COUNT),
    "city_distance": Feature("distance to its city", WORDS, -1, FAR, "not named nearby"),
    "country_distance": Feature("distance to its country", WORDS, -1, FAR, "not named nearby"),
    "countries_named": Feature("countries in the text", COUNT),
    "lead": Feature("lead over the best rival for these words", "{:+.1f} in weight", 1, NO_RIVAL, "no rival"),
    "close_rivals": Feature("close rivals for these words", COUNT, -1),
    "words_lead": Feature("words found, beside the best rival", "{:+.0f}", 1, 0, "no rival has more or fewer"),
    "rarity_lead": Feature("rarity of the words, beside the best rival", "{:+.0f}", 1, 0, "no difference"),
    "renown_lead": Feature("organisations named after it", "{:.1f} times the best rival's", 1, 1, "no lead"),
    "best_other": Feature("best candidate elsewhere in the text", "weighs {:.1f}", 0, HOPELESS),
    "others_before": Feature("organisations named before it", COUNT),
    "others_after": Feature("organisations named later in the text", COUNT),
    "universities_after": Feature("universities named later in the text", COUNT),
    "gap_before": Feature("distance from the organisation before", WORDS, 0, NO_RIVAL, "there is none"),
    "gap_after": Feature("distance to the next organisation", WORDS, 0, NO_RIVAL, "there is none"),
    "compatriot": Feature("another organisation in the text", "is in the same country", 1, 0, "none in its country"),
    "foreigner": Feature("the other organisations in the text", "are all abroad", -1, 0, "are not all abroad"),
}

# The fields' outcomes are features too, with the value 1 where they hold. The city's are left out: a candidate that
# shows none of them has no city in the register.
OUTCOMES = {
    field.column.strip('"'): [f"{field.name}: {level.says}" for level in field.levels]
    for field in FIELDS
    if field.name != "city"
}
FIELD_OF_OUTCOME = {name: name.partition(": ")[0] for names in OUTCOMES.values() for name in names}


def features_of(candidates: list[Row]) -> list[dict[str, float]]:
    """For the scored rows of one record. An outcome that does not hold is left out."""
    mentions: dict[int, list[Row]] = defaultdict(list)
    for row in sorted(candidates, key=lambda row: (-row["weight"], row["mention"], row["match"])):
        mentions[row["mention"]].append(row)
    leaders = [rows[0] for rows in mentions.values()]
    return [
        {
            **{name: row[name] for name in FEATURES if name in row},
            **{names[row[column] - 1]: 1 for column, names in OUTCOMES.items() if row[column]},
            **_beside_rivals(row, [other for other in mentions[row["mention"]] if other is not row]),
            **_beside_others(
                row, [o for o in leaders if o["mention"] != row["mention"] and o["match"] != row["match"]]
            ),
        }
        for row in candidates
    ]


def _beside_rivals(row: Row, rivals: list[Row]) -> dict[str, float]:
    """`rivals` claim the same words, and come best first."""
    best = rivals[0] if rivals else row
    return {
        "lead": row["weight"] - best["weight"] if rivals else NO_RIVAL,
        "close_rivals": sum(other["weight"] > row["weight"] - CLOSE for other in rivals),
        "words_lead": row["words_found"] - best["words_found"],
        "rarity_lead": row["rarity"] - best["rarity"],
        "renown_lead": (row["renown"] + 1) / (best["renown"] + 1),
    }


def _beside_others(row: Row, others: list[Row]) -> dict[str, float]:
    """`others` are the best candidates of the string's other mentions."""
    likely = [other for other in others if other["weight"] > 0]
    before = [other for other in likely if other["first_word"] < row["first_word"]]
    after = [other for other in likely if other["first_word"] >= row["first_word"]]
    countries = {other["based_in"] for other in likely if other["based_in"] and row["based_in"]}
    return {
        "best_other": max((other["weight"] for other in others), default=HOPELESS),
        "others_before": len(before),
        "others_after": len(after),
        "universities_after": sum(other["nature"] == "university" for other in after),
        "gap_before": min((row["first_word"] - other["last_word"] for other in before), default=NO_RIVAL),
        "gap_after": min((other["first_word"] - row["last_word"] for other in after), default=NO_RIVAL),
        "compatriot": row["based_in"] in countries,
        "foreigner": bool(countries) and row["based_in"] not in countries,
    }
