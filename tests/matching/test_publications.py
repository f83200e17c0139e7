import random

import pytest
from matching_people import answers, outcomes

TITLE = "Carbon exchange of restored peatland under summer drought"
PAPER = {"title": TITLE, "authors": "Quaye, Mirela|Pell, Osric", "venue": "Journal of Fen Ecology", "year": "2020"}
PRINTED = {**PAPER, "volume": "12", "issue": "3", "pages": "101-118"}


def clusters(db, incoming, known=(), **options):
    return outcomes(db, "publications", incoming, list(known), **options)


def outcome(db, record, known, **options):
    """What a record is taken for, when production holds one work, k."""
    found = clusters(db, [{**record, "id": "x"}], [{**known, "id": "k"}], **options)["x"]
    return "new" if found == "x" else found


def test_spellings_of_a_doi_are_one_work_at_its_existing_id(db):
    incoming = [{"id": "a", "doi": "https://doi.org/10.5555/abc.9"}, {"id": "b", "doi": "doi:10.5555/ABC.9"}]
    assert clusters(db, incoming, [{"id": "k", "doi": "10.5555/AbC.9", "title": TITLE}]) == {"a": "k", "b": "k"}


def test_two_introductions_are_two_works_and_no_question(db):
    incoming = [
        {"id": "a", "title": "Introduction", "year": "2022", "doi": "10.5555/a1", "venue": "Fen Ecology"},
        {"id": "b", "title": "Introduction", "year": "2022", "doi": "10.5555/b2", "venue": "Moss Letters"},
    ]
    assert [(row["match"], row["decision"]) for row in answers(db, "publications", incoming, [])] == [
        ("a", "new"),
        ("b", "new"),
    ]


@pytest.mark.parametrize("known", [{}, {"year": "2020"}, {"authors": "Quaye M"}])
def test_a_distinctive_title_is_enough(db, known):
    assert outcome(db, {**PRINTED, "doi": "10.5555/a1"}, {"title": TITLE, **known}) == "k"


@pytest.mark.parametrize(
    "changes",
    [
        {"title": TITLE.upper() + "."},
        {"title": "Carbon exchange of <i>restored</i> peat&#108;and under summer drought"},
        {"title": "Carbon exchnage of restored peat-land under summer drought"},
        {"title": f"[{TITLE}]. [French]"},
        {"title": f"{TITLE}.[Erratum appears in J Fen Ecol. 2020;12(4):200 Note: Do, H [added]]"},
        {"title": "Kohlenstoffaustausch wiedervernässter Moore bei Sommerdürre"},
        {"authors": "m. quaye and o. pell.", "venue": "J. Fen Ecol.,", "year": "(2020).", "pages": "pp. 101-18"},
        {"year": "2019"},
        {"year": "2019", "pages": None, "title": TITLE.replace("peatland", "peatlend")},
        {"venue": "Journal of Fen Ecology.Conference: 9th Wetland Meeting, Ely.", "issue": "Suppl 1", "pages": None},
        {"volume": None, "issue": None, "pages": None},
    ],
)
def test_other_accounts_of_a_work_match(db, changes):
    assert outcome(db, {**PRINTED, **changes}, PRINTED) == "k"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"title": f"Erratum to: {TITLE}"}, {}),
        ({"title": f"{TITLE} (vol 12, pg 101, 2020)"}, {}),
        ({"title": f"Reply to comment on {TITLE}"}, {}),
        ({"venue": "bioRxiv"}, {}),
        ({"venue": None, "doi": "10.1101/2020.01.02.123456"}, {}),
        ({"venue": "Proceedings of the Wetland Conference"}, {}),
        ({"title": f"{TITLE}. Part I"}, {"title": f"{TITLE}. Part II"}),
        ({"title": f"{TITLE}: Part 2"}, {}),
        ({"title": f"{TITLE} in Wales"}, {"title": f"{TITLE} in Finland"}),
        ({"title": f"{TITLE} felt by men"}, {"title": f"{TITLE} felt by women"}),
        ({"title": f"{TITLE} and hepatitis B"}, {"title": f"{TITLE} and hepatitis C"}),
        ({"title": "Editorial"}, {"title": "Editorial"}),
        ({"title": "Editorial", "volume": "3", "issue": "1"}, {"title": "Editorial", "volume": "3", "issue": "2"}),
        ({"doi": "10.5555/a1"}, {"doi": "10.5555/b2"}),
        ({"pmid": "11"}, {"pmid": "12"}),
        ({"authors": "Do, Hanh|Tao, Jianhui"}, {}),
    ],
)
def test_look_alikes_are_not_merged(db, one, other):
    assert outcome(db, {**PAPER, **one}, {**PAPER, **other}) != "k"


