import json

import pytest
from matching_people import answers, outcomes

from ingest.errors import InputError, UsageError
from ingest.matching.refit import refit

NAMES = [
    (f"{a}{b}ra", f"{b.title()}{a.lower()}son")
    for a in ("Ka", "Mi", "To", "Zu", "Pe", "Ha")
    for b in ("lo", "ni", "bu", "ve", "di")
]
KNOWN = [
    {"id": f"k{n}", "given_name": given, "family_name": family, "email": f"k{n}@example.edu"}
    for n, (given, family) in enumerate(NAMES)
]


def fitted(db, known, incoming, labels):
    answers(db, "people", incoming, known)
    db.load("labels", "id varchar, match varchar, same boolean", labels)
    return refit(db, "people", "incoming", "known", "labels")


def test_labels_move_the_weights_and_the_figures_show_it(db):
    # At this site the rooms in the two feeds never agree, even for the same person.
    known = [{**person, "extra_room": f"old {n}", "extra_desk": f"old {n}"} for n, person in enumerate(KNOWN)]
    incoming = [
        {**person, "id": f"i{n}", "extra_room": "x", "extra_desk": "y", "family_name": "Newname"}
        for n, person in enumerate(KNOWN)
    ]
    result = fitted(db, known, incoming, [(f"i{n}", f"k{n}", True) for n in range(30)])
    assert (result.before.recall, result.before.review) == (0, 1)
    assert (result.after.precision, result.after.recall) == (1, 1)
    assert db.column("show tables") == ["answers", "incoming", "known", "labels", "verdicts"]


def test_levels_that_no_label_shows_keep_their_weights_and_are_named(db, tmp_path):
    incoming = [{**person, "id": f"i{n}"} for n, person in enumerate(KNOWN)]
    result = fitted(db, KNOWN, incoming, [(f"i{n}", f"k{n}", True) for n in range(30)])
    assert "ORCID iD: differs" in result.defaults
    assert "e-mail: same" not in result.defaults
    result.model.save(tmp_path / "people.json")
    orcid = {"orcid": "0000-0002-1825-0097"}
    pair = [{"id": "x", "name": "P. Halloway", **orcid}], [{"id": "k", "name": "Pia Halloway", **orcid}]
    assert outcomes(db, "people", *pair, models=tmp_path) == {"x": "k"}


def test_without_labels_there_is_nothing_to_learn(db):
    with pytest.raises(UsageError, match="nothing to learn"):
        fitted(db, KNOWN, [{**KNOWN[0], "id": "x"}], [])


@pytest.mark.parametrize(
    "content", ["{", "[]", json.dumps({"prior": 2, "match_at": 0.9, "review_at": 0.2, "fields": {}})]
)
def test_a_broken_model_is_named(db, tmp_path, content):
    (tmp_path / "people.json").write_text(content)
    with pytest.raises(InputError, match=r"people\.json"):
        answers(db, "people", [{**KNOWN[0], "id": "x"}], KNOWN, models=tmp_path)
