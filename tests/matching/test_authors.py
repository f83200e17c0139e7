import random

import pytest
from matching_people import answers, outcomes

ORCID = "0000-0002-1825-0097"


def staff(key, given, family, unit="Department of Chemistry", **more):
    profile = {"affiliation": f"{unit}, Example University", "email": f"{key}@example.edu", "home": "true"}
    return {"id": key, "given_name": given, "family_name": family, **profile, **more}


PIA = staff("pia", "Pia", "Halloway")
SITE = [PIA, staff("jianhui", "Jianhui", "Tao"), staff("osric", "Osric", "Pell", "Department of History")]
MOSS = {
    "title": "Carbon uptake of peatland mosses",
    "venue": "Bryology Letters",
    "coauthors": "Ngozi Varga|Ilse Brandvold",
}


def outcome(db, mention, known=SITE, **options):
    return outcomes(db, "authors", [{"id": "x", "title": "On ferns", **mention}], known, **options)["x"]


@pytest.mark.parametrize(("known", "expected"), [([], "new"), (SITE[1:], "new"), ([PIA], "pia"), (SITE, "pia")])
def test_a_full_unshared_name_links_on_a_small_site(db, known, expected):
    assert outcome(db, {"name": "Halloway, Pia"}, [{**person, "email": ""} for person in known]) == expected


@pytest.mark.parametrize(
    "known", [[PIA], SITE, [{**PIA, "affiliation": ""}], [{**PIA, "affiliation": "", "email": ""}]]
)
@pytest.mark.parametrize(
    "affiliation", ["Other University", "Department of Chemistry, Other University, Oslo", "New Example University"]
)
def test_another_institution_prevents_a_link(db, known, affiliation):
    assert outcome(db, {"name": "Pia Halloway", "affiliation": affiliation}, known) != "pia"


@pytest.mark.parametrize("known", [[PIA], SITE, [{**PIA, "affiliation": ""}]])
@pytest.mark.parametrize(
    "affiliation",
    [
        "Example University",
        "Dept. of Chemistry, Example Univ., Leeds",
        "Oslo Institute; The Example University",
        "Moss Lab. Electronic address: pia@example.edu.",
    ],
)
def test_the_home_institution_is_recognised(db, known, affiliation):
    assert outcome(db, {"name": "Pia Halloway", "affiliation": affiliation}, known) == "pia"


def test_initials_alone_are_a_question(db):
    assert outcome(db, {"name": "Halloway P"}) == ["pia"]


@pytest.mark.parametrize(
    "evidence",
    [
        {"affiliation": "Department of Chemistry, Example University"},
        {"email": "pia@example.edu"},
        {"orcid": ORCID},
        MOSS,
    ],
)
def test_initials_with_other_evidence_link(db, evidence):
    known = [
        *SITE,
        {"id": "pia", "name": "Halloway, Pia", "orcid": ORCID, **MOSS, "title": "Peatland mosses in drought"},
    ]
    assert outcome(db, {"name": "Halloway P", **evidence}, known) == "pia"


def test_a_different_given_name_is_someone_else(db):
    assert outcome(db, {"name": "Jianmei Tao", "affiliation": "Department of Chemistry, Example University"}) == "new"
    assert (
        outcome(db, {"name": "Peter Halloway", **MOSS}, [*SITE, {"id": "pia", "name": "Halloway P", **MOSS}]) == "new"
    )


def test_another_orcid_prevents_a_link(db):
    known = [{**PIA, "orcid": ORCID}]
    assert outcome(db, {"name": "Pia Halloway", "orcid": "0000-0001-5109-3700", "email": PIA["email"]}, known) != "pia"


def test_an_orcid_on_the_wrong_author_is_a_question(db):
    assert outcome(db, {"name": "Ngozi Varga", "orcid": ORCID}, [{**PIA, "orcid": ORCID}]) == ["pia"]
    assert outcome(db, {"name": "Pia Varga", "orcid": ORCID}, [{**PIA, "orcid": ORCID}]) == ["pia"]
    assert outcome(db, {"name": "P. Varga-Halloway", "orcid": ORCID}, [{**PIA, "orcid": ORCID}]) == "pia"


def test_an_address_in_a_shared_affiliation_does_not_link_a_coauthor(db):
    assert outcome(db, {"name": "Ngozi Varga", "affiliation": "Example University. pia@example.edu"}) == "new"


@pytest.mark.parametrize("work", [{"work": "w"}, {"title": "On ferns"}])
def test_nobody_is_twice_on_one_paper(db, work):
    paper = {**work, "affiliation": "Department of Chemistry, Example University"}
    byline = [
        {"id": "a", "name": "Halloway P", "coauthors": "Halloway PR", **paper},
        {"id": "b", "name": "Halloway PR", "coauthors": "Halloway P", **paper},
    ]
    assert outcomes(db, "authors", byline, SITE) == {"a": ["pia"], "b": ["pia"]}


