import csv
import shutil

from support import JOBS, STAFF, UNITS, WORKS

HIRE = STAFF + "3,Pia,Halloway,FacultyMember,Reader,ph@example.edu,555-0103\n"
HER_JOB = JOBS + "J3,3,BOT,Reader,2024,\n"


def test_a_rejected_value_returns_only_when_it_changes(site):
    site.change("staff", "Lecturer", "Lecutrer").night()
    site.run("reject", site.change_id("Quaye, Mirela"), "--note", "a typo", "--by", "librarian")
    assert site.pending("add.nt") == "" and site.is_quiet() and site.is_quiet()
    assert site.change("staff", "Lecutrer", "Reader").night() == {"Quaye, Mirela | title: Lecturer → Reader"}
    (decision,) = site.json("history", "--decisions", 1)
    assert (decision["who"], decision["note"], decision["about"]) == ("librarian", "a typo", "person Quaye, Mirela")


def test_any_line_can_be_left_out(site):
    site.feed(staff=HIRE).night()
    change = site.json("show", site.change_id("Halloway, Pia"))
    (phone,) = [line["id"] for line in change["lines"] if line["field"] == "phone"]
    site.run("reject", phone)
    site.run("approve", change["change"])
    site.run("apply")
    assert site.select("?n vcard:telephone ?x") == ["555-0101", "555-0102"]
    assert "ph@example.edu" in site.select("?n vcard:email ?x")
    assert site.loose_ends() == [] and site.is_quiet()


def test_approvals_outlast_a_new_night_but_do_not_cover_new_values(site):
    site.feed(staff=HIRE).night()
    stale = site.change_id("Halloway, Pia")
    site.run("approve", stale)
    site.change("staff", "555-0103", "555-0999").night()
    assert "may have replaced it" in site.run("approve", stale, expect=2)
    site.run("apply")
    assert site.said == {"Halloway, Pia | phone: 555-0999"}


def test_an_approval_is_spent_once_applied(site):
    site.change("staff", "Lecturer", "Reader").settle().change("staff", "Reader", "Lecturer").settle()
    site.change("staff", "Lecturer", "Reader").night()
    assert site.status["changes"]["approved"] == 0


def test_a_rejected_removal_does_not_bar_a_later_one(site):
    site.drop("jobs", "J2").night()
    site.run("reject", "--all")
    assert site.is_quiet()
    site.feed(jobs=JOBS).night()
    assert site.drop("jobs", "J2").night()


def test_a_change_is_applied_with_those_it_depends_on_or_not_at_all(site):
    before = site.triples()
    site.feed(staff=HIRE, jobs=HER_JOB).night()
    assert "Halloway, Pia" in site.run("approve", "--kind", "positions")
    site.run("apply", expect=3)
    assert site.triples() == before
    site.run("approve", "--source", "staff")
    site.run("apply")
    assert site.iri("Reader") and site.loose_ends() == []


def test_rejecting_a_new_person_withdraws_what_depends_on_them_until_it_is_taken_back(site):
    site.feed(staff=HIRE, jobs=HER_JOB).night()
    person = site.change_id("Halloway, Pia")
    site.run("reject", person)
    assert site.pending("add.nt") == "" and site.is_quiet()
    site.run("reopen", person)
    assert site.json("status")["changes"]["pending"] == 2


def test_a_journal_comes_with_its_first_work_and_lapses_with_it(site):
    site.feed(works=WORKS + "W2,Spore dispersal along ditches,,Acta Borealia,,2022,\n").night()
    work = site.change_id("Spore dispersal along ditches")
    site.run("reject", work)
    assert site.pending("add.nt") == ""
    assert "Approved 2 changes" in site.run("approve", work)
    site.run("apply")
    assert site.iri("Acta Borealia")


def test_rejecting_everything_gives_a_quiet_night(new_site):
    site = new_site(staff=STAFF, works=WORKS)
    site.night()
    site.run("reject", "--all")
    assert site.is_quiet() and site.is_quiet()


def test_decisions_come_from_an_edited_spreadsheet(site, tmp_path):
    site.change("staff", "555-0101", "555-0111").change("staff", "555-0102", "555-0122").night()
    rows = site.sheet("changes")

    def save(decisions):
        with (tmp_path / "edited.csv").open("w", newline="", encoding="utf-8-sig") as file:
            writer = csv.DictWriter(file, rows[0], delimiter=";")
            writer.writeheader()
            writer.writerows(row | {"decision": decision} for row, decision in zip(rows, decisions, strict=True))
        return tmp_path / "edited.csv"

    assert '"maybe" is not a decision' in site.run("approve", "--csv", save(["Approve", "maybe"]), expect=2)
    assert site.json("status")["changes"]["approved"] == 0
    site.run("approve", "--csv", save(["Approve", "no"]))
    assert site.json("status")["changes"] == {"pending": 0, "approved": 1, "rejected": 1, "blocked": 0, "applied": 0}