@pytest.mark.parametrize("identifiers_only", [False, True])
def test_chapters_that_share_a_doi_stay_apart(db, identifiers_only):
    book = {"doi": "10.5555/book", "venue": "Handbook of Fens", "year": "2020", "authors": "Quaye, Mirela"}
    incoming = [
        {**book, "id": "a", "title": "Mosses of the northern fens", "pages": "1-20"},
        {**book, "id": "b", "title": "Water tables and drainage", "pages": "21-44"},
        {**book, "id": "c", "title": "Water Tables and Drainage", "pages": "21-44"},
    ]
    assert clusters(db, incoming, identifiers_only=identifiers_only) == {"a": "a", "b": "b", "c": "b"}


def test_greek_letters_may_be_spelled_out(db):
    assert outcome(db, {"title": f"{TITLE} and TGF-β"}, {"title": f"{TITLE} and TGF-beta"}) == "k"


def test_a_retitled_work_is_found_by_its_identifier(db):
    assert outcome(db, {"title": "Drought and the fen", "pmid": "PMID: 0042"}, {**PAPER, "pmid": "42"}) == "k"
    assert outcome(db, {"title": "Drought and the fen", "doi": "10.5555/a"}, {**PAPER, "doi": "10.5555/a"}) == "k"


def test_identifiers_only_ignores_titles(db):
    assert outcome(db, PRINTED, PRINTED, identifiers_only=True) == "new"


def test_a_vague_record_does_not_chain_two_works(db):
    incoming = [{**PAPER, "id": "a", "doi": "10.5555/a1"}, {"id": "b", "title": TITLE}]
    found = clusters(db, [*incoming, {**PAPER, "id": "c", "doi": "10.5555/b2"}])
    assert (found["a"], found["c"]) == ("a", "c")


def test_twins_in_production_are_a_question_unless_an_identifier_decides(db):
    known = [{**PRINTED, "id": "k1"}, {**PRINTED, "id": "k2", "pmid": "42"}]
    assert clusters(db, [{**PRINTED, "id": "a"}], known) == {"a": ["k1", "k2"]}
    assert clusters(db, [{**PRINTED, "id": "a", "pmid": "42"}], known) == {"a": "k2"}


def test_a_verdict_holds_even_through_a_third_record(db):
    incoming = [{**PRINTED, "id": "a"}, {**PRINTED, "id": "b"}]
    found = clusters(db, incoming, [{**PRINTED, "id": "k"}], forbidden=[("a", "k")])
    assert found == {"a": "a", "b": "k"}


def test_evidence_names_each_field(db):
    (row,) = answers(db, "publications", [{**PRINTED, "id": "a", "pmid": "42"}], [{**PAPER, "id": "k", "pmid": "42"}])
    says = {finding["field"]: finding["says"] for finding in row["evidence"]["fields"]}
    assert says == {"PMID": "same PMID", "title": "agrees", "authors": "agree", "year": "agrees", "venue": "agrees"}


def test_many_copies_form_one_cluster_in_any_row_order(db):
    copies = [{**(PRINTED if n % 2 else PAPER), "id": f"r{n:03}"} for n in range(150)]
    first = answers(db, "publications", copies, [])
    random.Random(1).shuffle(copies)
    assert answers(db, "publications", copies, []) == first
    assert {row["match"] for row in first} == {"r000"}


def test_records_with_nothing_in_them_are_new(db):
    assert clusters(db, [{"id": "a", "title": ""}, {"id": "b", "title": "?", "pages": "9" * 50}]) == {
        "a": "a",
        "b": "b",
    }
