"""Fits the shipped weights and reranker of organisations on the train half of the labelled affiliation sets.

    python training/train_organizations.py [validate]

It needs lightgbm and numpy. `validate` changes no file, and prints figures from cross-validation.
"""

import math
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import Any

import lightgbm
import numpy as np
from affiliation_sets import CROSSREF, FOLDS, PUBLISHERS, S2AFF, Example, examples

from ingest.matching.fitting import PRIOR, Candidate, Examples, fit
from ingest.matching.model import SHIPPED, Chances, Model
from ingest.matching.organizations import FIELDS
from ingest.matching.organizations.features import FEATURES, FIELD_OF_OUTCOME, HOPELESS, features_of
from ingest.matching.organizations.reranking import RERANKER
from ingest.matching.organizations.trees import Node, Trees
from ingest.pipeline.tables import Row

MATCH_AT, REVIEW_AT = 0.7, 0.4
THRESHOLDS = (0.6, MATCH_AT)

# How much a string counts, by set and register. Those not listed count 0 for the fields and 0.15 for the trees.
FOR_FIELDS = {(CROSSREF, "whole"): 1, (S2AFF, "whole"): 1, (PUBLISHERS, "whole"): 0.15, (CROSSREF, "30%"): 0.3}
FOR_TREES = {(CROSSREF, "whole"): 2, (S2AFF, "whole"): 1, (PUBLISHERS, "whole"): 0.3}
UNLABELLED = 0.2
"""Publishers label one organisation per string, so its other mentions prove little. The fields ignore them."""