def test_automatic_approval_is_by_rule_and_still_leaves_the_writing_to_apply(site):
    before = site.triples()
    site.settings["works"] = '[[auto_approve]]\nsources = ["staff"]\ntypes = ["update"]'
    site.feed(staff=HIRE).change("staff", "555-0101", "555-0111").change("jobs", "Lecturer", "Reader").night()
    assert [row["name"] for row in site.sheet("changes") if row["status"] == "approved"] == ["Quaye, Mirela"]
    assert site.triples() == before
    site.run("apply")
    assert [row["approved_by"] for row in site.json("history", 2)] == ["auto_approve"]


def test_source_text_stays_text_in_spreadsheets_and_markdown(new_site):
    site = new_site(units='id,name\n1,=1+1\n2,"<script>[x](y)</script>"\n')
    site.night()
    assert "'=1+1" in [row["name"] for row in site.sheet("changes")]
    assert "<script>" not in site.pending("summary.md").replace("\\<", "") and "[x]" not in site.pending("summary.md")
    assert site.apply().select("?o rdfs:label ?x") == ["&lt;script>[x](y)&lt;/script>", "=1+1"]


def test_deleting_the_cache_loses_nothing(site):
    site.change("staff", "Lecturer", "Reader").night()
    site.run("approve", "--all")
    shutil.rmtree(site.folder / "cache")
    assert "Reader" in site.run("query", "SELECT ?t { ?n vcard:title ?t }")
    shutil.rmtree(site.folder / "cache")
    site.run("apply")
    assert site.select("?n vcard:title ?x") == ["Professor", "Reader"] and site.is_quiet()


def test_a_night_can_be_replayed_without_its_sources(site):
    said = site.change("staff", "Lecturer", "Reader").night()
    for feed in site.folder.glob("*.csv"):
        feed.unlink()
    assert site.night("--replay") == said


def test_why_tells_written_found_edited_and_pending_values_apart(site):
    site.edit("?n vcard:telephone '555-0101'", "?n vcard:telephone '555-7777'")
    site.change("staff", "Lecturer", "Reader").night()
    story = site.json("why", site.iri("Quaye, Mirela"))
    assert [(record["source"], record["key"], record["place"]) for record in story["records"]] == [
        ("staff", "1", "staff.csv row 2")
    ]
    origins = {value["value"]: value["origin"] for value in story["values"]}
    assert [origins[value] for value in ("Lecturer", "Reader", "555-7777")] == [
        "written by run 1",
        "pending",
        "edited in VIVO",
    ]


def test_a_rejection_outlasts_a_hand_edit_and_a_change_of_type(site):
    units = UNITS.replace("name", "name,type").replace("y\n", "y,\n") + "ZOO,Zoology,Center\n"
    site.feed(units=units).drop("staff", 2).drop("jobs", "J2").night()
    site.run("reject", "--all")
    site.edit("?n vcard:telephone '555-0102'", "?n vcard:telephone '555-7777'")
    site.edit("", "?job vivo:description 'By hand'", "?job a vivo:Position")
    assert site.change("units", "Center", "Institute").is_quiet()
    assert {line.partition(" |")[0] for line in site.change("units", "Zoology", "Animals").night()} == {"Animals"}
    assert not site.questions


def test_a_rejected_entity_stays_rejected_when_it_returns_with_another_type(site):
    units = UNITS.replace("name", "name,type").replace("y\n", "y,\n")
    site.feed(units=units + "ZOO,Zoology,Center\n").night()
    site.run("reject", "--all")
    assert site.feed(units=units).is_quiet() and site.is_quiet()
    assert site.feed(units=units + "ZOO,Zoology,Institute\n").is_quiet()
    assert site.status["changes"]["rejected"] == 1
    assert site.feed(units=units).is_quiet()
    assert site.feed(units=units + "ZOO,Zoology,Institute\n").is_quiet()
    assert site.feed(units=units).is_quiet()
    assert site.feed(units=units + "ZOO,Animals,Institute\n").night()


def test_a_value_that_stands_beside_ours_is_not_added_again(site):
    site.edit("", "?n vcard:title 'Reader'", "?n vcard:title 'Lecturer'@en-US")
    site.change("staff", "Lecturer", "Reader").drop("jobs", "J2").settle()
    assert site.select("?n vcard:title ?x") == ["Professor", "Reader"] and site.loose_ends() == []
    site.run("undo", 2)
    assert "  - position: Pell, Osric: Professor, Chemistry" in site.pending("summary.md")
