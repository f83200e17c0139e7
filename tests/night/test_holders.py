"""Keys that are exchanged, shifted or reused. What belongs to a thing goes with the thing, and not with its key."""

import pytest
from support import JOBS, NAMESPACE, STAFF, UNITS

HEADER, MIRELA, OSRIC = STAFF.splitlines(keepends=True)
EXCHANGED = HEADER + "2" + MIRELA[1:] + "1" + OSRIC[1:]
HANA = "2,Hana,Sato,FacultyMember,Reader,hs@example.edu,555-0177\n"
HOLDERS = "?job a vivo:Position ; rdfs:label ?title ; vivo:relates [ a foaf:Person ; rdfs:label ?name ]"


def jobs(site):
    return site.select(HOLDERS + " BIND (CONCAT(?name, ': ', ?title) AS ?x)")


def test_exchanged_keys_propose_nothing_whether_or_not_the_jobs_have_followed(site):
    assert site.feed(staff=EXCHANGED).is_quiet() and site.is_quiet()
    assert site.feed(jobs=JOBS.replace("J1,1", "J1,2").replace("J2,2", "J2,1")).is_quiet()
    assert site.change("staff", "Lecturer", "Reader").night() == {"Quaye, Mirela | title: Lecturer → Reader"}


def test_namesakes_who_exchange_keys_are_told_by_their_addresses(new_site):
    rows = "id,name,email\n{},Wei Zhang,wz1@example.edu\n{},Wei Zhang,wz2@example.edu\n"
    assert new_site(staff=rows.format(1, 2)).settle().feed(staff=rows.format(2, 1)).is_quiet()


def test_renumbered_jobs_stay_their_holders(site):
    assert site.feed(jobs=JOBS.replace("J1", "J0").replace("J2", "J1").replace("J0", "J2")).is_quiet()


def test_a_newcomer_on_a_leavers_key_gets_nothing_of_theirs(site):
    osric = site.iri("Pell, Osric")
    site.feed(staff=HEADER + MIRELA + HANA, jobs=JOBS + "J3,2,BOT,Reader,2026,\n").settle()
    assert not site.questions and site.iri("Sato, Hana") != osric
    assert jobs(site) == ["Pell, Osric: Professor", "Quaye, Mirela: Lecturer", "Sato, Hana: Reader"]
    assert site.is_quiet()
    assert site.feed(staff=HEADER + MIRELA + HANA + "7" + OSRIC[1:]).settle().iri("Pell, Osric") == osric


def test_a_job_whose_key_is_reused_ends_like_any_that_has_gone(site):
    site.settings["jobs"] = 'absent = "end"'
    site.change("jobs", "J2,2,CHE,Professor,2010", "J2,1,CHE,Dean,2026").settle()
    assert jobs(site) == ["Pell, Osric: Professor", "Quaye, Mirela: Dean", "Quaye, Mirela: Lecturer"]
    assert site.select("?job vivo:dateTimeInterval/vivo:end ?end ; rdfs:label ?x") == ["Professor"] and site.is_quiet()


def test_a_refused_value_is_not_filled_from_the_keys_former_holder(site):
    assert site.feed(staff=EXCHANGED.replace("mq@example.edu", "no address")).night() == set()


def test_a_marriage_is_no_question_unless_the_key_moves_too(site):
    married = STAFF.replace("Quaye", "Berg").replace("mq@", "mb@")
    assert any("Berg" in line for line in site.feed(staff=married).night()) and not site.questions
    site.feed(staff=STAFF).night()
    moved = EXCHANGED.replace("Quaye", "Berg").replace("mq@", "mb@")
    assert site.feed(staff=moved).night() == set()
    site.run("decide", site.questions[0]["id"], "same")
    assert jobs(site.settle()) == ["Berg, Mirela: Lecturer", "Pell, Osric: Professor"]


@pytest.mark.parametrize(("has_staff", "asks"), [(True, False), (False, True)])
def test_a_unit_with_a_wholly_new_name_is_the_same_if_it_keeps_its_people(site, has_staff, asks):
    if not has_staff:
        site.drop("jobs", "J1")
    said = site.feed(units=UNITS.replace("Botany", "Plant Sciences")).night()
    assert ("Botany | name: Botany → Plant Sciences" not in said, bool(site.questions)) == (asks, asks)


def test_an_answer_goes_with_its_record_to_another_key(new_site):
    seed = ':a a foaf:Person ; rdfs:label "Pell, Osric"@en-US . :b a foaf:Person ; rdfs:label "Pell, Osric"@en-US .'
    site = new_site(seed=seed, staff=STAFF)
    site.night()
    site.run("decide", site.questions[0]["id"], "same", NAMESPACE + "b")
    site.feed(staff=EXCHANGED).settle()
    assert site.select(":b obo:ARG_2000028/vcard:hasEmail/vcard:email ?x") == ["op@example.edu"] and site.is_quiet()


