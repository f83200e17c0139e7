"""Deletions made by hand, and suppression."""

import pytest
from support import NAMESPACE, STAFF, WORKS


def delete_profile(site, label, job):
    """As VIVO's pages do it: the person and the position go, and their cards and dates stay behind."""
    person = site.iri(label)
    site.delete(site.iri(job))
    site.delete(person)
    return person


def test_a_profile_deleted_by_hand_gets_one_question_and_nothing_is_linked_to_it(site):
    osric = delete_profile(site, "Pell, Osric", "Professor")
    site.change("staff", "555-0102", "555-0199").feed(
        works=WORKS + 'W2,Spore dispersal along ditches,"Pell, Osric",,,2022,\n'
    ).night()
    assert osric not in site.pending("add.nt")
    assert "Spore dispersal along ditches | author 1: Pell, Osric" in site.said
    (question,) = site.questions
    assert (question["type"], question["name"]) == ("deleted", "Pell, Osric")
    site.run("decide", question["id"], "keep")
    assert site.apply().is_quiet()


def test_restoring_a_deleted_profile_brings_back_its_position_too(site):
    osric = delete_profile(site, "Pell, Osric", "Professor")
    site.night()
    site.run("decide", site.questions[0]["id"], "restore")
    site.night()
    site.settle()
    assert site.iri("Pell, Osric") == osric
    assert site.select(f"<{osric}> vivo:relatedBy/rdfs:label ?x") == ["Professor"]
    assert site.select(f"<{osric}> obo:ARG_2000028/vcard:hasEmail/vcard:email ?x") == ["op@example.edu"]
    assert site.is_quiet()


def test_a_profile_merged_by_hand_is_followed_to_the_survivor(site):
    delete_profile(site, "Pell, Osric", "Professor")
    site.edit("", ":n7 a foaf:Person ; rdfs:label 'Pell, Osric'@en-US", "BIND (1 AS ?once)")
    site.night()
    site.run("decide", site.questions[0]["id"], "merged", NAMESPACE + "n7")
    site.settle()
    assert site.select(":n7 vivo:relatedBy/rdfs:label ?x") == ["Professor"]
    assert site.is_quiet()


def test_a_link_to_a_work_removed_by_hand_is_a_different_verdict_for_all_sources(site):
    mirela = site.iri("Quaye, Mirela")
    site.edit(
        f"?a vivo:relates <{mirela}> . <{mirela}> vivo:relatedBy ?a",
        where=f"?a a vivo:Authorship ; vivo:relates <{mirela}>",
    )
    site.settle()
    site.sources.insert(0, "publications")
    site.feed(publications=WORKS.replace("Quaye, Mirela", "Quaye, M")).settle()
    assert site.select(f"?x a vivo:Authorship ; vivo:relates <{mirela}>") == []
    assert site.select("?a vivo:rank ?rank ; vivo:relates/vcard:hasName/vcard:familyName ?x") == ["Brandt", "Quaye"]
    assert site.is_quiet()


def test_an_author_deleted_from_a_work_stays_deleted(site):
    site.delete(site.select("?x vivo:rank 2")[0])
    assert site.is_quiet() and site.is_quiet()


@pytest.mark.parametrize("named_by", ["key", "iri"])
def test_a_suppressed_person_goes_whole_and_stays_an_unlinked_name(site, named_by):
    mirela, job = site.iri("Quaye, Mirela"), site.iri("Lecturer")
    site.edit(
        "",
        f"<{mirela}> vivo:overview 'By hand'@en-US ; obo:RO_0000053 :n8 . :n8 a vivo:PresenterRole ; obo:RO_0000052 <{mirela}> ."
        "?card vcard:hasAddress :n9 . :n9 a vcard:Address ; vcard:locality 'Ely'",
        f"<{mirela}> obo:ARG_2000028 ?card",
    )
    site.change("staff", "555-0102", "555-0122").run("suppress", "staff:1" if named_by == "key" else mirela)
    site.night()
    assert [row["type"] for row in site.sheet("changes")] == ["suppress", "update"]
    site.apply()
    assert [
        triple for triple in site.triples() if any(sign in triple for sign in (mirela, job, "mq@", "Ely", "/n8"))
    ] == []
    assert site.select("?a vivo:rank 1 ; vivo:relates/vcard:hasName/vcard:familyName ?x") == ["Quaye"]
    assert site.loose_ends() == [] and site.is_quiet()
    site.run("undo", 2)
    assert mirela not in site.pending("add.nt")


def test_no_source_brings_back_a_person_suppressed_by_orcid(new_site):
    site = new_site(
        settings={"": 'suppressed_bylines = "remove"', "staff": "limit_share = 1"},
        staff="id,name,orcid\n1,Mirela Quaye,0000-0002-1825-0097\n",
        works=WORKS,
    )
    site.settle().run("suppress", "https://orcid.org/0000-0002-1825-0097")
    site.settle().feed(directory="id,name\nX,Mirela Quaye\n").drop("staff", 1)
    assert site.is_quiet()
    assert not any("Quaye" in triple for triple in site.triples())
    assert "Quaye" not in site.pending("problems.csv")


def test_lifting_a_suppression_lets_the_sources_speak_again(new_site):
    site = new_site(staff=STAFF)
    site.run("suppress", "staff:2")
    assert "Pell" not in str(site.night())
    assert site.status["sources"]["staff"]["skipped"] == 1
    site.run("suppress", "staff:2", "--lift")
    assert "Pell, Osric | phone: 555-0102" in site.night()


def test_what_a_suppressed_person_shared_with_others_only_loses_its_link_to_them(site):
    mirela, osric = site.iri("Quaye, Mirela"), site.iri("Pell, Osric")
    site.edit(
        "",
        f"""<{mirela}> obo:RO_0000056 :event, :studies . <{osric}> obo:RO_0000056 :event .
        :event a bibo:Workshop ; obo:RO_0000057 <{mirela}>, <{osric}> ; obo:RO_0002234 :report . :report a bibo:Report .
        :studies a vivo:EducationalProcess ; obo:RO_0002234 :degree, :thesis .
        :degree a vivo:AwardedDegree . :thesis a bibo:Thesis .
        :prize a vivo:AwardReceipt ; vivo:relates <{mirela}>, <{osric}> .
        ?hers vcard:hasAddress :office ; vcard:hasGeo :kenya . ?his vcard:hasAddress :office .
        :office a vcard:Address . :kenya a vivo:Country""",
        f"<{mirela}> obo:ARG_2000028 ?hers . <{osric}> obo:ARG_2000028 ?his",
    )
    site.run("suppress", mirela)
    site.night()
    going = site.pending("retract.nt")
    names = ("event", "report", "studies", "degree", "thesis", "prize", "office", "kenya")
    assert [name for name in names if f"/{name}> <http://www.w3.org/1999/" in going] == ["studies", "degree"]
    assert osric not in going and f"/prize> <http://vivoweb.org/ontology/core#relates> <{mirela}>" in going
