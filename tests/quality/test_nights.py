"""Quality over several nights of a small site."""

import json
import math
import sqlite3

import pytest
from support import JOBS, STAFF, UNITS

from ingest.errors import UsageError
from ingest.workspace import Workspace


def with_settings(site, **settings):
    site.settings |= {name.strip("_"): text for name, text in settings.items()}
    return site.feed()


def rule(source, text):
    return f"[[sources.{source}.rules]]\n" + text.replace("; ", "\n")


def test_a_clean_site_has_no_findings_and_a_record_can_be_tried(site):
    workspace = Workspace(site.folder)
    quality = json.loads(json.dumps(workspace.quality()))
    assert quality["findings"] == quality["alerts"] == quality["units"] == [] and quality["feedback"] == {}
    tried = workspace.validate("staff", {"id": 9, "family_name": " Tao ", "email": "tao", "shoe": 42})
    assert (tried["ok"], tried["values"], tried["unread_columns"]) == (False, {"family_name": "Tao"}, ["shoe"])
    assert [(found["rule"], found["field"]) for found in tried["findings"]] == [("type", "email")]
    assert workspace.validate("jobs", {"id": "J", "person_id": "1", "organization_id": "BOT"})["ok"]
    assert workspace.validate("staff", {"id": "9", "given_name": "Jo"})["outcome"] == "rejected"
    assert workspace.quality() == quality


def test_metrics_audit_units_and_feedback(new_site):
    staff = STAFF + "2,Osric,Pell,,,,\n3,Ilse,Brandt,,n/a,=1+1,\n4,Jo,Tao,,,,\n,No,Key,,,,\n"
    jobs = JOBS + "J3,3,BOT,Reader,2020,2019\nJ4,9,BOT,Reader,2020,\nJ5,4,CHE,Visitor,2020,\n"
    settings = {"staff": 'steward = "HR"', "jobs": "where = \"title <> 'Visitor'\""}
    site = new_site(units=UNITS, staff=staff, jobs=jobs, settings=settings)
    site.night()
    quality = Workspace(site.folder).quality()

    def metrics(*place):
        (row,) = [row for row in quality["fields"] if (row["source"], row["field"], row["stage"]) == place]
        return pytest.approx([row[name] for name in ("completeness", "correctness", "consistency", "timeliness")])

    assert metrics("staff", "email", "extraction") == [3 / 4, 2 / 3, 1, 1]
    assert metrics("staff", "email", "load") == [2 / 4, 1, 1, 1]
    assert metrics("staff", "title", "extraction") == [3 / 4, 2 / 3, 1, 1]
    assert metrics("staff", "id", "extraction") == [1, 1, 3 / 4, 1]
    assert metrics("jobs", "end", "extraction") == [1 / 4, 1, 0, 1]
    assert metrics("jobs", "end", "load") == [1 / 3, 1, 0, 1]
    fates = ("read", "loaded", "merged", "skipped", "discarded", "waiting", "through")
    assert [[row[fate] for fate in fates] for row in quality["audit"]] == [
        [2, 2, 0, 0, 0, 0, 1],
        [6, 4, 1, 0, 1, 0, 5 / 6],
        [5, 3, 0, 1, 1, 0, 3 / 4],
    ]
    assert [(unit["name"], unit["faulty"], unit["records"]) for unit in quality["units"]] == [
        ("Botany", 3, 5),
        ("Chemistry", 1, 2),
    ]
    assert {(row["source"], row["key"]): row["score"] for row in quality["records"]}["staff", "3"] == 1 - 2 / 7
    assert {row["steward"] for row in quality["findings"] if row["source"] == "staff"} == {"HR"}
    assert "'=1+1" in [row["value"] for row in site.sheet("feedback-staff")]

    site.apply().edit(
        "?x vcard:title ?t", '?x vcard:title "Dean"@en-US', '?x vcard:title ?t FILTER (STR(?t) = "Lecturer")'
    )
    with sqlite3.connect(site.folder / "state/state.sqlite") as state:
        state.execute("update audits set delivery = json_set(delivery, '$.changed', date('now', '-73 days'))")
    with_settings(site, units="decline = { name = 2 }\nthresholds = { stale_days = 30 }").feed(jobs=JOBS).night()
    first, *rest = site.sheet("feedback-staff")
    assert (first["new"], first["key"], first["problem"]) == ("new", "1", 'changed in VIVO to "Dean"')
    assert [row["new"] for row in rest] == [""] * 4
    quality = Workspace(site.folder).quality()
    assert list(quality["feedback"]) == ["staff"]
    timeliness = [row["timeliness"] for row in quality["fields"] if (row["source"], row["field"]) == ("units", "name")]
    assert timeliness == pytest.approx([1, 1, math.exp(-2 * 73 / 365), math.exp(-2 * 73 / 365)])
    assert any(alert.startswith("units: it is stale") for alert in quality["alerts"])


