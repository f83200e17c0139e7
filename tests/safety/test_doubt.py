"""What a source leaves in doubt is not published."""

import json

from support import STAFF, UNITS

ORCID = "0000-0002-1825-0097"


def problems(site, level):
    return [(row["source"], row["key"], row["problem"]) for row in site.sheet("problems") if row["level"] == level]


def test_two_people_or_works_under_one_key_get_nothing_nor_does_what_refers_to_it(site):
    staff = (site.folder / "staff.csv").read_text().replace("phone", "phone,orcid")
    site.feed(staff=staff + f"1,Bertil,Quaye,FacultyMember,Lecturer,,,{ORCID}\n2,O.,Pell,FacultyMember,Professor,,,\n")
    site.change("jobs", "J2,", "J3,1,CHE,Technician,2024,\nJ2,")
    site.change("works", "10.5555/w1\n", "\nW1,Herons of the Wash,,,,2021,10.5555/w9\n")
    assert site.night() == set() and not site.questions
    assert problems(site, "rejected") == [
        ("jobs", "J3", "its person is not known"),
        ("staff", "1", "rows with this key are not about the same person, so none of them is used"),
        ("works", "W1", "rows with this key are not about the same work, so none of them is used"),
    ]
    assert [site.status["sources"]["staff"][count] for count in ("read", "converted", "rejected")] == [4, 2, 2]
    site.change("staff", "1,Bertil", "3,Bertil").change("jobs", "J3,1", "J3,3")
    assert {said.split(" | ")[0] for said in site.night()} == {"Quaye, Bertil", "Quaye, Bertil: Technician, Chemistry"}


def test_a_father_and_son_under_one_key_are_two_people_and_a_doctor_with_two_degrees_is_one(new_site):
    rows = "1,John,Adam,Marsh,\n1,John,Peter,Marsh,\n2,Al,,Ames,Sr.\n2,Al,,Ames,Jr\n3,Ro,A,Bix,MD\n3,Ro,Ann,Bix,PhD\n"
    rows += "4,J.,,Roe,\n4,Jane,,Roe,\n4,John,,Roe,\n"
    site = new_site(staff="id,given_name,middle_name,family_name,suffix\n" + rows)
    site.night()
    assert [key for _, key, _ in problems(site, "rejected")] == ["1", "2", "4"]


def test_what_has_a_refused_type_waits(new_site):
    site = new_site(
        units="id,name,type\n1,Botany,Deparment\n",
        staff="id,name,type\n1,Ada Oduya,Fakulty\n2,Ro Ames,\n",
        works="id,title,type,venue,venue.type\n1,Moss,Podcast,,\n2,Sedge,,Fen Blog,Weblog\n",
        grants='id,title,investigators,investigators.type\n1,Fen survey,"Roe, Jan|Doe, Al",Adviser|\n',
    )
    assert {said.split(" | ")[1] for said in site.night()} == {
        "person: Ames, Ro",
        "work: Sedge (Journal Article)",
        "grant: Fen survey (Grant)",
        "investigator: Doe, Al",
    }
    assert problems(site, "rejected") == [
        (source, "1", "its type was refused, so it waits") for source in ("staff", "units", "works")
    ]


def test_an_authors_place_is_written_only_if_the_source_gives_it(new_site):
    def work(code, title, *names):
        contributors = [{"credit-name": {"value": name}} for name in names]
        return {"put-code": code, "type": "book", "title": {"title": {"value": title}}, "contributors": {"contributor": contributors}}  # fmt: skip

    site = new_site(
        works='id,title,authors,authors.rank\n1,Sedge,"Abe, A",\n1,Sedge,"Bix, B",\n2,Reed,"Dee, D",2\n2,Reed,"Eno, E",1\n'
        '3,Rush,"Fay, F. A., Gil, G., … Hay, H.",\n4,Fern,"Ide, Ian; ...; Joy, Jo",\n5,Lily,"Kay, K; et al.; Lee, L",\n'
    )
    record = {
        "orcid-identifier": {"path": ORCID},
        "person": {"name": {"given-names": {"value": "Ada"}, "family-name": {"value": "Oduya"}}},
        "activities-summary": {
            "works": {"group": [{"work-summary": [work(1, "Moss")]}, {"work-summary": [work(2, "Peat", "Jan Roe", "Ada Oduya")]}]}
        },
    }  # fmt: skip
    (site.folder / "orcid.json").write_text(json.dumps(record))
    site.settings["works"] = '[sources.orcid]\nformat = "orcid"\npath = "orcid.json"'
    site.feed().settle()
    ranks = """?a a vivo:Authorship ; vivo:relates/obo:ARG_2000028?/vcard:hasName/vcard:familyName ?name
        OPTIONAL { ?a vivo:rank ?rank } BIND (CONCAT(STR(?name), COALESCE(STR(?rank), '')) AS ?x)"""
    assert " ".join(site.select(ranks)) == "Abe Bix Dee2 Eno1 Fay1 Gil2 Hay Ide1 Joy Kay1 Lee Oduya Oduya2 Roe1"

    site.run("export", site.folder / "tables", "--format", "csv", "--production")
    site.sources.insert(0, "publications")
    assert site.feed(publications=(site.folder / "tables/publications.csv").read_text(encoding="utf-8-sig")).is_quiet()


def test_placeholders_far_dates_and_an_identifier_of_two_people_are_refused_unless_a_rule_says_flag(new_site):
    site = new_site(
        units=UNITS,
        staff="id,name,title,email,era_commons_id\n1,Ada Oduya,TBD,none@example.edu,ao1\n2,Ro Ames,Reader,,ao1\n",
        jobs="id,person_id,organization_id,title,start\n1,2,BOT,Reader,2109\n",
    )
    site.night()
    assert [value for value in ("TBD", "none@", "ao1", "2109") if value in site.pending("add.nt")] == []
    assert len(problems(site, "refused")) == 5
    site.settings["staff"] = 'rules = [{ check = "placeholder", field = "title", action = "flag" }]'
    assert "Oduya, Ada | title: TBD" in site.feed().night()


def test_a_disagreement_with_another_graph_is_a_problem_and_a_line_in_the_summary(new_site):
    seed = '<urn:x:hr> { :n1 a foaf:Organization ; rdfs:label "Botany"@en-US ; vivo:abbreviation "BOT"@en-US }'
    site = new_site(seed=seed, units="id,name,abbreviation\n1,Botany,DOB\n", staff=STAFF)
    site.night(expect=3)
    (row,) = site.sheet("problems")
    assert (row["place"], row["field"], row["value"]) == ("Botany", "abbreviation", "BOT")
    assert row["problem"] == 'units says "DOB", but VIVO\'s value cannot be changed: it lies in the graph urn:x:hr'
    assert "**Attention:** 1 value that a source changes or disputes cannot be reached" in site.pending("summary.md")
