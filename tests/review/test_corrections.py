"""Duplicates that are already in VIVO, wrong matches, and training."""

import shutil

from support import NAMESPACE, STAFF, WORKS

TWINS = """
:n1 a vivo:FacultyMember ; rdfs:label "Do, Hanh"@en-US ; obo:ARG_2000028 :n11 ; vivo:overview "Kept."@en-US ; vivo:relatedBy :n31 .
:n11 a vcard:Individual ; obo:ARG_2000029 :n1 ; vcard:hasName :n12 ; vcard:hasEmail :n13 .
:n12 a vcard:Name ; vcard:givenName "Hanh"@en-US ; vcard:familyName "Do"@en-US .
:n13 a vcard:Email , vcard:Work ; vcard:email "hd@example.edu" .
:n2 a foaf:Person ; rdfs:label "Do, Hanh"@en-US ; obo:ARG_2000028 :n21 ; vivo:overview "Lost."@en-US ; vivo:relatedBy :n32 , :n41 ;
    vivo:geographicFocus <urn:x:fens> .
:n21 a vcard:Individual ; obo:ARG_2000029 :n2 ; vcard:hasName :n22 ; vcard:hasEmail :n23 .
:n22 a vcard:Name ; vcard:givenName "Hanh"@en-US ; vcard:familyName "Do"@en-US .
:n23 a vcard:Email , vcard:Work ; vcard:email "hanh@example.org" .
:n3 a bibo:Book ; rdfs:label "Reeds"@en-US ; vivo:relatedBy :n31 , :n32 .
:n31 a vivo:Authorship ; vivo:relates :n3 , :n1 .
:n32 a vivo:Authorship ; vivo:relates :n3 , :n2 .
:n4 a bibo:Book ; rdfs:label "Sedges"@en-US ; vivo:relatedBy :n41 .
:n41 a vivo:Authorship ; vivo:relates :n4 , :n2 .
"""


def test_a_duplicate_is_found_merged_with_every_link_and_the_merge_can_be_undone(new_site):
    staff = f"id,iri,name,phone\n1,{NAMESPACE}n2,Hanh Do,555-0101\n"
    site = new_site(
        seed=TWINS, units="id,name\nB,Botany\n", staff=staff, jobs="id,person_id,organization_id,title\n1,1,B,Reader\n"
    ).settle()
    before = site.triples()
    assert [(pair["one"][-2:], pair["other"][-2:]) for pair in site.json("duplicates", "people")] == [("n1", "n2")]
    site.run("merge", "n1", "n2")
    assert site.night() == {f"Do, Hanh | merge: Do, Hanh (loses overview Lost.) → Do, Hanh <{NAMESPACE}n1>"}
    site.apply()
    assert not any("/n2>" in triple for triple in site.triples())
    assert site.select(":n1 vivo:relatedBy/vivo:relates/rdfs:label ?x FILTER (STR(?x) != 'Do, Hanh')") == [
        "Botany",
        "Reeds",
        "Sedges",
    ]
    assert site.select(":n1 obo:ARG_2000028/(!rdf:type)/(vcard:email|vcard:telephone) ?x") == [
        "555-0101",
        "hanh@example.org",
        "hd@example.edu",
    ]
    assert site.select(":n1 vivo:overview|vivo:geographicFocus ?x") == ["Kept.", "urn:x:fens"]
    assert site.loose_ends() == [] and site.is_quiet()
    site.run("undo", 2)
    assert site.apply().triples() == before and site.is_quiet()
    site.change("staff", "555-0101", "555-0111").settle()
    assert site.select(":n2 obo:ARG_2000028/vcard:hasTelephone/vcard:telephone ?x") == ["555-0111"]


def test_merging_two_works_keeps_each_author_once(new_site):
    site = new_site(
        seed=TWINS.replace(":n4 , :n2", ":n4 , :n1").replace(":n32 , :n41", ":n32") + ":n1 vivo:relatedBy :n41 ."
    )
    site.night()
    assert "of one kind" in site.run("merge", "n3", "n1", expect=2)
    site.run("merge", "n3", "n4")
    assert len(site.settle().select("?x a vivo:Authorship")) == 2 and site.select("?x a bibo:Book") == [
        NAMESPACE + "n3"
    ]
    assert site.loose_ends() == []


