"""Boosted decision trees, whose leaves sum to a weight in bits."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Node = Any
"""A leaf is a weight. A fork is [feature, limit, mean weight below it, node up to the limit, node above the limit]."""

LEGEND = "A node is a weight in bits, or [feature, limit, mean weight, node up to the limit, node above the limit]."


@dataclass(frozen=True)
class Trees:
    """A feature that is not given has the value 0."""

    roots: list[Node]

    @classmethod
    def load(cls, path: Path) -> "Trees":
        return cls(json.loads(path.read_bytes())["trees"])

    def save(self, path: Path) -> None:
        lines = ",\n".join(map(json.dumps, self.roots))
        path.write_text(f'{{"legend": "{LEGEND}",\n"trees": [\n{lines}\n]}}\n', encoding="utf-8")

    def weigh(self, features: Mapping[str, float]) -> float:
        total, value = 0.0, features.get
        for node in self.roots:
            while type(node) is list:
                node = node[4] if value(node[0], 0) > node[1] else node[3]  # not unpacked: this runs millions of times
            total += node
        return total

    def contributions(self, features: Mapping[str, float]) -> dict[str, float]:
        """How far each feature's forks moved the weight from the trees' mean."""
        moved: dict[str, float] = defaultdict(float)
        for node in self.roots:
            while type(node) is list:
                feature, limit, mean, low, high = node
                node = high if features.get(feature, 0) > limit else low
                moved[feature] += (node[2] if type(node) is list else node) - mean
        return moved
