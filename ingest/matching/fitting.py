"""Fits a model's weights to labelled pairs.

Counting m and u field by field would treat the fields as independent, which they are not, and give overconfident
probabilities. So the weights are fitted together, by logistic regression that is drawn towards the starting model.
Then m is counted, and u is what gives the fitted weight.
"""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from ingest.matching.model import Chances, Model
from ingest.pipeline.tables import Tables

Key = tuple[str, str]
PRIOR: Key = ("", "prior")
LN2 = math.log(2)


@dataclass(frozen=True)
class Candidate:
    levels: tuple[Key, ...]
    same: bool
    adjustment: int = 0  # half bits from term frequencies, which are not fitted


Examples = Counter[tuple[Candidate, ...]]
"""Groups of candidates of which at most one is right, each with the number of times that it counts."""


def read_examples(db: Tables, model: Model, labelled: str, *, competing: bool = True) -> Examples:
    """Reads a table or bracketed query of scored rows with a boolean `same`. Examples from several sets can be added.

    With `competing`, the rows of one `id` are rivals, as in `decisions.rank`. Without, each pair stands alone.
    """
    columns = ", ".join(field.column for field in model.fields)
    adjustment = "round(2 * adjustment)" if any(field.has_rarity for field in model.fields) else "0"
    group = "id" if competing else "id, match"
    examples: Examples = Counter()
    for rows, count in db.tuples(f"""
        select rows, count(*) from (
            select list_sort(list([same::integer, {adjustment}::integer, {columns}])) as rows from {labelled}
            group by {group})
        group by rows order by rows"""):
        examples[tuple(_candidate(model, row) for row in rows)] += count
    return examples


def _candidate(model: Model, row: list[int]) -> Candidate:
    outcomes = zip(model.fields, row[2:], strict=True)
    levels = ((field.name, field.levels[place - 1].says) for field, place in outcomes if place)
    return Candidate((PRIOR, *levels), bool(row[0]), row[1])


def fit(model: Model, examples: Examples, *, pull: float = 0.5, rounds: int = 60) -> Model:
    """The model with new weights for the levels that the examples show. A larger `pull` keeps them nearer the old."""
    start = _weights(model)
    regression = _Regression(examples, start)
    for _ in range(rounds):
        if max([regression.improve(key, start[key], pull) for key in regression.places], default=0) < 0.002:
            break
    in_matches = level_counts(examples, same=True)
    trained = {
        key: Chances.of(weight, m=(in_matches[key] + 1) / (in_matches[PRIOR] + 2))
        for key, weight in regression.weights.items()
        if key != PRIOR and key in regression.places
    }
    prior = float(f"{1 / (1 + 2 ** -regression.weights[PRIOR]):.4g}")
    return replace(model, prior=min(prior, 0.9999), trained=model.trained | trained)


def level_counts(examples: Examples, same: bool | None = None) -> Counter[Key]:
    """How many pairs show each level: all pairs, or only the right or the wrong ones."""
    counts: Counter[Key] = Counter()
    for group, count in examples.items():
        for candidate in group:
            if same in (None, candidate.same):
                counts.update(dict.fromkeys(candidate.levels, count))
    return counts


def _weights(model: Model) -> dict[Key, float]:
    weights = {(f.name, level.says): model.chances(f, level).weight for f in model.fields for level in f.levels}
    return {PRIOR: math.log2(model.prior / (1 - model.prior)), **weights}


class _Regression:
    """Newton steps on one weight at a time, keeping each candidate's odds and each group's total up to date."""

    def __init__(self, examples: Examples, weights: dict[Key, float]) -> None:
        self.weights = dict(weights)
        self.counts = list(examples.values())
        self.odds: list[float] = []
        self.totals = [1.0] * len(examples)
        self.observed: defaultdict[Key, float] = defaultdict(float)
        # For each level, and each group that shows it: which candidates do, and how many times.
        self.places: dict[Key, dict[int, list[tuple[int, int]]]] = {}
        for number, (group, count) in enumerate(examples.items()):
            right = sum(candidate.same for candidate in group)
            for candidate in group:
                for key, times in Counter(candidate.levels).items():
                    self.places.setdefault(key, {}).setdefault(number, []).append((len(self.odds), times))
                    self.observed[key] += times * count / right if candidate.same else 0
                self.odds.append(2 ** (sum(weights[key] for key in candidate.levels) + candidate.adjustment / 2))
                self.totals[number] += self.odds[-1]

    def improve(self, key: Key, start: float, pull: float) -> float:
        """Moves one weight towards its best value, and returns how far."""
        expected, variance = self._moments(key)
        slope = LN2 * (self.observed[key] - expected) - pull * (self.weights[key] - start)
        step = max(-1.0, min(1.0, slope / (LN2**2 * variance + pull)))
        self.weights[key] += step
        for group, members in self.places[key].items():
            for member, times in members:
                change = self.odds[member] * (2 ** (step * times) - 1)
                self.odds[member] += change
                self.totals[group] = max(self.totals[group] + change, 1.0)
        return abs(step)

    def _moments(self, key: Key) -> tuple[float, float]:
        """The mean and variance, under the present weights, of how often right candidates show the level."""
        expected = variance = 0.0
        for group, members in self.places[key].items():
            mean = square = 0.0
            for member, times in members:
                share = self.odds[member] / self.totals[group]
                mean += share * times
                square += share * times * times
            expected += self.counts[group] * mean
            variance += self.counts[group] * max(square - mean * mean, 0.0)
        return expected, variance
