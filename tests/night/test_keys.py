"""Keys that change or pass to something else, and verdicts that meet later ones."""

import pytest
from support import JOBS, NAMESPACE, STAFF, UNITS, WORKS

A, B = "0000-0002-1825-0097", "0000-0002-1694-233X"
TWO_PELLS = ':a a foaf:Person ; rdfs:label "Pell, Osric"@en-US . :b a foaf:Person ; rdfs:label "Pell, Osric"@en-US .'
BY_KEY = "id,title,authors_id\n1,Spore dispersal along drainage ditches,1|2\n"


@pytest.fixture
def confirmed(new_site):
    """Key 2 is :a by a curator's answer."""
    site = new_site(seed=TWO_PELLS, staff="id,name,phone\n2,Osric Pell,555-0102\n")
    site.night()
    site.run("decide", site.questions[0]["id"], "same", NAMESPACE + "a")
    site.settle().night()
    return site


def test_an_answer_follows_its_entity_into_a_merge(confirmed):
    confirmed.run("merge", "b", "a")
    assert confirmed.settle().is_quiet() and confirmed.select("?x a foaf:Person") == [NAMESPACE + "b"]


def test_a_split_outranks_an_earlier_answer(confirmed):
    confirmed.run("split", "a", "staff:2")
    assert confirmed.settle().select(":a obo:ARG_2000028/vcard:hasTelephone ?x") == []


def test_a_confirmed_key_can_still_be_reused(confirmed):
    assert confirmed.change("staff", "Osric Pell", "Hanh Do").night() == set()
    assert confirmed.questions[0]["type"] == "reused"


def test_a_changed_key_is_matched_to_the_record_that_is_only_kept(site):
    site.settings |= {"jobs": 'absent = "end"', "staff": 'absent = "keep"'}
    site.change("staff", "2,Osric", "22,Osric").change("jobs", "J2,2,CHE,Professor,2010", "J9,22,CHE,Professor,2011")
    assert site.night() == {"Pell, Osric: Professor, Chemistry | start: 2010 → 2011"}
    assert site.apply().is_quiet()


def test_renumbered_rows_do_not_overwrite_a_work(site):
    first = site.iri("Carbon storage by mosses in drained fens")
    site.feed(works=WORKS.replace("W1,", "W2,") + "W1,Spore dispersal along ditches,,,,2022,10.5555/w2\n").night()
    assert site.status["triples"]["retract"] == 0
    assert site.settle().iri("Spore dispersal along ditches") != first and site.is_quiet()


def test_a_relative_with_another_orcid_under_the_same_key_is_another_person(new_site):
    site = new_site(staff=f"id,name,orcid\n1,Mirela Quaye,{A}\n2,Osric Pell,\n").settle()
    mirela = site.iri("Quaye, Mirela")
    site.change("staff", f"Mirela Quaye,{A}", f"Thomas Quaye,{B}").settle()
    assert site.iri("Quaye, Thomas") != mirela and site.is_quiet()


def test_a_removed_persons_iri_does_not_pass_on_with_the_key(site):
    osric = site.iri("Pell, Osric")
    site.drop("staff", 2).drop("jobs", "J2").settle()
    assert site.feed(staff=STAFF.replace("Osric,Pell", "Hanh,Do")).settle().iri("Do, Hanh") != osric


def test_a_position_that_passes_to_someone_unknown_is_left_as_it_was(site):
    assert site.change("jobs", "J1,1,BOT,Lecturer,2019", "J1,555,BOT,Reader,2026").is_quiet()


def test_a_corrected_orcid_in_a_byline_moves_the_authorship(new_site):
    works = f"id,title,authors,authors.orcid\n1,Humic acids in cold water,Wei Wang,{A}\n"
    site = new_site(staff=f"id,name,orcid\n1,Wei Wang,{A}\n2,Wei Wang,{B}\n", works=works).settle()
    assert site.change("works", A, B).settle().select("?a vivo:relates/vivo:orcidId ?x") == [f"http://orcid.org/{B}"]


def test_the_iri_column_is_followed_and_a_wrong_one_is_reported(new_site):
    site = new_site(seed=TWO_PELLS, staff=f"id,iri,phone\n2,{NAMESPACE}a,555-0102\n").settle()
    assert site.change("staff", "/a,", "/b,").settle().select("?x obo:ARG_2000028/vcard:hasTelephone ?n") == [
        NAMESPACE + "b"
    ]
    site.change("staff", "/b,", "/c,").night()
    assert site.sheet("problems")[0]["problem"] == "VIVO has no such person"


def test_one_iri_pattern_never_fuses_two_kinds(new_site):
    site = new_site(
        units="id,name\n1,Botany\n",
        staff="id,name\n1,Hanh Do\n",
        settings=dict.fromkeys(["units", "staff"], 'iri = "id{key}"'),
    )
    assert site.night() == {"Botany | organization: Botany"} and site.status["sources"]["staff"]["rejected"] == 1


def test_a_suppressed_person_is_known_by_orcid_under_a_new_name_and_a_namesake_is_not_hidden(new_site):
    site = new_site(staff=f"id,name,orcid\n1,Mirela Quaye,{A}\n").settle()
    assert "Suppressed Quaye, Mirela" in site.run("suppress", "staff:1") and "knew nobody" in site.run(
        "suppress", "staff:99"
    )
    assert site.settle().feed(staff=f"id,name,orcid\n10,Mirela Brandt,{A}\n").is_quiet()
    site.feed(staff=f"id,name,orcid\n9,Mirela Quaye,{B}\n")
    assert site.night() or site.questions


def test_a_suppressed_author_given_by_key_keeps_her_place(new_site):
    site = new_site(units=UNITS, staff=STAFF, jobs=JOBS, works=BY_KEY).settle()
    assert "Only people" in site.run("suppress", "units:BOT", expect=2)
    site.run("suppress", "staff:1")
    assert site.settle().select("?a vivo:rank 1 ; vivo:relates/vcard:hasName/vcard:familyName ?x") == ["Quaye"]
    assert site.select("?a vivo:rank ?x") == ["1", "2"] and site.is_quiet()


def test_a_rejected_value_returns_once_another_has_been_applied(site):
    site.change("staff", "Lecturer", "Reader").night()
    assert 'Did you mean "staff"' in site.run("reject", "--source", "staf", expect=2)
    site.run("reject", "--all")
    assert site.change("staff", "Reader", "Fellow").settle().change("staff", "Fellow", "Reader").night()


def test_a_change_of_language_stops_the_night(site):
    site.settings[""] = 'language = "en-GB"'
    assert "language was en-US" in site.feed().run("nightly", expect=2)
