"""What is compared in a pair of records, and how much each outcome weighs.

A kind states its fields in code. The trained m and u of each level, the prior and the thresholds are in KIND.json;
`Model(FIELDS).save(SHIPPED / "KIND.json")` writes a first one from the default weights.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ingest.errors import InputError
from ingest.pipeline.tables import named

SHIPPED = Path(__file__).parent / "models"
FORMAT = 2


class Rarity(NamedTuple):
    """A term frequency adjustment: each halving of the column's frequency from the `usual` one adds `counts` bits."""

    column: str
    usual: float
    counts: float


class Level(NamedTuple):
    """One outcome of a comparison: its words, an SQL condition on a pair's columns, and its weight until trained."""

    says: str
    when: str
    default: float = 0.0
    rarity: Rarity | None = None


@dataclass(frozen=True)
class Field:
    """A comparison. The first level that holds is the outcome; if none does, the field is no evidence.

    `shown_as` names it in evidence, so that several fields can have one `name` and share its weights. It is not
    compared if one of the columns that it `needs` is null.
    """

    name: str
    levels: Sequence[Level]
    shown_as: str | None = None
    needs: Sequence[str] = ()
    number: int | None = None  # tells apart, in Splink, the fields that share a name

    @property
    def label(self) -> str:
        return self.shown_as or self.name

    @property
    def key(self) -> str:
        return f"{self.name} {self.number}" if self.number else self.name

    @property
    def column(self) -> str:
        """The column of a scored table that holds the outcome's place in `levels`, from 1, or 0 for none."""
        return named(f"level of {self.key}")

    @property
    def has_rarity(self) -> bool:
        return any(level.rarity for level in self.levels)

    @property
    def rarity_column(self) -> str:
        return named(f"rarity of {self.key}")

    @property
    def unless(self) -> str:
        return " or ".join(f"{column} is null" for column in self.needs) or "false"

    def among(self, *outcomes: str) -> str:
        """An SQL condition on a scored row: its outcome is one of these."""
        return f"({self.column} in ({', '.join(str(self._place(says)) for says in outcomes)}))"

    def at_least(self, outcome: str) -> str:
        """Likewise: it is this outcome, or one that is listed before it."""
        return f"({self.column} between 1 and {self._place(outcome)})"

    def _place(self, outcome: str) -> int:
        return [level.says for level in self.levels].index(outcome) + 1


class Chances(NamedTuple):
    """How often a level is seen when two records are the same entity (m), and when they are not (u)."""

    m: float
    u: float

    @property
    def weight(self) -> float:
        return math.log2(self.m / self.u)

    @classmethod
    def of(cls, weight: float, m: float = 0.5) -> "Chances":
        """Chances that give the weight, with m lowered if u would pass 1."""
        m = min(m, 2**weight)
        return cls(float(f"{m:.4g}"), float(f"{m / 2**weight:.4g}"))


@dataclass(frozen=True)
class Model:
    """Weights are log2 odds. `prior` is the probability of a candidate pair before any field is compared."""

    fields: Sequence[Field]
    prior: float = 0.5
    match_at: float = 0.9
    review_at: float = 0.3
    trained: dict[tuple[str, str], Chances] = field(default_factory=dict)
    learnt: dict[tuple[str, str], Chances] = field(default_factory=dict)  # from the records at hand, by a field's label

    def chances(self, compared: Field, level: Level) -> Chances:
        found = self.learnt.get((compared.label, level.says)) or self.trained.get((compared.name, level.says))
        return found or Chances.of(level.default)

    def save(self, path: Path) -> None:
        fields = {
            compared.name: {level.says: self.chances(compared, level)._asdict() for level in compared.levels}
            for compared in self.fields
        }
        content = {
            "format": FORMAT,
            "prior": self.prior,
            "match_at": self.match_at,
            "review_at": self.review_at,
            "fields": fields,
        }
        path.write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


def has_own_model(kind: str, folder: Path | None) -> bool:
    return bool(folder and (folder / f"{kind}.json").exists())


def load_model(kind: str, fields: Sequence[Field], folder: Path | None = None) -> Model:
    """The model in the folder, or else the shipped one. A level that the file lacks has its default weight."""
    path = (folder if folder and has_own_model(kind, folder) else SHIPPED) / f"{kind}.json"
    try:
        content = json.loads(path.read_bytes())
        trained = {
            (name, says): Chances(float(chances["m"]), float(chances["u"]))
            for name, levels in content["fields"].items()
            for says, chances in levels.items()
        }
        model = Model(fields, float(content["prior"]), float(content["match_at"]), float(content["review_at"]), trained)
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is not a matching model ({error!r}). Remove it or train it again.") from error
    numbers = [model.match_at, model.review_at, *(number for chances in trained.values() for number in chances)]
    if not (0 < model.prior < 1 and all(0 < number <= 1 for number in numbers)):
        raise InputError(f"{path} holds a probability that is not between 0 and 1. Correct it or train it again.")
    return model if "format" in content or path.parent == SHIPPED else _migrated(kind, model)


def _migrated(kind: str, old: Model) -> Model:
    """A model of format 1 was fitted beside other fields. What its site had changed is added to today's weights."""
    shipped, then = load_model(kind, old.fields), json.loads((SHIPPED / "format-1.json").read_bytes())[kind]
    trained = dict(shipped.trained)
    for (name, says), chances in old.trained.items():
        if (name, says) in trained and says in then["weights"].get(name, {}):
            now = trained[name, says]
            trained[name, says] = Chances.of(now.weight + chances.weight - then["weights"][name][says], now.m)
    odds = _odds(shipped.prior) * _odds(old.prior) / _odds(then["prior"])
    thresholds = {name: getattr(old, name) for name in ("match_at", "review_at") if getattr(old, name) != then[name]}
    return replace(shipped, prior=odds / (1 + odds), trained=trained, **thresholds)


def _odds(probability: float) -> float:
    return probability / (1 - probability)
