"""Trains the shipped weights for authors or people, on the train half of each labelled set, and reports figures.

python training/persons.py train authors
python training/persons.py report authors
"""

import argparse
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from person_sets import (
    initials_only,
    load_authors,
    load_people,
    load_university,
    miscalibration,
    some_initials,
    with_emails,
)

from ingest.matching import match, run
from ingest.matching.fitting import Examples, fit, read_examples
from ingest.matching.job import Job, matcher_of
from ingest.matching.model import SHIPPED, Model
from ingest.matching.scoring import fields_in
from ingest.pipeline.tables import Tables

Loader = Callable[[Tables], None]
AUTHOR_SETS = ["arnetminer", "dblp-han-kim", "acl-orcid"]
ADDRESS = ["street_number", "address_1", "address_2", "suburb", "postcode", "state"]
FEBRL = [*ADDRESS, "date_of_birth"]
HISTORICAL = ["dob", "birth_place", "postcode_fake", "gender", "occupation"]

START = {
    "authors": {"prior": 0.4, "match_at": 0.6, "review_at": 0.4},
    "people": {"prior": 0.02, "match_at": 0.9, "review_at": 0.2},
}
PULL = {"authors": 10, "people": 100}
"""The labelled people are synthetic, with far more typing errors than a staff feed, so the defaults count for more."""

# Each set with the number of times that its pairs count: real bylines outweigh derived and invented ones.
TRAINING: dict[str, list[tuple[Loader, int]]] = {
    "authors": [
        *((partial(load_authors, name=name), 10) for name in AUTHOR_SETS),
        *((partial(load_authors, name=name, change=initials_only), 2) for name in AUTHOR_SETS),
        *((partial(load_authors, name=name, change=some_initials), 2) for name in AUTHOR_SETS),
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
    """Authors are fitted twice, because the weights decide which links become evidence for the others."""
    start = model = Model(matcher_of(kind).FIELDS, **START[kind])
    for _ in range(2 if kind == "authors" else 1):
        examples: Examples = Counter()
        for load, times in TRAINING[kind]:
            examples.update({group: count * times for group, count in _examples(kind, model, load).items()})
        model = fit(start, examples, pull=PULL[kind], rounds=30)
    model.save(SHIPPED / f"{kind}.json")


def _examples(kind: str, model: Model, load: Loader) -> Examples:
    with Tables() as db, TemporaryDirectory() as folder:
        load(db)
        model.save(Path(folder) / f"{kind}.json")
        run(db, Job(kind, "incoming", "known", "answers", models=Path(folder)))
        labelled = """(select s.*, s.match is not distinct from truth.match as same
            from m_scored s join truth using (id) where part = 'train')"""
        return read_examples(db, replace(model, fields=fields_in(db, "m_scored", model.fields)), labelled)


def measure(kind: str, load: Loader, part: str = "test") -> dict[str, float]:
    """Figures of the automatic links."""
    with Tables() as db:
        load(db)
        match(db, kind, "incoming", "known", into="answers")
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
        figures["miscalibration"] = miscalibration(db, "from judged")
    return {name: round(value, 4) for name, value in figures.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=["train", "report"])
    parser.add_argument("kind", choices=sorted(START))
    arguments = parser.parse_args()
    if arguments.action == "train":
        train(arguments.kind)
    else:
        for name, loader in REPORTED[arguments.kind].items():
            print(name, measure(arguments.kind, loader), flush=True)
