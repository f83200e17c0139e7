"""Guards the figures in docs/matching.md, on the half of each labelled set that is not trained on."""

import importlib
from functools import partial
from pathlib import Path

import pytest


@pytest.fixture
def persons(shared, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "training")
    return importlib.import_module("persons")


@pytest.mark.parametrize(
    ("kind", "name", "f1", "precision"),
    [
        ("authors", "arnetminer", 0.925, 0.97),
        ("authors", "dblp-han-kim", 0.92, 0.97),
        ("authors", "acl-orcid", 0.975, 0.985),
        ("authors", "arnetminer, initials", 0.88, 0.98),
        ("authors", "arnetminer, e-mails", 0.93, 0.965),
        ("authors", "pubmed, initials", 0.97, 0.98),
        ("people", "febrl4", 0.99, 0.995),
        ("people", "febrl3, 70% known", 0.99, 0.995),
    ],
)
def test_labelled_sets(persons, kind, name, f1, precision):
    figures = persons.measure(kind, persons.REPORTED[kind][name])
    assert figures["f1"] >= f1
    assert figures["precision"] >= precision
    assert figures["review"] <= 0.1
    assert figures["miscalibration"] <= 0.04


def test_first_night_of_a_university(persons):
    figures = persons.measure("authors", partial(persons.load_university, works=10_000, seed=1))
    assert figures["precision"] >= 0.995
    assert figures["recall"] >= 0.98
