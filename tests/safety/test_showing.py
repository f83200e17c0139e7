"""What we write shows on VIVO's pages, and its forms can edit it."""

from support import STAFF, UNITS


def test_cards_schools_addresses_untitled_positions_and_pmcids(new_site):
    site = new_site(
        units="id,name,email,other_emails\nBOT,Botany,bot@example.edu,herbarium@example.edu\n",
        staff=STAFF,
        jobs="id,person_id,organization_id,type,hr_title,start\n1,1,BOT,,,2001\n2,1,BOT,Faculty,,2011\n3,2,BOT,Faculty,PROF 2,\n",
        education="id,person_id,school\n1,1,Universität Zürich\n2,2,Fenland Polytechnic\n",
        grants='id,title,investigators\n1,Fen survey,"Roe, Jan"\n',
        works="id,title,pmcid\n1,Moss,pmc123\n",
    ).settle()
    assert site.select("?n vcard:familyName ?x FILTER (LANG(?x) = '')") == ["Roe"]
    assert site.select("?school a vivo:University ; rdfs:label ?x") == ["Universität Zürich"]
    assert site.select("?school a vivo:School ; rdfs:label ?x") == ["Fenland Polytechnic"]
    assert site.select("?n a vcard:Work ; vcard:email ?x") == ["mq@example.edu", "op@example.edu"]
    titles = "?p vivo:relates/a foaf:Organization ; rdfs:label ?x"
    assert site.select(titles) == ["Faculty Position", "PROF 2", "Position"]
    assert site.select("?w vivo:pmcid ?x") == ["PMC123"]

    site.change("units", "bot@", "botany@").change("jobs", "BOT,,,2001", "BOT,,TECH 1,2001")
    assert site.night() == {
        "Botany | e-mail: bot@example.edu → botany@example.edu",
        "Quaye, Mirela: Position, Botany | title: Position → TECH 1",
        "Quaye, Mirela: Position, Botany | hr title: TECH 1",
    }
    assert site.apply().is_quiet() and not site.sheet("feedback")


def test_dates_that_a_roles_form_has_wiped_are_a_question_and_one_that_was_removed_is_an_edit(new_site):
    roles = "id,person_id,organization_id,start,end\n1,1,BOT,2019,2021\n2,2,BOT,2009,2011\n"
    site = new_site(units=UNITS, staff=STAFF, memberships=roles).settle()
    site.edit("?d vivo:dateTime ?t", where="?d vivo:dateTime ?t FILTER (YEAR(?t) > 2010)")
    assert site.night() == set()
    assert [row["value"] for row in site.sheet("feedback")] == ["2011"]
    end, start = site.questions
    assert "Saving a role in VIVO wipes its dates" in start["question"]
    site.run("decide", start["id"], "source")
    site.run("decide", end["id"], "vivo")
    site.run("apply")
    assert [day[:4] for day in site.select("?d vivo:dateTime ?x")] == ["2009", "2019"] and site.is_quiet()


def test_a_local_fields_values_fit_its_datatype_and_follow_its_path(new_site):
    site = new_site(
        staff='id,name,fte,card,head,since,seen\n1,Ada Oduya,"0,50",12345678901,Yes,01/03/2020,2020-01-31 09:30\n'
        "2,Ro Ames,half,none yet,maybe,2020,today\n3,Al Bix,,,,25/03/2020,\n"
    )
    datatypes = {"fte": "decimal", "card": "integer", "head": "boolean", "since": "date", "seen": "dateTime"}
    shape = "@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> ." + "".join(
        f'<urn:vivo-ingest:people> sh:property [ sh:name "{name}" ; sh:path <urn:x:{name}> ; sh:maxCount 1 ;'
        f" sh:datatype xsd:{datatype} ] ."
        for name, datatype in datatypes.items()
    )
    (site.folder / "ontology").mkdir()
    (site.folder / "ontology/local.ttl").write_text(shape)
    values = site.settle().select("?s ?p ?x FILTER STRSTARTS(STR(?p), 'urn:x:')")
    assert values == ["0.5", "12345678901", "2020-01-31T09:30:00", "2020-03-01", "2020-03-25", "true"]
    assert [row["key"] for row in site.sheet("problems")] == ["2"] * 5
    assert site.is_quiet() and not site.sheet("feedback")
    (site.folder / "ontology/local.ttl").write_text(shape.replace("x:fte", "x:share"))
    assert site.night() == {"Oduya, Ada | fte: 0.5"} and not site.sheet("feedback")