def test_a_discarded_record_and_a_stopped_source_retract_nothing(site):
    with_settings(
        site,
        staff=rule("staff", 'check = "type"; action = "discard"'),
        works=rule("works", 'check = "pattern"; field = "id"; pattern = \'W\\d\'; action = "discard"'),
        jobs=rule("jobs", 'check = "order"; action = "stop"'),
    )
    site.change("staff", "Lecturer,mq@example.edu", ",mq").change("works", "W1,", "W 1,")
    site.change("jobs", "2010,", "2010,2009").drop("jobs", "J1")
    assert site.night(expect=3) == set() and site.pending("retract.nt") == ""
    assert site.status["sources"]["staff"]["rejected"] == 1
    assert "jobs.csv row 2" in site.status["sources"]["jobs"]["held"]
    assert [row["outcome"] for row in site.sheet("feedback-jobs")] == ["stopped"]
    assert all(row["balanced"] for row in Workspace(site.folder).quality()["audit"])


def test_a_discarded_record_retracts_nothing_when_the_wrong_value_is_part_of_its_key(new_site):
    settings = {"jobs": 'key = ["person_id", "start"]\n' + rule("jobs", 'check = "future"; action = "discard"')}
    site = new_site(units=UNITS, staff=STAFF, jobs=JOBS, settings=settings).settle()
    assert site.change("jobs", "2010", "2101").night() == set()


def test_a_changed_column_is_flagged_once(site):
    site.change("staff", ",phone", ",telefon").night()
    assert {(row["value"], row["problem"]) for row in site.sheet("feedback-staff")} == {
        ("phone", "the column has gone"),
        ("telefon", "the column is new"),
    }
    site.night()
    assert not (site.folder / "pending/feedback-staff.csv").exists()


def test_an_override_holds_until_the_source_changes(site):
    workspace = Workspace(site.folder)
    site.change("staff", "mq@example.edu", "mirela.example.edu").night()
    assert "SOURCE KEY FIELD VALUE" in site.run("override", "staff", "1", "email", expect=2)
    for wrong, message in [
        (("staff", "1", "email", "still wrong"), "not an e-mail address"),
        (("staff", "1", "family_name", ""), "cannot be empty"),
        (("staff", "7", "email", "a@example.edu"), "no record"),
        (("staff", "1", "emial", "a@example.edu"), 'Did you mean "email"'),
    ]:
        with pytest.raises(UsageError, match=message):
            workspace.override(*wrong)
    workspace.override("staff", "1", "email", "first@example.edu")
    assert workspace.override("staff", "1", "email", "mailto:mirela@example.edu")["wrong"] == "mirela.example.edu"
    site.run("override", "staff", "2", "phone", "")
    site.run("override", "staff", "2", "name", "Pell, Oswald")
    assert "Oswald" in site.run("override")
    site.run("override", "staff", "2", "name", "--withdraw")
    workspace.override("jobs", "J2", "organization_id", "BOT")
    said = site.night()
    assert "Quaye, Mirela | e-mail: mq@example.edu → mirela@example.edu" in said and len(said) == 3
    assert any("Chemistry → Botany" in line for line in said)
    assert [row["suggested_fix"] for row in site.sheet("feedback-staff")] == [
        "mailto:mirela@example.edu",
        "Leave it empty.",
    ]
    site.apply().change("staff", "mirela.example.edu", "quaye@example.edu")
    assert site.night() == {"Quaye, Mirela | e-mail: mirela@example.edu → quaye@example.edu"}
    assert [row["field"] for row in workspace.quality()["overrides"]] == ["phone", "organization_id"]


