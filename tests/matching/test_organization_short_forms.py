import pytest
from matching_people import outcomes

SHORT_FORMS = {
    "California Institute of Technology": ["Caltech", "CALTECH", "Cal Tech"],
    "Georgia Institute of Technology": ["Georgia Tech"],
    "University of Massachusetts Amherst": ["UMass Amherst"],
    "The Pennsylvania State University": ["Penn State"],
    "University of California, Davis": ["UC Davis", "U.C. Davis", "uc davis"],
    "University of California, Los Angeles": ["UCLA"],
    "Massachusetts Institute of Technology": ["MIT", "M.I.T."],
    "Università di Bologna": ["UniBo", "Unibo"],
    "Politecnico di Milano": ["PoliMi"],
    "Virginia Polytechnic Institute and State University": ["Virginia Tech"],
    "Delft University of Technology": ["TU Delft"],
    "Katholieke Universiteit Leuven": ["KU Leuven"],
    "University of Toronto": ["UofT"],
    "Johns Hopkins University": ["Johns Hopkins"],
    "Department of Electrical and Computer Engineering": ["ECE"],
}
KNOWN = [{"id": name, "name": name} for name in SHORT_FORMS]


def answered(db, texts, known=KNOWN, **record):
    return outcomes(db, "organizations", [{"id": text, "name": text, **record} for text in texts], known)


def test_a_short_form_of_an_own_name_is_a_question(db):
    expected = {short: [name] for name, shorts in SHORT_FORMS.items() for short in shorts}
    assert answered(db, expected, whole="true") == expected


def test_a_short_affiliation_is_at_least_a_question(db):
    meant = {short: name for name, shorts in SHORT_FORMS.items() for short in shorts}
    meant["Caltech, CA 91125, USA"] = "California Institute of Technology"
    found = answered(db, meant)
    assert [text for text, name in meant.items() if found[text] != name and name not in list(found[text])] == []


def test_other_names_raise_no_question(db):
    texts = ["Calgene", "Georgia Power", "UC Irvine", "Penn Museum", "MI", "MITRE", "Unilever", "Davis", "Tech", "Toro"]
    texts += ["University of Virginia", "Pennsylvania University", "California", "State", "1234", "?"]
    assert answered(db, texts, whole="true") == dict.fromkeys(texts, "new")


@pytest.mark.parametrize(("parent", "expected"), [("Fenland College", ["unit"]), ("Bogside College", "new")])
def test_a_parent_can_rule_out_a_short_form_but_not_link_it(db, parent, expected):
    known = [{"id": "unit", "name": "Peat and Moss Laboratory", "parent": "Fenland College"}]
    assert answered(db, ["PML"], known, whole="true", parent=parent) == {"PML": expected}


def test_a_known_short_form_links(db):
    known = [{"id": "k", "name": "California Institute of Technology", "aliases": "Caltech"}, *KNOWN[1:]]
    known.append({"id": "other", "name": "Calgary Institute of Technology"})
    assert answered(db, ["Caltech"], known, whole="true") == {"Caltech": "k"}


def test_a_known_acronym_alone_in_an_affiliation_is_never_new(db):
    known = [{"id": "k", "name": "Fenland Peat Works", "acronyms": "FPW"}]
    assert answered(db, ["FPW"], known)["FPW"] in ("k", ["k"])
