"""Corrects the weights of the candidates in affiliation strings, for what the fields cannot say one by one.

The correction is added to the fields' weights, so a site's own weights count in full.
"""

import json
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from operator import itemgetter

from ingest.matching.model import SHIPPED
from ingest.matching.organizations.features import FEATURES, FIELD_OF_OUTCOME, HOPELESS, features_of
from ingest.matching.organizations.trees import Trees
from ingest.pipeline.tables import Row, Tables

RERANKER = SHIPPED / "organizations-reranker.json"
SLIGHT = 0.15  # bits; lesser contributions are shown as one

# No labelled set has parents. A unit that is named with its parent is settled by that, and is no rival to the parent.
RERANKED = f"own_name is null and weight > {HOPELESS} and parent is distinct from 'named'"
KEY = "alike varchar, mention integer, match varchar"


@cache
def shipped_trees() -> Trees:
    return Trees.load(RERANKER)


class Reranking:
    def __init__(self, db: Tables) -> None:
        self.db = db
        self.features: dict[tuple[str, int, str], dict[str, float]] = {}

    def correct_weights(self) -> None:
        """Changes `weight` and `probability` in m_scored. Records with the same candidates are weighed once."""
        db = self.db
        db.make(
            "m_alike",
            f"""select record, min(record) over (partition by candidates) as alike from (
                select record, list_sort(list(candidate)) as candidates
                from m_scored where {RERANKED} group by record)""",
        )
        db.load("m_corrections", f"{KEY}, correction double", self._corrections())
        db.run("""
            update m_scored s set weight = round(weight + correction, 4),
                probability = round(1 / (1 + 2 ** -(weight + correction)), 6)
            from m_alike a join m_corrections c using (alike)
            where s.record = a.record and s.mention = c.mention and s.match = c.match""")

    def _corrections(self) -> Iterator[tuple[str, int, str, float]]:
        rows = self.db.stream(f"""from m_scored join m_measures using (candidate)
            where {RERANKED} and record in (select alike from m_alike) order by record, candidate""")
        for record, group in groupby(rows, itemgetter("record")):
            candidates = list(group)
            for row, features in zip(candidates, features_of(candidates), strict=True):
                self.features[record, row["mention"], row["match"]] = features
                yield record, row["mention"], row["match"], shipped_trees().weigh(features)

    def add_evidence(self, answers: str) -> None:
        """Adds each feature's contribution to the evidence in a table of answers to mentions."""
        if not self.features:
            return
        db = self.db
        db.make(
            "m_corrected",
            f"""select a.id, alike, mention, match, a.weight, evidence
            from {answers} a join m_scored using (id, match) join m_alike using (record)
            semi join m_corrections using (alike, mention, match)""",
        )
        explained = (
            (alike, mention, match, _explained(evidence, weight, self.features[alike, mention, match]))
            for alike, mention, match, weight, evidence in db.tuples("select distinct * exclude (id) from m_corrected")
        )
        db.load("m_explained", f"{KEY}, explained varchar", explained)
        db.run(f"""update {answers} a set evidence = explained
            from m_corrected c join m_explained using (alike, mention, match)
            where a.id = c.id and a.match = c.match""")


def _explained(evidence: str, weight: float, features: dict[str, float]) -> str:
    """The evidence, with findings that sum to the corrected weight."""
    content = json.loads(evidence)
    findings: list[Row] = content["fields"]
    of_field = {finding["field"]: finding for finding in findings}
    for name, moved in sorted(shipped_trees().contributions(features).items()):
        if finding := of_field.get(FIELD_OF_OUTCOME.get(name)):
            finding["weight"] += moved
        elif (feature := FEATURES.get(name)) and abs(moved) >= SLIGHT:
            findings.append({"field": feature.field, "says": feature.finding(features[name]), "weight": moved})
    for finding in findings:
        finding["weight"] = round(finding["weight"], 1) + 0.0
    if rest := round(weight - sum(finding["weight"] for finding in findings), 1):
        findings.append({"field": "slighter findings", "says": "taken together", "weight": rest})
    return json.dumps(content)
