import pytest
from matching_people import answers, outcomes

from ingest.matching.refit import refit

SITE = [
    {"id": "uni", "name": "University of Fenland", "acronyms": "UFEN", "ror": "https://ror.org/012345678"},
    {"id": "science", "name": "Faculty of Science", "parent_id": "uni"},
    {"id": "physics", "name": "Department of Physics", "parent_id": "science"},
    {"id": "moor", "name": "Moorside University", "aliases": "Universität Moorseite", "country": "Germany"},
    {"id": "moor-physics", "name": "Department of Physics", "parent": "Moorside University", "parent_id": "moor"},
    {"id": "fund", "name": "National Peat Research Foundation"},
    {"id": "acme", "name": "Acmetrix (United States)", "country": "United States"},
]


def own_name(db, name, known=SITE, **record):
    return outcomes(db, "organizations", [{"id": "x", "name": name, "whole": "true", **record}], known)["x"]


def named_in(db, text, known=SITE, **options):
    rows = answers(db, "organizations", [{"id": "x", "name": text}], known, **options)
    return {row["match"] for row in rows if row["decision"] == "match"}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("THE UNIVERSITY OF FENLAND", "uni"),
        ("Univ. of Fenland", "uni"),
        ("University of Fenland (UF)", "uni"),
        ("UFEN", "uni"),
        ("Universitat Moorseite", "moor"),
        ("NATL PEAT RES FOU", "fund"),
        ("Acmetrix, Inc.", "acme"),
        ("ACMETRIX CORP", "acme"),
        ("Department of Physics, Moorside University", "moor-physics"),
        ("Department of Botany, University of Fenland", "new"),
        ("University of Fenland Foundation", "new"),
        ("University of North Fenland", "new"),
        ("Fenland University", ["uni"]),
        ("Department of Physics", ["moor-physics", "physics"]),
    ],
)
def test_own_names(db, name, expected):
    assert own_name(db, name) == expected


@pytest.mark.parametrize("name", ["Physics", "Research Center", "The A", "物理学院"])
def test_the_same_name_matches_on_a_tiny_site(db, name):
    assert own_name(db, name, [{"id": "k", "name": name}]) == "k"
    assert named_in(db, name, [{"id": "k", "name": name}]) == {"k"}


def test_a_department_belongs_to_its_parent(db):
    assert own_name(db, "Department of Physics", parent_id="science") == "physics"
    assert own_name(db, "Physics Dept.", parent="University of Fenland") == "physics"
    assert own_name(db, "Department of Physics", parent="Bogside College") == "new"


def test_a_ror_id_outranks_the_name(db):
    assert own_name(db, "Fenland Polytechnic", ror="012345678") == "uni"
    assert own_name(db, "University of Fenland", ror="https://ror.org/087654321") == "new"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dept. of Physics, Univ. of Fenland, Ely, UK", {"physics", "uni"}),
        ("Department of Physics Moorside University 12345 Moorside Germany", {"moor-physics", "moor"}),
        ("Department of Physics, Bogside College, Ireland", set()),
        ("University of Fenland; National Peat Research Foundation", {"uni", "fund"}),
        ("1Department of Botany, University of Fenland. a@example.edu", {"uni"}),
        ("University of North Fenland, Ely", set()),
        ("Fenland State University, Ely", set()),
        ("Moorside University, Recife, Brazil", set()),
        ("Fenland, UK", set()),
        (",;()", set()),
    ],
)
def test_affiliation_strings(db, text, expected):
    assert named_in(db, text) == expected


def test_the_place_tells_namesakes_apart(db):
    known = [
        {"id": "uk", "name": "Saint Osric Hospital", "city": "Ely", "country": "United Kingdom"},
        {"id": "us", "name": "Saint Osric Hospital", "city": "Tampa", "country": "United States"},
    ]
    assert named_in(db, "Surgery, St. Osric Hospital, Tampa, FL 33601", known) == {"us"}
    assert named_in(db, "Surgery, St. Osric Hospital", known) == set()


def test_a_verdict_holds(db):
    assert named_in(db, "Botany, University of Fenland", forbidden=[("x", "uni")]) == set()


