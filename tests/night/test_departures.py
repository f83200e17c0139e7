"""What absence means, and what may be removed."""

import datetime

from support import JOBS, STAFF, UNITS, WORKS

ORCID = "0000-0002-1825-0097"


def test_a_person_with_no_history_goes_whole_and_a_rehire_gets_the_old_iri(site):
    before, osric = site.triples(), site.iri("Pell, Osric")
    site.drop("staff", 2).drop("jobs", "J2").settle()
    assert not any(osric in triple for triple in site.triples())
    assert site.loose_ends() == [] and site.is_quiet()
    site.feed(staff=STAFF, jobs=JOBS).night()
    assert site.status["changes"]["pending"] == 2 and not site.questions
    assert site.apply().triples() == before


def test_a_leaver_with_works_keeps_name_orcid_and_works_and_loses_contact_details_and_subtype(site):
    site.feed(
        staff=STAFF.replace("phone\n", "phone,orcid\n").replace("0101", f"0101,{ORCID}").replace("0102", "0102,")
    ).settle()
    mirela = site.iri("Quaye, Mirela")
    site.drop("staff", 1).drop("jobs", "J1").night()
    assert "no longer in staff" in site.pending("summary.md")
    site.apply()
    assert site.select(f"<{mirela}> a ?x") == ["http://xmlns.com/foaf/0.1/Person"]
    assert site.select(
        f"<{mirela}> obo:ARG_2000028/(!rdf:type)/(vcard:familyName|vcard:email|vcard:telephone|vcard:title) ?x"
    ) == ["Quaye"]
    assert site.select(f"<{mirela}> vivo:orcidId ?x") == [f"http://orcid.org/{ORCID}"]
    assert len(site.select(f"<{mirela}> vivo:relatedBy ?x")) == 1
    assert site.loose_ends() == [] and site.is_quiet()


def test_a_dropped_orcid_and_position_take_their_nodes_and_nothing_else(new_site):
    staff = f"id,given_name,family_name,orcid\n1,Mirela,Quaye,{ORCID}\n"
    jobs = "id,person_id,organization_id,title,start,end\nJ1,1,BOT,Reader,2015,\n"
    site = new_site(units=UNITS, staff=staff.replace(ORCID, ""), jobs=jobs).settle()
    before = site.triples()
    site.feed(staff=staff, jobs=jobs + "J0,1,BOT,Lecturer,2010,2015\n").settle()
    assert site.select("?x a owl:Thing") == [f"http://orcid.org/{ORCID}"]
    assert site.change("staff", ORCID, "").drop("jobs", "J0").settle().triples() == before


def test_a_node_that_carries_something_made_by_hand_keeps_its_type_label_and_links(site):
    job = site.iri("Professor")
    site.edit("", f"<{job}> vivo:hideFromDisplay 'true'", f"<{job}> a ?class")
    site.drop("staff", 2).drop("jobs", "J2").settle()
    assert site.select(f"<{job}> a vivo:Position ; vivo:hideFromDisplay ?h ; vivo:relates/rdfs:label ?x") == [
        "Chemistry",
        "Pell, Osric",
    ]
    assert site.select("?n vcard:email ?x") == ["mq@example.edu"]
    assert site.loose_ends() == [] and site.is_quiet()


def test_a_withdrawn_work_takes_its_authorships_cards_and_journal(new_site):
    site = new_site(staff=STAFF).settle()
    before = site.triples()
    site.feed(works=WORKS).settle()
    site.drop("works", "W1").night("--accept", "works")
    assert site.apply().triples() == before


def test_a_work_that_someone_has_added_to_keeps_its_byline(site):
    site.edit("", "?work bibo:abstract 'Typed in.'@en-US", "?work bibo:doi ?doi")
    assert site.drop("works", "W1").night("--accept", "works") == {
        "Carbon storage by mosses in drained fens | remove DOI: 10.5555/w1",
        "Carbon storage by mosses in drained fens | remove date: 2021",
    }
    assert len(site.apply().select("?x a vivo:Authorship")) == 2


def test_a_removal_waits_for_the_removal_of_what_refers_to_it(site):
    site.drop("staff", 2).drop("jobs", "J2").night()
    site.run("approve", site.change_id("Pell, Osric"))
    assert "which is not approved" in site.run("apply", expect=3)
    site.run("reject", site.change_id("Pell, Osric: Professor, Chemistry"))
    site.run("apply")
    assert site.iri("Pell, Osric") and site.loose_ends() == []