def test_splitting_a_wrong_match_moves_what_the_record_brought(new_site):
    seed = ':n1 a foaf:Person ; rdfs:label "Pell, Osric"@en-US ; vivo:overview "Another Osric."@en-US .'
    site = new_site(
        seed=seed, units="id,name\nB,Botany\n", staff=STAFF, jobs="id,person_id,organization_id,title\n1,2,B,Reader\n"
    ).settle()
    site.run("split", "n1", "staff:2")
    proposed = site.night()
    shutil.rmtree(site.folder / "cache")
    assert site.night() == proposed  # it is still pending on a later night
    summary = site.pending("summary.md")
    assert "split it from its record in staff" in summary and "no longer in" not in summary
    assert f"person: Pell, Osric <{NAMESPACE}n1> → Pell, Osric <{NAMESPACE}" in str(site.said)
    site.apply()
    assert site.select(":n1 vivo:relatedBy|obo:ARG_2000028/vcard:hasEmail ?x") == []
    assert site.select(
        "?p obo:ARG_2000028/vcard:hasEmail/vcard:email 'op@example.edu' ; vivo:relatedBy/rdfs:label ?x"
    ) == ["Reader"]
    assert site.loose_ends() == [] and site.is_quiet()


def test_a_wrong_author_link_is_parted_and_can_be_taken_back(site):
    site.run("split", site.iri("Quaye, Mirela"), site.iri("Carbon storage by mosses in drained fens"))
    assert site.night() == {
        "Carbon storage by mosses in drained fens | author 1: Quaye, Mirela [profile] → Quaye, Mirela"
    }
    assert site.apply().is_quiet()
    site.run("reopen", site.json("history", "--decisions", 2)[1]["id"])
    assert site.night() == {
        "Carbon storage by mosses in drained fens | author 1: Quaye, Mirela → Quaye, Mirela [profile]"
    }


def test_an_answer_can_cover_everything_with_the_same_identifier(new_site):
    works = 'id,title,authors,authors.email\n1,Humic acids in cold water,"Tao, J",jt@example.org\n'
    site = new_site(staff="id,name\n1,Jianhui Tao\n2,Jianmei Tao\n", works=works)
    site.night()
    site.run("decide", site.questions[0]["id"], "same", 1, "--always")
    site.feed(works=works + '2,A survey of medieval bridges,"Tao, J",JT@example.org\n').night()
    assert site.questions == [] and sum(line.endswith("[profile]") for line in site.said) == 2


def test_training_reports_before_and_after_and_changes_nothing_until_accepted(new_site):
    families = ["Abe", "Bixby", "Cole", "Dunn", "Eckert", "Fry"]
    staff = "id,name\n" + "".join(
        f"{family}{n},{given} {family}\n" for family in families for n, given in enumerate(["Ann", "Amy"])
    )
    works = WORKS.splitlines()[0] + "".join(f'\n{f},The {f} method,"{f}, A",,,,10.5555/{f}' for f in families)
    site = new_site(staff=staff, works=works).settle()
    assert "nothing to learn" in site.run("train", "authors", expect=2)
    for question in site.questions:
        site.run("decide", question["id"], "same", 1)
    result = site.json("train", "authors")
    assert (
        result["labelled"] == 6
        and result["before"]["review"] == 1
        and any("e-mail" in level for level in result["defaults"])
    )
    assert not (site.folder / "state/models").exists()
    site.run("train", "authors", "--accept")
    assert (site.folder / "state/models/authors.json").exists() and len(site.night()) == 6


def test_a_confirmed_orcid_id_is_not_replaced_unasked_and_its_confirmation_moves_only_with_it(new_site):
    ids = {"a": "0000-0002-1825-0097", "b": "0000-0001-5109-3700", "c": "0000-0002-1694-233X"}
    seed = ':d a foaf:Person ; rdfs:label "Dunn, Di" .' + "".join(
        f""":{n} a foaf:Person ; rdfs:label "{n}, {n}" ; vivo:orcidId <http://orcid.org/{orcid}> .
        <http://orcid.org/{orcid}> a owl:Thing ; vivo:confirmedOrcidId :{n} ."""
        for n, orcid in ids.items()
    )
    site = new_site(
        seed=seed,
        settings={"staff": 'authoritative = ["orcid"]'},
        staff=f"id,iri,orcid\n1,{NAMESPACE}a,0000-0003-1415-9269\n",
    )
    assert site.night() == set() and [question["type"] for question in site.questions] == ["conflict"]
    site.run("merge", "a", "b")
    site.run("merge", "d", "c")
    site.settle()
    assert site.select("?x vivo:orcidId/vivo:confirmedOrcidId ?x") == [NAMESPACE + "a", NAMESPACE + "d"]
    assert not any(ids["b"] in triple for triple in site.triples())