def test_parents_in_a_circle_do_no_harm(db):
    known = [{"id": "a", "name": "Moss Unit", "parent_id": "b"}, {"id": "b", "name": "Peat Unit", "parent_id": "a"}]
    assert own_name(db, "Moss Unit", known, parent="Peat Unit") == "a"


TOWNS = [
    {"id": "ely", "name": "University of Fenland, Ely", "city": "Ely", "country": "United Kingdom"},
    {"id": "march", "name": "University of Fenland, March", "city": "March", "country": "United Kingdom"},
    {"id": "moor", "name": "Moorside University", "city": "Ely", "country": "United Kingdom"},
    {"id": "town", "name": "University of Ely", "city": "Ely", "country": "United Kingdom"},
    {"id": "bog", "name": "Bogmoss Hospital", "aliases": "Bogmoss Hospital, Moorside University", "city": "Ely"},
    {"id": "second", "name": "Second Hospital of Quanling", "country": "China"},
    {"id": "veterans", "name": "Osric VA Medical Center", "country": "United States"},
    {"id": "harbour", "name": "Pearlbay Hospital", "country": "China"},
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("University of Fenland, School of Botany, Ely, UK", {"ely"}),
        ("Department of Botany Moorside University Ely UK", {"moor"}),
        ("Bogmoss Hospital, Moorside University, Ely, UK", {"bog", "moor"}),
        ("Surgery, 2nd Hospital of Quanling, China", {"second"}),
        ("Surgery, Osric Veterans Affairs Medical Center, USA", {"veterans"}),
        ("Surgery, Pearlbay Hospital, Hong Kong", {"harbour"}),
        ("Peat Works, UK. ann@moorside.university.example", set()),
    ],
)
def test_names_are_told_from_the_address(db, text, expected):
    assert named_in(db, text, TOWNS) == expected


def test_an_acronym_that_is_said_as_a_word_needs_no_capitals(db):
    known = [{"id": "k", "name": "Fenland Institute of Peat Research", "acronyms": "FIPRES", "city": "Ely"}]
    assert [row["match"] for row in answers(db, "organizations", [{"id": "x", "name": "Fipres, Ely"}], known)] == ["k"]


def test_an_abbreviated_state_tells_the_country(db):
    known = [
        {"id": "uk", "name": "Saint Osric Hospital", "country": "United Kingdom"},
        {"id": "us", "name": "Saint Osric Hospital", "country": "United States"},
    ]
    assert named_in(db, "Surgery, St. Osric Hospital, Bogville, Minn.", known) == {"us"}


@pytest.mark.parametrize("alias", ["Universität Moorseite", "Université de Lande", "沼地大学", "Университет Мурсайд"])
def test_an_exact_alias_links_as_a_name_does(db, alias):
    known = [{"id": "moor", "name": "Moorside University", "aliases": f"Moorside College|{alias}"}]
    assert own_name(db, alias, known) == own_name(db, alias.upper(), known) == "moor"


def test_an_exact_alias_outweighs_a_translated_name(db):
    known = [
        {"id": "moor", "name": "Moorside Physics Centre", "aliases": "Institut für Physik"},
        {"id": "other", "name": "Institute of Physics"},
        {"id": "third", "name": "Instituto de Física"},
    ]
    assert own_name(db, "Institut für Physik", known) == "moor"


def test_an_alias_yields_to_a_main_name_except_among_units(db):
    known = [{"id": "old", "name": "Moss Lab"}, {"id": "new-name", "name": "Bog Lab", "aliases": "Moss Lab"}]
    assert own_name(db, "Moss Lab", known) == "old"
    units = [{**unit, "parent": parent} for unit, parent in zip(known, ["Ely College", "March College"], strict=True)]
    assert own_name(db, "Moss Lab", units) == ["new-name", "old"]
    assert own_name(db, "Moss Lab", units, parent="March College") == "new-name"


def test_a_site_can_train_on_own_names(db):
    incoming = [{"id": f"i{n}", "name": "Fenland University", "whole": "true"} for n in range(20)]
    answers(db, "organizations", incoming, SITE)
    db.load("labels", "id varchar, match varchar, same boolean", [(row["id"], "uni", True) for row in incoming])
    result = refit(db, "organizations", "incoming", "known", "labels")
    assert (result.before.recall, result.after.recall) == (0, 1)
