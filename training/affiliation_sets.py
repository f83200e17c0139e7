"""The train halves of the labelled affiliation sets, as candidates from registers of several sizes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from person_sets import SETS, load_rows, tool

from ingest.matching import run
from ingest.matching.job import Job
from ingest.matching.model import Model
from ingest.matching.organizations import FIELDS
from ingest.pipeline.tables import Row, Tables

SCORER = tool("score-matching")
CROSSREF, S2AFF, PUBLISHERS = "crossref", "s2aff", "publisher-asserted"
FOLDS = 5


@dataclass(frozen=True)
class Cut:
    """The share of the registry that is known: of the organisations that the labels name, and of the others."""

    named: float
    others: float
    places: bool = True


# With fewer known, the models learn that the best candidate may be wrong.
CUTS = {
    "whole": Cut(1, 1),
    "30%": Cut(0.3, 0.3),
    "3%": Cut(0.03, 0.03),
    "partners": Cut(0.5, 0.02),
    "site": Cut(0.3, 0.003, places=False),
}


@dataclass(frozen=True)
class Example:
    """One string against one register. Strings that name the same organisation are in the same `fold`."""

    labelled_set: str
    cut: str
    fold: int
    truth: set[str]
    candidates: list[Row]


def examples() -> Iterator[Example]:
    strings, registry = _train_halves()
    named = {org for row in strings if row["set"] != PUBLISHERS for org in row["truth"]}
    for name, cut in CUTS.items():
        known = [
            row if cut.places else {**row, "city": "", "country": ""}
            for row in registry
            if SCORER.draw(f"{name} {row['id']}") < (cut.named if row["id"] in named else cut.others)
        ]
        asked = [row for row in strings if name == "whole" or row["set"] != PUBLISHERS]
        candidates, ids = _candidates(asked, known), {row["id"] for row in known}
        yield from (Example(row["set"], name, row["fold"], row["truth"] & ids, candidates[row["id"]]) for row in asked)


def _train_halves() -> tuple[list[Row], list[Row]]:
    strings = []
    for name in (CROSSREF, S2AFF, PUBLISHERS):
        incoming, registry, links = SCORER.affiliations(SETS / f"affiliations-{name}")
        truth = defaultdict(set)
        for record, organization in links:
            truth[record].add(organization)
        for row in incoming:
            entity = max(truth[row["id"]], default=row["id"])
            if SCORER.part_of(entity) == "train":
                fold = int(SCORER.draw("fold " + entity) * FOLDS)
                strings.append(
                    row | {"id": f"{name}-{row['id']}", "set": name, "fold": fold, "truth": truth[row["id"]]}
                )
    return strings, registry


def _candidates(strings: list[Row], known: list[Row]) -> dict[str, list[Row]]:
    """Found with the default weights, so that a model does not depend on the one before it."""
    found = defaultdict(list)
    with Tables() as db, TemporaryDirectory() as folder:
        load_rows(db, "incoming", [{"id": row["id"], "name": row["name"]} for row in strings])
        load_rows(db, "known", known)
        Model(FIELDS).save(Path(folder) / "organizations.json")
        run(db, Job("organizations", "incoming", "known", "answers", models=Path(folder)))
        for row in db.stream("from m_scored_mentions left join m_measures using (candidate) order by id, match"):
            found[row["record"]].append(row)
    return found
