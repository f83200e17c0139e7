import pytest
from matching_people import outcomes

from ingest.matching import match

FIELD_NOTES = {"id": "k", "title": "Field Notes", "issn": "1234-5679", "eissn": "2345-6787"}


def outcome(db, record, known, **options):
    return outcomes(db, "journals", [{"id": "x", **record}], known, **options)["x"]


def grouped(db, *mentions, **options):
    """For each (title, issn) in turn, the place of its group's first member, or None if it is asked about."""
    db.load("mentions", "id varchar, title varchar, issn varchar", ((str(n), *row) for n, row in enumerate(mentions)))
    match(db, "journals", "mentions", None, into="groups", **options)
    return db.column("select min(if(decision = 'review', null, match::int)) from groups group by id order by id")


def test_the_same_title_with_another_issn_is_another_journal(db):
    assert outcome(db, {"title": "Field Notes", "issn": "3456-7895"}, [FIELD_NOTES]) == "new"


@pytest.mark.parametrize("issn", ["23456787", "ISSN 2345‐6787 (online)", "9999-9994|1234-5679"])
def test_any_spelling_of_either_issn_matches(db, issn):
    assert outcome(db, {"title": "Field Not.", "issn": issn}, [FIELD_NOTES]) == "k"


def test_one_issn_each_may_be_print_and_online(db):
    known = [{"id": "k", "title": "Field Notes", "issn": "1234-5679"}]
    assert outcome(db, {"title": "Field Notes", "issn": "2345-6787"}, known) == ["k"]


@pytest.mark.parametrize(
    ("incoming", "known"),
    [
        ("Moss", "Moss"),
        ("AFE Arch Moss Ecol", "A.F.E. archives of moss ecology"),
        ("MOSS &amp; LICHEN", "The Moss and Lichen"),
        ("苔藓学报", "苔藓学报"),
        ("J. Fen Ecol.", "Journal of Fen Ecology"),
        ("Journal of Fen Ecology", "J Fen Ecol"),
        ("Proc Natl Fen Soc", "Proceedings of the National Fen Society"),
        ("Z Angew Moorforsch", "Zeitschrift für angewandte Moorforschung"),
        ("Urban For Fen Ecol", "Urban Forestry & Fen Ecology"),
        ("Fen Ecol", "Fen ecology : official journal of the Fen Society"),
        ("Fen Ecology (Example Press)", "Fen Ecology"),
    ],
)
def test_spellings_of_a_title_match(db, incoming, known):
    assert outcome(db, {"title": incoming}, [{"id": "k", "title": known}, {"id": "other", "title": "Peat"}]) == "k"


@pytest.mark.parametrize(
    ("incoming", "known"),
    [
        ("Fen Research Part A", "Fen Research Part B"),
        ("Physical Fen Review A", "Physical Fen Review E"),
        ("Fen Ecology", "Journal of Fen Ecology"),
        ("Journal of Fen Ecology", "Journal of Applied Fen Ecology"),
        ("Fen Ecology Letters", "Fen Ecology"),
        ("Fen Ecology. Supplement", "Fen Ecology"),
        ("Fen", "Fenland"),
        ("Fen", "Fens"),
        ("Journal for Fen Ecology", "Journal of Forest Fen Ecology"),
    ],
)
def test_sister_journals_are_not_merged(db, incoming, known):
    assert outcome(db, {"title": incoming}, [{"id": "k", "title": known}]) != "k"


def test_an_abbreviation_that_fits_two_journals_is_a_question_until_a_verdict(db):
    known = [{"id": "a", "title": "Journal of Fen Ecology"}, {"id": "b", "title": "Journal of Fen Ecologists"}]
    assert outcome(db, {"title": "J Fen Ecol"}, known) == ["a", "b"]
    assert outcome(db, {"title": "J Fen Ecol"}, known, forbidden=[("x", "b")]) == "a"


def test_a_listed_abbreviation_matches(db):
    assert outcome(db, {"title": "JFE"}, [{"id": "k", "title": "Moorkunde", "abbreviations": "Moork.|JFE"}]) == "k"


def test_identifiers_only_ignores_titles(db):
    assert outcome(db, {"title": "Field Notes"}, [FIELD_NOTES], identifiers_only=True) == "new"


def test_issns_chain_mentions_and_keep_namesakes_apart(db):
    assert grouped(
        db,
        ("J Fen Ecol", None),
        ("Journal of Fen Ecology", "1234-5679"),
        ("The journal of fen ecology", None),
        ("Fen Ecol. J.", "1234-5679|2345-6787"),
        (None, "2345-6787"),
        ("Journal of Fen Ecology", "3456-7895"),
    ) == [None, 1, None, 1, 1, 5]


def test_spellings_without_an_issn_join_the_one_journal_that_they_fit(db):
    mentions = [("J Fen Ecol", None), ("Journal of Fen Ecology", "1234-5679"), ("The journal of fen ecology", None)]
    assert grouped(db, *mentions, ("J. Fen Ecol.", None), ("Peat", None), ("PEAT", None)) == [0, 0, 0, 0, 4, 4]


def test_an_ambiguous_abbreviation_joins_no_group(db):
    titles = ["J Fen Ecol", "Journal of Fen Ecology", "Journal of Fen Ecologists"]
    assert grouped(db, *((title, None) for title in titles)) == [None, 1, 2]
