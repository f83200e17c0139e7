import pytest
from matching_people import outcomes

GRANT = {"title": "Carbon exchange of restored peatland", "funder": "National Peat Foundation", "start": "2020-01-01"}
OTHER = {"title": "Training nurses in rural clinics", "funder": "National Peat Foundation", "start": "2020-01-01"}


def outcome(db, record, *known, **options):
    rows = [{"id": f"k{n}", **row} for n, row in enumerate(known)]
    return outcomes(db, "grants", [{"id": "x", **record}], rows, **options)["x"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("5R01HL056921-09", "R01 HL 56921"),
        ("R01 HL056921-06A1S1", "HL056921"),
        ("NSF 0420766 MCB", "MCB-0420766"),
        ("Grant No. 0420766", "0420766"),
        ("de-fc36-06go16085", "DEFC36‐06GO16085"),
    ],
)
def test_spellings_of_an_award_number_match(db, one, other):
    known = {"award_number": other, "funder": "National Peat Foundation"}
    assert outcome(db, {"award_number": one, "funder": "NATL PEAT FDN"}, known) == "k0"


@pytest.mark.parametrize("junk", ["MULTIPLE SPONSORS", "NULL", "n/a", "0000", "FY 2019-20", "99999", "1"])
def test_junk_is_no_award_number(db, junk):
    assert outcome(db, {**GRANT, "award_number": junk}, {**OTHER, "award_number": junk}) == "new"


def test_a_number_that_covers_several_grants_identifies_none(db):
    titles = ["Moss census", "Drainage survey", "Nurse training"]
    known = [{"title": title, "funder_id": "f", "award_number": "008-A9"} for title in titles]
    assert outcome(db, {"title": "Bridge repair", "funder_id": "f", "award_number": "008-A9"}, *known) == "new"


def test_a_short_number_means_nothing_at_another_funder(db):
    assert outcome(db, {"award_number": "1234", "funder_id": "f"}, {"award_number": "1234", "funder_id": "g"}) == "new"


def test_a_distinctive_title_matches_unless_something_is_against_it(db):
    assert outcome(db, GRANT, {"title": GRANT["title"].upper()}) == "k0"
    assert outcome(db, {**GRANT, "award_number": "A-1001"}, {**GRANT, "award_number": "A-2002"}) != "k0"
    assert outcome(db, {**GRANT, "local_id": "1"}, {**GRANT, "local_id": "2"}) == "new"
    assert outcome(db, {**GRANT, "start": "2023-01-01"}, GRANT) != "k0"


def test_a_local_id_picks_among_namesakes(db):
    known = [{**GRANT, "local_id": "0041"}, {**GRANT, "local_id": "0042"}]
    assert outcome(db, {**GRANT, "local_id": "42"}, *known) == "k1"
    assert outcome(db, GRANT, *known) == ["k0", "k1"]


def test_identifiers_only_ignores_titles(db):
    assert outcome(db, GRANT, GRANT, identifiers_only=True) == "new"