def test_a_suppression_stays_with_its_person(site):
    site.run("suppress", "staff:2")
    site.settle().feed(staff=EXCHANGED).settle()
    assert site.select("?p a foaf:Person ; rdfs:label ?x") == ["Quaye, Mirela"]
    site.feed(staff=HEADER + "2" + MIRELA[1:] + "1" + HANA[1:]).settle()
    assert site.select("?p a foaf:Person ; rdfs:label ?x") == ["Quaye, Mirela", "Sato, Hana"]


def test_nothing_is_removed_while_a_question_names_it(site):
    site.feed(staff=HEADER + MIRELA + "E2,Osric,Pell,FacultyMember,Professor,osric.pell@example.edu,\n")
    assert site.change("jobs", "J2,2", "J9,E2").night() == set() and len(site.questions) == 1
    site.run("decide", site.questions[0]["id"], "same")
    assert jobs(site.settle()) == ["Pell, Osric: Professor", "Quaye, Mirela: Lecturer"] and site.is_quiet()


def test_a_name_in_another_of_productions_languages_counts(new_site):
    seed = """:n1 a vivo:AcademicDepartment ; rdfs:label "History"@en-US, "Geschichte"@de-DE .
        :n2 a vivo:Project ; rdfs:label "Fen survey"@en-US, "Moorkartierung"@de-DE ."""
    assert new_site(seed=seed, units="id,name\n1,Geschichte\n", projects="id,title\n1,Moorkartierung\n").is_quiet()


def test_a_lagging_file_still_means_whom_it_did_after_a_night_on_which_it_was_held(site):
    assert site.feed(staff=EXCHANGED).is_quiet()
    (site.folder / "jobs.csv").unlink()
    site.night(expect=3)
    assert site.feed(jobs=JOBS).is_quiet()


def test_jobs_that_were_renumbered_ahead_of_the_staff_go_back_when_it_catches_up(site):
    before = jobs(site)
    site.settings["jobs"] = "limit_share = 1"
    site.feed(jobs=JOBS.replace("J1,1", "J1,2").replace("J2,2", "J2,1")).settle()
    assert jobs(site.feed(staff=EXCHANGED).settle()) == before


def test_a_source_that_shares_keys_may_follow_a_night_late(new_site):
    pages = "id,urls\n{},https://example.edu/mq\n{},https://example.edu/op\n"
    site = new_site(
        staff=STAFF, directory=pages.format(1, 2), settings={"directory": 'same_keys_as = "staff"'}
    ).settle()
    assert site.feed(staff=EXCHANGED).is_quiet() and site.feed(directory=pages.format(2, 1)).is_quiet()


def test_crossed_orcid_ids_can_be_put_right(new_site):
    rows, ids = "id,name,orcid\n1,Maria Rossi,{}\n2,Marco Rossi,{}\n", ["0000-0002-1825-0097", "0000-0002-1694-233X"]
    site = new_site(staff=rows.format(*ids)).settle()
    site.feed(staff=rows.format(*ids[::-1])).settle()
    assert site.select("?p rdfs:label 'Rossi, Maria'@en-US ; vivo:orcidId ?x") == [f"http://orcid.org/{ids[1]}"]


def test_a_renewal_under_its_grants_key_is_a_question(new_site):
    rows = "id,title,funder,award_number,start\n2,Carbon exchange of restored peatland,Moss Trust,{}\n"
    site = new_site(grants=rows.format("1900001,2019")).settle()
    assert site.feed(grants=rows.format("2300777,2023")).night() == set() and len(site.questions) == 1


def test_units_whose_codes_rotate_are_not_told_by_their_parents_codes(new_site):
    rows = "id,name,parent_id\n{0},Faculty of Science,\n{1},Department of Biology,{0}\n{2},Department of Microbiology,{1}\n"
    assert new_site(units=rows.format(*"FAB")).settle().feed(units=rows.format(*"ABF")).is_quiet()


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        (
            "staff",
            "id,name,email\n1,David Hartley,dean@example.edu",
            "1,David Osei,dean@example.edu\n7,David Hartley,dh@example.edu",
        ),
        ("staff", "id,name,email\n1,Robert Vance Sr.,rv@example.edu", "1,Robert Vance Jr.,rv2@example.edu"),
        ("courses", "id,title\n1,Organic Chemistry I", "1,Inorganic Chemistry I"),
    ],
)
def test_a_successor_who_is_much_alike_is_a_question(new_site, name, before, after):
    site = new_site(**{name: before}).settle().feed(**{name: before.split("\n")[0] + "\n" + after})
    assert not any("→" in line for line in site.night())
    assert "reused" in {question["type"] for question in site.questions}


def test_a_row_that_means_a_keys_former_holder_is_reported(site):
    site.feed(staff=HEADER + MIRELA + HANA).night()
    assert [(row["source"], row["key"]) for row in site.sheet("problems")] == [("jobs", "J2")]
