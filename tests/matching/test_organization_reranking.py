import json

import pytest
from matching_people import answers, outcomes

from ingest.matching.model import SHIPPED
from ingest.matching.organizations.features import FEATURES, FIELD_OF_OUTCOME
from ingest.matching.organizations.reranking import shipped_trees
from ingest.matching.organizations.trees import Trees
from ingest.matching.refit import refit

KNOWN = [
    {"id": "uni", "name": "University of Fenland", "country": "United Kingdom"},
    {"id": "bog", "name": "Bogmoss Hospital", "country": "United Kingdom"},
]
TEXT = "Surgery, Bogmoss Hospital, University of Fenland, Ely, UK"


def forks(node):
    return [node, *forks(node[3]), *forks(node[4])] if isinstance(node, list) else []


def test_trees_sum_their_leaves_and_credit_each_fork_to_its_feature(tmp_path):
    Trees([["a", 0.5, 0.25, -1.0, ["b", 2, 1.0, 0.5, 3.0]], 0.5]).save(tmp_path / "trees.json")
    trees = Trees.load(tmp_path / "trees.json")
    assert (trees.weigh({}), trees.weigh({"a": 1, "b": 2}), trees.weigh({"a": 1, "b": 3})) == (-0.5, 1.0, 3.5)
    assert trees.contributions({"a": 1, "b": 3}) == {"a": 0.75, "b": 2.0}


def test_the_shipped_trees_use_only_features_that_exist():
    used = {fork[0] for root in shipped_trees().roots for fork in forks(root)}
    assert used
    assert used <= {*FEATURES, *FIELD_OF_OUTCOME}


def test_the_evidence_sums_to_the_corrected_weight(db):
    rows = answers(db, "organizations", [{"id": "x", "name": TEXT}], KNOWN)
    assert {row["match"] for row in rows} == {"uni", "bog"}
    for row in rows:
        findings = row["evidence"]["fields"]
        assert sum(finding["weight"] for finding in findings) == pytest.approx(row["weight"], abs=0.06)
        assert {finding["field"] for finding in findings} & {feature.field for feature in FEATURES.values()}


def test_a_city_in_the_register_is_no_evidence_by_itself(db):
    incoming = [{"id": "x", "name": "Surgery, Bogmoss Hospital, UK"}]
    with_cities = [{**known, "city": "March"} for known in KNOWN]
    assert answers(db, "organizations", incoming, with_cities) == answers(db, "organizations", incoming, KNOWN)


def test_a_string_gets_the_same_answer_in_any_batch(db):
    alone = answers(db, "organizations", [{"id": "x", "name": TEXT}], KNOWN)
    incoming = [{"id": key, "name": TEXT} for key in "abx"] + [{"id": "c", "name": "Botany, Univ. of Fenland"}]
    rows = answers(db, "organizations", incoming, KNOWN, forbidden=[("a", "uni")])
    assert [row for row in rows if row["id"] == "x"] == alone
    assert [row["match"] for row in rows if row["id"] == "a"] == ["bog"]


def test_a_sites_weights_count_though_they_lack_some_fields(db, tmp_path):
    model = json.loads((SHIPPED / "organizations.json").read_text())
    del model["fields"]["other name"], model["fields"]["name"]["has its initials"]
    model["fields"]["kind of name"]["a hospital"] = {"m": 0.001, "u": 1}
    (tmp_path / "organizations.json").write_text(json.dumps(model))
    assert outcomes(db, "organizations", [{"id": "x", "name": TEXT}], KNOWN, models=tmp_path) == {"x": "uni"}


def test_a_site_can_train_on_affiliations(db):
    # At this site, a hospital's name in an affiliation never means the known one.
    incoming = [{"id": f"i{n}", "name": f"Ward {n}, Bogmoss Hospital, UK"} for n in range(40)]
    answers(db, "organizations", incoming, KNOWN)
    db.load("labels", "id varchar, match varchar, same boolean", [(row["id"], "bog", False) for row in incoming])
    result = refit(db, "organizations", "incoming", "known", "labels")
    assert (result.before.precision, result.after.precision) == (0, 1)
