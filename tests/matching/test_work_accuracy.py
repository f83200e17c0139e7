"""Guards the figures in docs/matching.md, on the half of each labelled set that is not trained on."""

import runpy
import shlex
import sys
from pathlib import Path

import pytest

COMMAND = shlex.join([str(Path(sys.executable).with_name("vivo-ingest")), "match"])


@pytest.mark.parametrize(
    ("name", "f1", "precision"),
    [
        ("publications-dblp-acm", 0.98, 0.99),
        ("publications-dblp-scholar", 0.87, 0.98),
        ("publications-cora", 0.9, 0.9),
        ("publications-digital-work", 0.994, 0.99),
        ("publications-haematology", 0.81, 0.97),
        ("publications-stroke", 0.997, 0.995),
        ("journals-abbreviations", 0.958, 0.98),
        ("journals-issn", 0.945, 0.99),
        ("affiliations-crossref", 0.877, 0.945),
        ("affiliations-s2aff", 0.835, 0.905),
    ],
)
def test_labelled_sets(shared, name, f1, precision):
    score = runpy.run_path(str(shared / "tools" / "score-matching"))["score"]
    figures = score(COMMAND, shared / "data" / "matching" / name, "test")
    assert figures["f1"] >= f1
    assert figures["precision"] >= precision
    assert figures["review"] <= 0.1
