"""What a curator is told of the rules, and of a site's own kinds."""

ADVISING = """
@prefix ingest: <urn:vivo-ingest:> . @prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix vivo: <http://vivoweb.org/ontology/core#> . @prefix local: <https://vivo.example.edu/ontology#> .

ingest:advising a sh:NodeShape ; ingest:kind "advising" ; ingest:noun "advising relationship" ;
    sh:targetClass vivo:AdvisingRelationship ; ingest:base vivo:AdvisingRelationship ;
    sh:property [ sh:name "advisor" ; sh:path local:advisor ; ingest:refersTo "people" ; sh:minCount 1 ; sh:maxCount 1 ] ,
        [ sh:name "advisee" ; sh:path local:advisee ; ingest:refersTo "people" ; sh:minCount 1 ; sh:maxCount 1 ] .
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


def test_a_sites_own_kind_is_called_by_what_it_refers_to(site):
    (site.folder / "ontology").mkdir()
    (site.folder / "ontology" / "advising.ttl").write_text(ADVISING, encoding="utf-8")
    site.feed(advising="id,advisor_id,advisee_id\nA1,2,1\n").night()
    assert [row["name"] for row in site.sheet("changes")] == ["Pell, Osric: Quaye, Mirela"]