def test_a_dropped_unit_is_reported_for_as_long_as_positions_name_it(site):
    site.drop("units", "CHE")
    for _ in range(2):
        assert site.is_quiet()
        (problem,) = site.sheet("problems")
        assert (problem["source"], problem["key"], problem["value"]) == ("units", "CHE", "Chemistry")
        assert "stays in VIVO since positions still name it" in site.pending("summary.md")
    assert "List it again" in site.pending("feedback-units.csv")
    assert any(line.startswith("Chemistry | remove") for line in site.change("jobs", "CHE", "BOT").night())
    assert not site.sheet("problems")


def test_a_dropped_unit_is_reported_if_only_a_position_made_by_hand_names_it(site):
    site.edit("", f":n1 a vivo:Position ; vivo:relates <{site.iri('Chemistry')}>", "BIND (1 AS ?once)")
    site.drop("units", "CHE").drop("jobs", "J2").night()
    assert [row["value"] for row in site.sheet("problems")] == ["Chemistry"]


def test_a_source_that_keeps_removes_nothing(site):
    site.settings["works"] = 'absent = "keep"'
    assert site.drop("works", "W1").is_quiet()


def test_an_open_position_ends_on_the_day_last_seen_and_reopens_if_it_returns(site):
    site.settings["jobs"] = 'absent = "end"'
    seen = datetime.datetime.now(datetime.UTC).date()
    site.feed().night()
    (said,) = site.drop("jobs", "J2").night()
    assert said.startswith("Pell, Osric: Professor, Chemistry | end: ")
    assert abs(datetime.date.fromisoformat(said[-10:]) - seen).days <= 1
    assert site.apply().is_quiet()
    assert site.feed(jobs=JOBS).night() == {said.replace("end:", "remove end:")}


def test_a_row_without_a_key_proves_no_absence(site):
    site.change("staff", "2,Osric", ",Osric").drop("jobs", "J2")
    assert not any(line.startswith("Pell, Osric |") for line in site.night())
    assert site.status["sources"]["staff"] | {"unread_columns": None} == {
        "read": 2, "converted": 1, "skipped": 0, "rejected": 1, "held": None, "proves_absence": False, "unread_columns": None
    }  # fmt: skip
    assert [(row["place"], row["problem"]) for row in site.sheet("problems")] == [
        ("staff.csv row 3", "the row has no key")
    ]


def test_a_source_that_cannot_be_read_is_held_while_the_others_go_on(site):
    site.change("jobs", "Lecturer", "Reader")
    (site.folder / "staff.csv").unlink()
    assert site.night(expect=3) == {"Quaye, Mirela: Lecturer, Botany | title: Lecturer → Reader"}
    assert "no file matches staff.csv" in site.status["sources"]["staff"]["held"]


def test_a_source_taken_out_of_the_configuration_keeps_its_data_until_the_site_says_otherwise(site):
    site.sources.remove("works")
    assert site.feed().night(expect=3) == set()
    site.settings[""] = 'retired = { works = "keep" }'
    assert site.feed().is_quiet()
    site.settings[""] = 'retired = { works = "retract" }'
    assert site.feed().settle().select("?x a bibo:Document") == []


def test_a_renamed_source_keeps_its_iris_and_its_values(site):
    site.sources[site.sources.index("staff")] = "directory"
    site.settings["directory"] = 'renamed_from = "staff"'
    assert site.feed(directory=STAFF).is_quiet()
    del site.settings["directory"]
    assert site.change("directory", "555-0101", "").night() == {"Quaye, Mirela | remove phone: 555-0101"}


def test_taking_over_lets_deletions_reach_what_older_scripts_wrote(new_site):
    seed = (
        ':n1 a foaf:Organization ; rdfs:label "Botany"@en-US . :n2 a foaf:Organization ; rdfs:label "Chemistry"@en-US .'
    )
    site = new_site(seed=seed, units=UNITS)
    assert site.is_quiet()
    site.run("take-over", "units")
    assert len(site.sheet("take-over")) == 4
    assert site.drop("units", "CHE").is_quiet()
    site.feed(units=UNITS).night()
    site.run("take-over", "units", "--confirm")
    assert site.drop("units", "CHE").settle().select("?o rdfs:label ?x") == ["Botany"]