NAMES = [*FEATURES, *FIELD_OF_OUTCOME]
ROUNDS = 160
BOOSTING = {
    "learning_rate": 0.06,
    "num_leaves": 12,
    "min_data_in_leaf": 30,
    "min_sum_hessian_in_leaf": 2,
    "lambda_l2": 10,
    "feature_fraction": 0.3,
    "max_bin": 63,
    "monotone_constraints": [FEATURES[name].trend if name in FEATURES else 0 for name in NAMES],
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
COLUMNS = {field.column.strip('"'): field for field in FIELDS}
LN2 = math.log(2)


def _outcomes(row: Row) -> tuple[tuple[str, str], ...]:
    return tuple((field.name, field.levels[row[column] - 1].says) for column, field in COLUMNS.items() if row[column])


def _weighed(strings: list[Example], model: Model) -> Iterator[Example]:
    """The strings, with the fields' weights under a model whose prior is even."""
    weights = {(f.name, level.says): model.chances(f, level).weight for f in FIELDS for level in f.levels}
    for string in strings:
        rows = [row | {"weight": sum(weights[key] for key in _outcomes(row))} for row in string.candidates]
        yield replace(string, candidates=rows)


def _in_text(string: Example, above: float) -> list[Row]:
    """An organisation's own name is matched by rule, and hopeless candidates would only slow the fit."""
    return [row for row in string.candidates if row["own_name"] is None and row["weight"] > above]


def _mentions(string: Example, rows: list[Row], unlabelled: float) -> Iterator[tuple[list[Row], float]]:
    """The mentions that teach something, each with how much it counts."""
    best = {org: max((row["weight"] for row in rows if row["match"] == org), default=None) for org in string.truth}
    for _, group in groupby(rows, itemgetter("mention")):
        rivals = list(group)
        right = [row for row in rivals if row["match"] in string.truth]
        # Where a string names an organisation once, a stray word of that name elsewhere in it proves nothing.
        if any(row["weight"] == best[row["match"]] for row in right) or (
            not right and string.labelled_set != PUBLISHERS
        ):
            yield rivals, 1
        elif not right and unlabelled and any(weight is not None for weight in best.values()):
            yield rivals, unlabelled


def fit_fields(strings: list[Example]) -> Model:
    untrained = Model(FIELDS, match_at=MATCH_AT, review_at=REVIEW_AT)
    groups: Examples = Counter()
    for string in _weighed([s for s in strings if (s.labelled_set, s.cut) in FOR_FIELDS], untrained):
        for rivals, _ in _mentions(string, _in_text(string, -12), unlabelled=0):
            group = tuple(Candidate((PRIOR, *_outcomes(row)), row["match"] in string.truth) for row in rivals)
            groups[group] += FOR_FIELDS[string.labelled_set, string.cut]
    return _prior_moved(fit(untrained, groups, rounds=60), "name in the text")


def _prior_moved(model: Model, name: str) -> Model:
    """Moves the fitted prior into a field that every labelled pair shows, so that untrained fields keep their scale."""
    shift = math.log2(model.prior / (1 - model.prior))
    field = next(field for field in model.fields if field.name == name)
    chances = {(name, level.says): model.chances(field, level) for level in field.levels}
    moved = {key: Chances.of(old.weight + shift, old.m) for key, old in chances.items()}
    return replace(model, prior=0.5, trained=model.trained | moved)


def _with_features(string: Example) -> list[Row]:
    rows = _in_text(string, HOPELESS)
    for row, features in zip(rows, features_of(rows), strict=True):
        row["features"] = features
    return rows


def fit_trees(strings: list[Example], model: Model) -> Trees:
    """Boosts from the fields' weights. A mention's candidates compete, as they do when it is decided."""
    table, facts, number = [], [], 0
    for string in _weighed(strings, model):
        for rivals, share in _mentions(string, _with_features(string), UNLABELLED):
            right = sum(row["match"] in string.truth for row in rivals) or 1
            counts = share * FOR_TREES.get((string.labelled_set, string.cut), 0.15)
            table += [[row["features"].get(name, 0) for name in NAMES] for row in rivals]
            facts += [(number, row["weight"] * LN2, (row["match"] in string.truth) / right, counts) for row in rivals]
            number += 1
    numbers, start, wanted, counts = np.array(facts).T
    mention = numbers.astype(int)

    def slopes(correction: np.ndarray, _: lightgbm.Dataset) -> tuple[np.ndarray, np.ndarray]:
        odds = np.exp(start + correction)
        probability = odds / (1 + np.bincount(mention, odds)[mention])
        return counts * (probability - wanted), counts * np.maximum(probability * (1 - probability), 1e-4)

    booster = lightgbm.train(BOOSTING | {"objective": slopes}, lightgbm.Dataset(np.array(table, float), wanted), ROUNDS)
    return Trees([_node(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]])


def _node(node: dict[str, Any]) -> Node:
    if "leaf_value" in node:
        return round(node["leaf_value"] / LN2, 3)
    # LightGBM parts 0 from its neighbours at +-1e-35.
    limit = node["threshold"] if node["threshold"] > 0 else min(node["threshold"], -0.001)
    fork = [NAMES[node["split_feature"]], round(limit, 3), round(node["internal_value"] / LN2, 3)]
    return [*fork, _node(node["left_child"]), _node(node["right_child"])]


def _links(string: Example, trees: Trees, match_at: float) -> set[str]:
    odds: dict[int, dict[str, float]] = defaultdict(dict)
    for row in string.candidates:
        correction = trees.weigh(row["features"]) if "features" in row else 0
        if row["own_name"] not in ("short form", "initials"):
            odds[row["mention"]][row["match"]] = 2 ** (row["weight"] + correction)
    return {org for rivals in odds.values() for org in rivals if rivals[org] / (1 + sum(rivals.values())) >= match_at}


def validate(strings: list[Example]) -> None:
    counts: dict[tuple[str, str, str, float], Counter[str]] = defaultdict(Counter)
    for fold in range(FOLDS):
        others = [string for string in strings if string.fold != fold]
        model = fit_fields(others)
        rerankers = {"fields": Trees([]), "reranked": fit_trees(others, model)}
        for string in _weighed([string for string in strings if string.fold == fold], model):
            _with_features(string)
            for name, trees in rerankers.items():
                for match_at in THRESHOLDS:
                    links = _links(string, trees, match_at)
                    found = {"right": len(links & string.truth), "links": len(links), "wanted": len(string.truth)}
                    counts[string.labelled_set, string.cut, name, match_at].update(found)
    for key, count in sorted(counts.items()):
        precision, f1 = count["right"] / count["links"], 2 * count["right"] / (count["links"] + count["wanted"])
        print(*key, f"precision {precision:.3f}, F1 {f1:.3f}", sep="\t")


def train(strings: list[Example]) -> None:
    model = fit_fields(strings)
    model.save(SHIPPED / "organizations.json")
    fit_trees(strings, model).save(RERANKER)


if __name__ == "__main__":
    (validate if sys.argv[1:] == ["validate"] else train)(list(examples()))