def test_the_clearly_better_mention_takes_the_person(db):
    byline = [
        {"id": "a", "work": "w", "name": "Halloway P"},
        {"id": "b", "work": "w", "name": "Pia Halloway", "email": PIA["email"]},
    ]
    assert outcomes(db, "authors", byline, SITE) == {"a": "new", "b": "pia"}


def test_a_tie_is_a_question_and_a_verdict_breaks_it(db):
    known = [PIA, {**PIA, "id": "twin"}]
    mention = {"name": "Pia Halloway", "affiliation": "Example University"}
    assert outcome(db, mention, known) == ["pia", "twin"]
    assert outcome(db, mention, known, forbidden=[("x", "twin")]) == "pia"
    assert outcome(db, mention, known, forbidden=[("x", "twin"), ("x", "pia")]) == "new"


def test_verdicts_against_the_likeliest_namesakes_bring_in_the_next(db):
    known = [{**PIA, "id": f"pia{n}", "email": ""} for n in range(7)]
    mention = {"name": "Pia Halloway", "affiliation": "Example University"}
    found = answers(db, "authors", [{"id": "x", **mention}], known, forbidden=[("x", f"pia{n}") for n in range(6)])
    assert [row["match"] for row in found] == ["pia6"]


def test_the_holder_of_an_orcid_is_weighed_among_many_namesakes(db):
    known = [staff(f"w{n:02}", "Wei", "Wang") for n in range(40)] + [staff("z", "Wei", "Wang", orcid=ORCID)]
    twice = [{"id": key, "work": "w", "name": "Wang, Wei", "orcid": ORCID} for key in "ab"]
    assert outcomes(db, "authors", twice, known) == {"a": ["z"], "b": ["z"]}


def test_one_mention_can_give_the_details_of_its_work_for_all(db):
    known = [PIA, {**PIA, "id": "twin"}, {"id": "twin", "name": "Pia Halloway", **MOSS}]
    bare = {"id": "a", "work": "w", "name": "Pia Halloway"}
    speaker = {"id": "b", "work": "w", "name": "Rune Aldous", **MOSS}
    assert outcomes(db, "authors", [bare], known)["a"] != "twin"
    assert outcomes(db, "authors", [bare, speaker], known)["a"] == "twin"


def test_a_mention_shares_in_the_evidence_of_its_group(db):
    sure = {"id": "a", "name": "Pia Halloway", "email": PIA["email"], **MOSS}
    other = {"id": "b", "name": "Halloway P", **MOSS, "title": "Drought and spores"}
    assert outcomes(db, "authors", [other], SITE) == {"b": ["pia"]}
    assert outcomes(db, "authors", [sure, other], SITE) == {"a": "pia", "b": "pia"}


def test_papers_tell_namesakes_apart_and_the_evidence_says_how(db):
    known = [{"id": "moss", "name": "Wei Wang", **MOSS}, {"id": "chips", "name": "Wei Wang", "title": "Faster adders"}]
    (row,) = answers(db, "authors", [{"id": "x", "name": "Wei Wang", **MOSS, "title": "Spores"}], known)
    weights = {finding["field"]: finding["weight"] for finding in row["evidence"]["fields"]}
    assert (row["decision"], row["match"], row["evidence"]["runner_up"]["id"]) == ("match", "moss", "chips")
    assert weights["co-authors"] > 3


def test_questions_about_one_apparent_person_are_grouped(db):
    mentions = [
        {"id": "a", "name": "Halloway P", **MOSS},
        {"id": "b", "name": "Halloway, P.", "coauthors": "Ilse Brandvold|Tom Eke", "title": "Spores"},
        {"id": "c", "name": "P. Halloway", "coauthors": "Tom Eke", "title": "Ferns"},
        {"id": "d", "name": "Halloway P", "coauthors": "Rui Sato", "title": "Faster adders"},
        {"id": "f", "name": "Halloway P", "title": "Tides", "orcid": ORCID},
        {"id": "e", "name": "Osric Pell"},
    ]
    apparent = {row["id"]: row["apparent"] for row in answers(db, "authors", mentions, SITE)}
    assert len({apparent[key] for key in "abcd"}) == 1 and apparent["f"] != apparent["a"] and apparent["e"] is None
    # Between two people, only what the papers share says that one answer will do.
    apparent = {
        row["id"]: row["apparent"] for row in answers(db, "authors", mentions, [PIA, staff("per", "Per", "Halloway")])
    }
    assert apparent["a"] == apparent["b"] == apparent["c"] != apparent["d"]


def test_identifiers_only(db):
    known = [{**PIA, "orcid": ORCID}]
    assert outcome(db, {"name": "Pia Halloway"}, known, identifiers_only=True) == "new"
    assert outcome(db, {"name": "Halloway P", "orcid": ORCID}, known, identifiers_only=True) == "pia"


