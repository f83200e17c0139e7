"""Trains the shipped weights for authors or people, on the train half of each labelled set, and reports figures.

python training/persons.py train authors
python training/persons.py validate authors
python training/persons.py report authors
"""

import argparse
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from person_sets import (
    initials_only,
    load_authors,
    load_people,
    load_pubmed,
    load_university,
    miscalibration,
    some_initials,
    with_emails,
)

from ingest.matching import match, run
from ingest.matching.fitting import Examples, fit, read_examples
from ingest.matching.job import Job, matcher_of
from ingest.matching.model import SHIPPED, Model
from ingest.pipeline.tables import Tables

FOLD = "digest(coalesce(truth.match, truth.id)) % 2"
Loader = Callable[[Tables], None]
AUTHOR_SETS = ["arnetminer", "dblp-han-kim", "acl-orcid"]
ADDRESS = ["street_number", "address_1", "address_2", "suburb", "postcode", "state"]
FEBRL = [*ADDRESS, "date_of_birth"]
HISTORICAL = ["dob", "birth_place", "postcode_fake", "gender", "occupation"]

START = {
    "authors": {"prior": 0.4, "match_at": 0.7, "review_at": 0.55},
    "people": {"prior": 0.02, "match_at": 0.9, "review_at": 0.2},
}
PULL = {"authors": 7, "people": 100}
"""The labelled people are synthetic, with far more typing errors than a staff feed, so the defaults count for more."""

# Each set with the number of times that its pairs count: real bylines outweigh derived and invented ones.
TRAINING: dict[str, list[tuple[Loader, int]]] = {
    "authors": [
        *((partial(load_authors, name=name), 10) for name in AUTHOR_SETS),
        *((partial(load_authors, name=name, change=initials_only), 6) for name in AUTHOR_SETS),
        *((partial(load_authors, name=name, change=some_initials), 2) for name in AUTHOR_SETS),
        (load_pubmed, 6),
        (partial(load_university, works=10_000, seed=2, untidy=True), 1),
        (partial(load_university, works=300, seed=4, untidy=True), 1),
        (partial(load_university, works=20_000, seed=5, untidy=True, known_share=0.9), 1),
    ],
    "people": [
        (partial(load_people, name="febrl4", extras=extras, known_share=0.7), 1)
        for extras in (FEBRL, ["date_of_birth"], ["postcode", "state"], ["address_1", "suburb"], [])
    ],
}
REPORTED: dict[str, dict[str, Loader]] = {
    "authors": {
        **{name: partial(load_authors, name=name) for name in AUTHOR_SETS},
        **{f"{name}, initials": partial(load_authors, name=name, change=initials_only) for name in AUTHOR_SETS},
        **{f"{name}, e-mails": partial(load_authors, name=name, change=with_emails) for name in AUTHOR_SETS},
        "pubmed, initials": load_pubmed,
        "university, first night": partial(load_university, works=100_000, seed=1),
        "university, later night": partial(load_university, works=100_000, seed=1, known_share=0.995),
    },
    "people": {
        "febrl4": partial(load_people, name="febrl4", extras=FEBRL),
        "febrl4, 70% known": partial(load_people, name="febrl4", extras=FEBRL, known_share=0.7),
        "febrl4, 70% known, birth date": partial(load_people, name="febrl4", extras=["date_of_birth"], known_share=0.7),
        "febrl3, 70% known": partial(load_people, name="febrl3", extras=FEBRL, known_share=0.7),
        "historical-50k, 70% known": partial(load_people, name="historical-50k", extras=HISTORICAL, known_share=0.7),
    },
}


def train(kind: str) -> None:
    _fitted(kind, sum(_examples(kind), Counter())).save(SHIPPED / f"{kind}.json")


def cross_validate(kind: str) -> None:
    """Prints figures for the train half, each fold of which is matched with weights fitted to the other."""
    examples = _examples(kind)
    with TemporaryDirectory() as one, TemporaryDirectory() as other:
        for folder, learnt in ((one, examples[1]), (other, examples[0])):
            _fitted(kind, learnt).save(Path(folder) / f"{kind}.json")
        for name, load in REPORTED[kind].items():
            if not name.startswith("university"):
                print(name, measure(kind, load, "train", [Path(one), Path(other)]), flush=True)


def _fitted(kind: str, examples: Examples) -> Model:
    return fit(Model(matcher_of(kind).FIELDS, **START[kind]), examples, pull=PULL[kind], rounds=30)


def _examples(kind: str) -> list[Examples]:
    """The labelled pairs of each fold of the train half."""
    folds: list[Examples] = [Counter(), Counter()]
    for load, times in TRAINING[kind]:
        with Tables() as db:
            load(db)
            run(db, job := Job(kind, "incoming", "known", "answers"))
            for fold, examples in enumerate(folds):
                labelled = f"""(select s.*, s.match is not distinct from truth.match as same
                    from m_scored s join truth using (id) where part = 'train' and {FOLD} = {fold})"""
                found = read_examples(db, job.linkages[0].model, labelled)
                examples.update({group: count * times for group, count in found.items()})
    return folds


def measure(kind: str, load: Loader, part: str = "test", models: Sequence[Path | None] = (None,)) -> dict[str, float]:
    """Figures of the automatic links. With two `models`, each answers for its fold."""
    with Tables() as db:
        load(db)
        for fold, folder in enumerate(models):
            match(db, kind, "incoming", "known", into=f"answers_{fold}", models=folder)
        db.make(
            "answers",
            " union all ".join(
                f"from answers_{fold} where id in (select id from truth where {FOLD} % {len(models)} = {fold})"
                for fold in range(len(models))
            ),
        )
        db.make(
            "judged",
            """select answers.*, answers.match = truth.match as is_right from answers join truth using (id)
            where part = $part""",
            part=part,
        )
        (figures,) = db.rows(
            """select count_if(is_right is true) / count(*) as precision,
                count_if(is_right is true) / any_value(wanted) as recall,
                2 * precision * recall / (precision + recall) as f1,
                (select count(distinct id) filter (decision = 'review') / count(distinct id) from answers) as review
            from judged, (select count(match) as wanted from truth where part = $part) where decision = 'match'""",
            part=part,
        )
        figures["precision at 0.99"] = db.value(
            "select avg((is_right is true)::int) from judged where decision = 'match' and probability >= 0.99"
        )
        figures["miscalibration"] = miscalibration(db, "from judged")
    return {name: round(value or 0, 4) for name, value in figures.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=["train", "validate", "report"])
    parser.add_argument("kind", choices=sorted(START))
    arguments = parser.parse_args()
    if arguments.action == "train":
        train(arguments.kind)
    elif arguments.action == "validate":
        cross_validate(arguments.kind)
    else:
        for name, loader in REPORTED[arguments.kind].items():
            print(name, measure(arguments.kind, loader), flush=True)
