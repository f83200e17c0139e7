"""What a curator is told of the rules, and of a site's own kinds."""

import pytest

OWN_KINDS = """
@prefix ingest: <urn:vivo-ingest:> . @prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix vivo: <http://vivoweb.org/ontology/core#> . @prefix local: <https://vivo.example.edu/ontology#> .

ingest:advising a sh:NodeShape ; ingest:kind "advising" ; ingest:noun "advising relationship" ;
    sh:targetClass vivo:AdvisingRelationship ; ingest:base vivo:AdvisingRelationship ;
    sh:property [ sh:name "advisor" ; sh:path local:advisor ; ingest:refersTo "people" ; sh:minCount 1 ; sh:maxCount 1 ] ,
        [ sh:name "advisee" ; sh:path local:advisee ; ingest:refersTo "people" ; sh:minCount 1 ; sh:maxCount 1 ] .

ingest:rooms a sh:NodeShape ; ingest:kind "rooms" ; ingest:noun "room" ; ingest:identifiedBy "number" ;
    sh:targetClass local:Room ; ingest:base local:Room ;
    sh:property [ sh:name "number" ; sh:path local:number ; ingest:value "code" ; sh:minCount 1 ; sh:maxCount 1 ] .
ingest:notes a sh:NodeShape ; ingest:kind "notes" ; ingest:noun "note" ; sh:targetClass local:Note ; ingest:base local:Note ;
    sh:property [ sh:name "remark" ; sh:path local:remark ; ingest:value "text" ; sh:maxCount 1 ] .
ingest:people sh:property [ sh:name "office" ; sh:path local:office ; ingest:refersTo "rooms" ; sh:maxCount 1 ] .
"""


def test_show_and_why_name_the_rule_behind_each_value(site):
    site.edit("?n vcard:telephone '555-0101'", "?n vcard:telephone '555-0111'")
    site.change("staff", "Lecturer", "Reader").night()
    shown = site.run("show", site.change_id("Quaye, Mirela"))
    assert "source changed: VIVO still has what the source said before." in shown
    rules = {(row["field"], row["value"]): row["rule"] for row in site.json("why", "staff:1")["values"]}
    assert rules["title", "Reader"] == rules["title", "Lecturer"] == "source changed"
    assert (rules["phone", "555-0111"], rules["email", "mq@example.edu"]) == ("edited in VIVO", "agrees")
    assert "edited in VIVO: The source has not changed" in site.run("why", "staff:1")


def test_a_sites_own_kind_without_a_name_is_called_by_its_identifier_or_by_what_it_refers_to(site):
    (site.folder / "ontology").mkdir()
    (site.folder / "ontology" / "local.ttl").write_text(OWN_KINDS, encoding="utf-8")
    site.feed(advising="id,advisor_id,advisee_id\nA1,2,1\n", rooms="id,number\nR1,B-101\n")
    said = (
        site.change("staff", "phone\n", "phone,office\n")
        .change("staff", "0101", "0101,B-101")
        .change("staff", "0102", "0102,")
        .night()
    )
    assert {row["name"] for row in site.sheet("changes")} == {"Pell, Osric: Quaye, Mirela", "B-101", "Quaye, Mirela"}
    assert "Quaye, Mirela | office: B-101" in said


def test_the_value_that_a_nameless_kind_is_called_by_does_not_identify_it(site):
    (site.folder / "ontology").mkdir()
    (site.folder / "ontology" / "local.ttl").write_text(OWN_KINDS, encoding="utf-8")
    site.feed(notes="id,remark\nN1,On leave\n").settle()
    site.feed(notes="id,remark\nN1,On leave\nN2,On leave\n").night()
    assert [(row["type"], row["name"]) for row in site.sheet("changes")] == [("new", "On leave")]


@pytest.mark.parametrize(
    ("value_type", "known", "given", "is_same"),
    [
        ("code", "1.12", "11.2", False),
        ("code", "B-12", "b 12", True),
        ("code", "9,123,456", "9123456", True),
        ("exact", "zx9", "ZX9", False),
    ],
)
def test_which_spellings_of_an_identifier_are_one(new_site, value_type, known, given, is_same):
    local = "https://vivo.example.edu/ontology#"
    site = new_site(
        seed=f'<{local}r> a <{local}Room> ; <{local}number> "{known}" .', rooms=f'id,number\nR1,"{given}"\n'
    )
    (site.folder / "ontology").mkdir()
    (site.folder / "ontology" / "local.ttl").write_text(
        OWN_KINDS.replace('"code"', f'"{value_type}"'), encoding="utf-8"
    )
    site.night()
    assert (site.json("why", "rooms:R1")["iri"] == f"{local}r") == is_same


def test_a_nameless_kind_has_its_caption_in_questions_and_in_why(new_site):
    local = "https://vivo.example.edu/ontology#"
    site = new_site(
        seed="".join(f'<{local}r{n}> a <{local}Room> ; <{local}number> "B-12" .' for n in (1, 2)),
        rooms="id,number\nR1,B-12\nR2,C-3\n",
        staff="id,given_name,family_name,office_id\n1,Mirela,Quaye,R2\n",
    )
    (site.folder / "ontology").mkdir()
    (site.folder / "ontology" / "local.ttl").write_text(OWN_KINDS, encoding="utf-8")
    site.night()
    assert [question["name"] for question in site.questions] == ["B-12"]
    assert ("office", "C-3") in {(row["field"], row["value"]) for row in site.json("why", "staff:1")["values"]}


def test_why_tells_of_authors_who_change_places(new_site):
    site = new_site(works='id,title,authors\nW1,Carbon loss,"Pell, Osric|Voss, Henrike"\n').settle()
    site.change("works", "Pell, Osric|Voss, Henrike", "Voss, Henrike|Pell, Osric").night()
    told = {(row["field"], row["value"], row["origin"]) for row in site.json("why", "works:W1")["values"]}
    assert {("author 1: rank", "2", "pending"), ("author 2: family_name", "Voss", "written by run 1")} <= told


def test_a_conflict_names_its_rule_and_the_source_that_gave_the_base(site):
    site.edit("?n vcard:title 'Lecturer'@en-US", "?n vcard:title 'Keeper'@en-US")
    site.settings["jobs"] = 'refers = { person = "staff" }'
    site.change("staff", "Lecturer", "").feed(directory="id,email,title\nD1,mq@example.edu,Dean\n").night()
    (question,) = site.questions
    assert 'directory says "Dean" (staff said "Lecturer" before)' in question["question"]
    assert "both changed: The source and VIVO" in site.run("show", question["id"])


def test_a_conflict_that_is_asked_again_is_not_explained_as_an_edit_that_stands(site):
    site.edit("?n vcard:title 'Lecturer'@en-US", "?n vcard:title 'Keeper'@en-US")
    site.change("staff", "Lecturer", "Dean").night()
    question = site.questions[0]["id"]
    site.run("decide", question, "vivo")
    site.night()
    site.run("reopen", question)
    site.night()
    assert site.questions[0]["question"] == 'VIVO has "Keeper" as title, and staff says "Dean". Which is right?'
    site.run("decide", question, "source")
    assert [line["rule"] for line in site.json("show", site.change_id("Quaye, Mirela"))["lines"]] == ["asked before"]