def test_row_order_changes_nothing(db):
    pick = random.Random(1)
    names = ["Halloway P", "Pia Halloway", "Tao J", "Osric Pell", "Ngozi Varga", "Tom Eke", "Rui Sato"]
    words = ["moss", "peat", "spore", "fern", "carbon", "adder"]
    mentions = [
        {
            "id": f"m{n}",
            "name": pick.choice(names[:4]),
            "coauthors": pick.choice(names),
            "title": " ".join(pick.sample(words, 3)),
        }
        for n in range(40)
    ]
    assert answers(db, "authors", mentions, SITE) == answers(db, "authors", mentions[::-1], SITE[::-1])


def test_only_the_answers_are_left_behind(db):
    outcome(db, {"name": "Pia Halloway"})
    assert db.column("show tables") == ["answers", "incoming", "known", "verdicts"]


@pytest.mark.parametrize(
    ("ours", "byline", "links"),
    [
        ("Chemistry, University of Ely, North Fen", "University of Ely North Fen, UK", True),
        ("Chemistry, University of Ely, North Fen", "Chemistry, University of Ely, South Fen", False),
        ("Chemistry", "Chemistry, Other University", False),
        ("College of Medicine", "College of Medicine, Other University", False),
        ("Moss Unit, FENLAB", "FENLAB, Ely, UK", True),
        ("Physik, Universität Zürich", "University of Zurich, Switzerland", True),
        ("Department of Chemistry, Example University", "Department of Chemistry, MIT, Cambridge", False),
    ],
)
def test_the_home_is_read_from_the_staffs_units(db, ours, byline, links):
    known = [{**PIA, "affiliation": ours, "email": ""}]
    assert (outcome(db, {"name": "Pia Halloway", "affiliation": byline}, known) == "pia") == links


def test_the_home_is_learnt_from_bylines_with_its_addresses(db):
    known = [{**PIA, "affiliation": "16900000", "email": "pia@xq.edu"}]
    pia = {"id": "a", "name": "Pia Halloway", "affiliation": "University of Ely"}
    student = {"id": "b", "name": "Tom Eke", "affiliation": "University of Ely, UK. tom@bio.xq.edu"}
    assert outcomes(db, "authors", [pia], known) == {"a": ["pia"]}
    assert outcomes(db, "authors", [pia, student], known) == {"a": "pia", "b": "new"}


def test_a_crowd_of_namesakes_gives_at_most_three_candidates(db):
    known = [staff(f"w{n}", "Wei", "Wang") for n in range(300)]
    assert len(outcome(db, {"name": "Wei Wang", "affiliation": "Example University"}, known)) == 3
    assert outcome(db, {"name": "Wang W", "email": "w271@example.edu"}, known) == "w271"


def test_questions_with_one_rare_full_name_are_grouped(db):
    mentions = [{"id": key, "name": "Pia Halloway", "title": title} for key, title in (("a", "Moss"), ("b", "Adders"))]
    (apparent,) = {row["apparent"] for row in answers(db, "authors", mentions, [PIA, {**PIA, "id": "twin"}])}
    assert apparent


def test_an_address_gives_the_name_behind_an_initial(db):
    known = [{"id": "maurizio", "name": "Maurizio Romano"}, {"id": "marta", "name": "Marta Romano"}]
    assert outcome(db, {"name": "Romano, M", "email": "maurizio.romano@example.it"}, known) == "maurizio"
    assert outcome(db, {"name": "Romano, M", "affiliation": "Pisa. mirko.romano@example.it"}, known) == "new"


@pytest.mark.parametrize(("university", "links"), [("Ely", True), ("Ostrova", False)])
def test_two_radiology_departments_are_alike_only_in_one_university(db, university, links):
    known = [
        {"id": "k", "name": "Lee, HY", "title": "Lungs", "affiliation": "Department of Radiology, University of Ely"}
    ]
    mention = {"name": "Lee, HY", "affiliation": f"Dept. of Radiology, {university} University School of Medicine"}
    assert (outcome(db, mention, known) == "k") == links


@pytest.mark.parametrize(("name", "says"), [("Lee, HY", "common"), ("Halloway, PQ", "rare")])
def test_a_name_is_common_or_rare_whatever_the_batch(db, name, says):
    (row,) = answers(db, "authors", [{"id": "x", "name": name, **MOSS}], [{"id": "k", "name": name, **MOSS}])
    assert says in next(finding["says"] for finding in row["evidence"]["fields"] if finding["field"] == "this name")


def test_a_namesake_without_papers_does_not_win_by_default(db):
    known = [
        PIA,
        {**PIA, "id": "twin"},
        *({"id": "pia", "name": "Pia Halloway", **MOSS, "year": year} for year in range(2001, 2009)),
    ]
    mention = {
        "name": "Pia Halloway",
        "title": "Faster adders for small chips",
        "coauthors": "Rui Sato",
        "year": "2024",
    }
    assert isinstance(outcome(db, mention, [{key: str(value) for key, value in row.items()} for row in known]), list)
