import pytest
from matching_people import answers, outcomes

MIRELA = {"id": "mirela", "given_name": "Mirela", "family_name": "Quaye"}
OTHERS = [{"id": "osric", "name": "Pell Jr., Osric"}, {"id": "hanh", "name": "Do, Hanh"}]


def outcome(db, record, known, **options):
    return outcomes(db, "people", [{"id": "x", **record}], known, **options)["x"]


@pytest.mark.parametrize(
    ("known", "expected"), [([], "new"), (OTHERS, "new"), ([MIRELA], "mirela"), ([MIRELA, *OTHERS], "mirela")]
)
def test_small_sites_without_email(db, known, expected):
    assert outcome(db, {"name": "Mirela Quaye", "email": ""}, known) == expected


@pytest.mark.parametrize(
    ("known", "incoming"),
    [
        ("Noé D'Arvelle", "NOE D’ARVELLE"),
        ("Noé D'Arvelle", "Noe\u0301 D'Arvelle"),
        ("Noé D'Arvelle", "No&eacute; D&#39;Arvelle"),
        ("Jürgen Müller", "Mueller, Juergen"),
        ("Jürgen Müller", "Jurgen Muller"),
        ("Jan van der Berg", "Vanderberg, Jan"),
        ("Osric Pell", "Pell Jr., Osric"),
        ("Tao, Jian-Hui", "Tao, Jianhui"),
        ("Tao, Jianhui", "Tao Jianhui"),
        ("Olga Ivanova", "Иванова, Ольга"),
        ("Li, Wei", "LI, WEI"),
        ("Wang, Wei", "王伟"),
        ("Wang, Wei", "Wei\x1fWang"),
    ],
)
def test_spellings_of_one_name_match(db, known, incoming):
    assert outcome(db, {"name": incoming}, [{"id": "k", "name": known}]) == "k"


def test_a_similar_given_name_in_the_same_unit_is_not_linked(db):
    known = [{"id": "k", "name": "Jianhui Tao", "units": "chemistry"}]
    assert outcome(db, {"name": "Jianmei Tao", "units": "chemistry"}, known) != "k"


@pytest.mark.parametrize(
    ("known", "incoming"),
    [
        ({"name": "Mirela Quaye"}, {"name": "M. Quaye"}),
        ({"name": "Robert Quaye"}, {"name": "Bob Quaye"}),
        ({"name": "Mirela Quaye-Pell"}, {"name": "Mirela Quaye"}),
        ({"name": "Mirela A. Quaye"}, {"name": "Mirela B. Quaye"}),
        ({"name": "Mirela Quaye", "email": "mq1@example.edu"}, {"name": "Mirela Quaye", "email": "mq2@example.edu"}),
        ({"name": "Mirela Quaye", "extra_born": "1970-01-02"}, {"name": "Mirela Quaye", "extra_born": "1985-11-30"}),
        ({"name": "Ana Quaye", "email": "quaye@example.edu"}, {"name": "Boris Quaye", "email": "quaye@example.edu"}),
    ],
)
def test_doubtful_pairs_are_questions(db, known, incoming):
    assert outcome(db, incoming, [{"id": "k", **known}]) == ["k"]


@pytest.mark.parametrize(
    ("field", "ours", "theirs"),
    [("orcid", "0000-0002-1825-0097", "0000-0001-5109-3700"), ("identifiers", "staff:1", "staff:2")],
)
def test_another_identifier_prevents_a_link(db, field, ours, theirs):
    assert outcome(db, {"name": "Mirela Quaye", field: ours}, [{**MIRELA, field: theirs}]) != "mirela"


def test_an_identifier_links_whatever_the_name(db):
    known = [{**MIRELA, "orcid": "0000-0002-1825-0097"}]
    record = {"id": "x", "name": "Ela Pell", "orcid": "https://orcid.org/0000-0002-1825-0097"}
    (row,) = answers(db, "people", [record], known, identifiers_only=True)
    assert (row["match"], row["evidence"]["fields"][0]["says"]) == ("mirela", "same ORCID iD")
    assert outcome(db, {"name": "Mirela Quaye"}, known, identifiers_only=True) == "new"


def test_an_address_follows_a_change_of_family_name(db):
    known = [{**MIRELA, "email": "mq@example.edu"}]
    assert outcome(db, {"name": "Mirela Pell", "email": "MQ@Example.edu"}, known) == "mirela"


def test_a_former_name_matches(db):
    assert outcome(db, {"name": "Mirela Pell"}, [MIRELA, {**MIRELA, "family_name": "Pell"}]) == "mirela"


def test_namesakes_are_a_question_until_a_verdict_or_a_field_parts_them(db):
    known = [{**MIRELA, "id": "a", "email": "a@example.edu"}, {**MIRELA, "id": "b", "email": "b@example.edu"}]
    assert outcome(db, {"name": "Mirela Quaye"}, known) == ["a", "b"]
    assert outcome(db, {"name": "Mirela Quaye"}, known, forbidden=[("x", "a")]) == "b"
    assert outcome(db, {"name": "Mirela Quaye", "email": "a@example.edu"}, known) == "a"


def test_two_records_cannot_both_take_a_person_by_name_alone(db):
    incoming = [{**MIRELA, "id": "x"}, {**MIRELA, "id": "y"}]
    assert outcomes(db, "people", incoming, [MIRELA]) == {"x": ["mirela"], "y": ["mirela"]}


def test_named_fields_outweigh_typing_errors_and_appear_in_the_evidence(db):
    details = {"extra_born": "1970-01-02", "extra_street": "12 Larch Walk"}
    (row,) = answers(db, "people", [{"id": "x", "name": "Mirlea Qauye", **details}], [{**MIRELA, **details}, *OTHERS])
    assert (row["decision"], row["match"]) == ("match", "mirela")
    assert {"born", "street"} <= {finding["field"] for finding in row["evidence"]["fields"]}


def test_a_field_with_one_value_for_everybody_is_ignored(db):
    known = [{**person, "extra_source": "payroll"} for person in [MIRELA, *OTHERS]]
    assert outcome(db, {"name": "Mirela Quaye", "extra_source": "directory"}, known) == "mirela"


def test_nameless_records_match_nobody(db):
    assert outcome(db, {"name": ""}, [{"id": "k", "name": ""}, {"id": "l", "name": "?"}]) == "new"