def test_a_filled_value_is_published_and_gives_way_to_a_real_one(new_site):
    site = new_site(
        staff=STAFF.replace("Lecturer", "").replace("Professor", ""),
        directory="id,title\n2,Dean\n",
        settings={"staff": 'fill_with = { title = "Staff" }', "directory": 'same_keys_as = "staff"'},
    ).settle()
    assert site.select("?s vcard:title ?x") == ["Dean", "Staff"]
    assert site.change("staff", "Member,,mq", "Member,Reader,mq").night() == {"Quaye, Mirela | title: Staff → Reader"}
    known = site.run("accumulators", "people")
    assert "Dean" in known and "Staff" not in known


def test_a_position_in_a_committee_or_team_is_flagged_before_and_after_it_is_written(new_site):
    site = new_site(
        seed=':n1 a vivo:Committee, foaf:Organization ; rdfs:label "Council"@en-US .',
        units="id,name,type\nS,Senate,Committee\nR,Rowing,Team\nB,Botany,\nC,Council,\n",
        staff="id,name\n1,Mirela Quaye\n",
        jobs="id,person_id,organization_id,title\nJ1,1,S,Clerk\nJ2,1,R,Cox\nJ3,1,B,Reader\nJ4,1,C,Chair\n",
        memberships="id,person_id,organization_id\nM1,1,S\n",
    )

    def flagged():
        site.night()
        return {(row["key"], row["value"]) for row in site.sheet("problems") if "memberships" in row["problem"]}

    assert flagged() == {("J1", "Senate"), ("J2", "Rowing")}
    site.apply().night()
    assert flagged() == {("J1", "Senate"), ("J2", "Rowing")}
    site.change("units", "Team", "Center")
    assert flagged() == {("J1", "Senate")}


def rivals(site, choices):
    site.settings |= {"": f"[disagree]\n{choices}", "directory": 'same_keys_as = "staff"'}
    return site.feed(directory="id,title,email,phone\n1,Dean,dean@example.edu,555-0199\n")


def test_a_trusted_source_all_or_none(site):
    rivals(site, 'people.title = ["directory"]\npeople.email = "all"\npeople.phone = "none"').night()
    site.apply()
    assert site.select("?s vcard:title ?x") == ["Dean", "Professor"]
    assert site.select("?s vcard:email ?x") == ["dean@example.edu", "mq@example.edu", "op@example.edu"]
    assert site.select("?s vcard:telephone ?x") == ["555-0102"]
    lost = [row for row in site.json("why", site.iri("Quaye, Mirela"))["values"] if "outranked" in row["origin"]]
    assert ("Lecturer", "staff") in [(row["value"], row["source"]) for row in lost]


def test_amounts_in_two_currencies_disagree_between_sources_and_between_rows(new_site):
    grants = (
        "id,title,amount\n1,Fens,100 USD\n2,Peat,200 USD\n3,Moss,300 USD\n3,Moss,300 EUR\n4,Bogs,400 EUR\n4,Bogs,400\n"
    )
    site = new_site(settings={"": '[disagree]\ngrants.amount = "none"'}, grants=grants)
    (site.folder / "office.csv").write_text("id,amount\n1,100 EUR\n2,$200\n")
    site.settings["grants"] = '[sources.office]\nkind = "grants"\npath = "office.csv"\nsame_keys_as = "grants"'
    assert {line for line in site.feed().night() if "amount" in line} == {
        "Peat | amount: 200 USD",
        "Bogs | amount: 400 EUR",
    }


def test_the_most_recent_value_wins(site):
    assert rivals(site, 'people.title = "recent"').night() == {"Quaye, Mirela | title: Lecturer → Dean"}
    assert site.night() == {"Quaye, Mirela | title: Lecturer → Dean"}
    assert site.change("staff", "Lecturer", "Reader").night() == {"Quaye, Mirela | title: Lecturer → Reader"}


def test_a_disagreement_is_asked_about_once(site):
    assert rivals(site, 'people.title = "ask"').night() == set()
    (question,) = site.questions
    assert 'directory says "Dean"' in question["question"]
    site.run("decide", question["id"], "vivo")
    assert site.is_quiet() and site.is_quiet()
