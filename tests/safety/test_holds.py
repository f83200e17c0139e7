"""A held source changes nothing, and a cut dump is no edit by hand."""

import os
import shutil

from support import JOBS, STAFF, UNITS, WORKS, DumpSite

FIVE = "id,name\n" + "".join(
    f"{n},{name}\n" for n, name in enumerate(["Botany", "Chemistry", "Law", "Music", "Zoology"])
)


def test_a_held_source_proposes_nothing_new_whatever_changes_around_it(new_site):
    works = 'id,title,authors,authors_id\n1,Moss,,1|2\n2,Sedge,"Tull, Vera",\n'
    site = new_site(units=UNITS, staff=STAFF, jobs=JOBS, works=works).settle()
    site.feed(directory="id,name\nX,Vera Tull\n")
    assert site.night(expect=3) == {"Tull, Vera | person: Tull, Vera"}
    assert [name for name, source in site.status["sources"].items() if source["held"]] == ["jobs", "works"]
    assert not site.sheet("problems")
    site.apply()
    site.settings |= {"jobs": 'refers = { person = "staff" }', "works": 'refers = { authors = "staff" }'}
    assert site.feed().night() == {"Sedge | author 1: Tull, Vera → Tull, Vera [profile]"}


def test_a_listing_that_loses_most_of_a_handful_is_held_even_over_several_nights(new_site):
    site = new_site(units=FIVE).settle()
    assert len(site.drop("units", 0).drop("units", 1).night()) == 2
    assert len(site.drop("units", 2).night(expect=3)) == 2
    assert "3 of its 5 records (tonight it has 2)" in site.status["sources"]["units"]["held"]
    assert len(site.night("--accept", "units")) == 3 == len(site.night())


def test_a_listing_that_loses_all_is_held_though_nothing_is_ours_and_new_keys_lose_nothing(new_site):
    site = new_site(seed=':n1 a foaf:Organization ; rdfs:label "Botany"@en-US .', units="id,name\n1,Botany\n")
    assert site.is_quiet() and site.change("units", "1,", "BOT,").is_quiet()
    site.feed(units="id,name\n").night(expect=3)


def test_a_listing_is_held_if_one_of_its_files_is_emptied_but_not_if_its_rows_have_moved(new_site):
    def parts(*texts):
        for n, text in enumerate(texts):
            (site.folder / f"part {n}.csv").write_text("id,name\n" + text)
        return site

    site = new_site(settings={"": '[sources.units]\nkind = "organizations"\npath = "part*.csv"'})
    large, small = FIVE.partition("\n")[2], "5,Art\n6,Drama\n7,Physics\n"
    parts(large, small).settle()
    assert parts(large, "").night(expect=3) == set()
    assert parts(large + small, "").is_quiet()


def test_what_only_one_dump_lacks_is_no_conflict_and_is_not_called_deleted_for_certain(tmp_path):
    site = DumpSite(tmp_path, staff=STAFF)
    site.night()
    site.load().night()
    pell = site.json("why", "staff:2")["iri"]
    lines = site.dump.read_text().splitlines(keepends=True)
    site.dump.write_text("".join(line for line in lines if pell not in line and "555-0101" not in line))
    shutil.rmtree(tmp_path / "cache")
    assert site.change("staff", "555-0101", "555-0111").night() == set()
    assert ["unless the latest dump was cut off" in row["question"] for row in site.questions] == [True]
    os.utime(site.dump)
    site.night()
    assert {question["type"] for question in site.questions} == {"conflict", "deleted"}


def test_a_dump_without_its_tail_stops_the_night_and_a_lost_link_counts_only_in_a_second_dump(tmp_path):
    site = DumpSite(tmp_path, staff=STAFF, works=WORKS)
    site.night()
    lines = site.pending("add.nt").splitlines(keepends=True)
    link = [line for line in lines if "#relate" in line and "/person-" in line]
    rest = [line for line in lines if line not in link]
    site.dump.write_text("".join(rest + link))
    site.night()
    site.dump.write_text("".join(rest))
    assert "lacks the last 2 lines of the one before" in site.run("nightly", expect=1)

    rest.append("<urn:x:a> <urn:x:b> <urn:x:c> .\n")
    site.dump.write_text("".join(link + rest))
    site.night()
    site.dump.write_text("".join(rest))  # written in another order, a cut does not show
    assert site.is_quiet() and "newly lacks 1 value" in site.pending("summary.md")
    assert site.is_quiet()
    site.dump.write_text("".join(link + rest))
    assert site.is_quiet() and "Attention" not in site.pending("summary.md")

    site.dump.write_text("".join(rest))
    assert site.is_quiet()
    os.utime(site.dump)
    assert [said.split(" | ")[1] for said in site.night()] == ["author 1: Quaye, Mirela"]


def test_after_state_is_restored_take_over_regains_what_we_wrote_since(site, tmp_path):
    state, feeds = site.folder / "state", {name: (site.folder / f"{name}.csv").read_text() for name in site.sources}
    site.feed(staff=STAFF.replace("555-0102", "")).settle().night()
    backup = shutil.copytree(state, tmp_path / "backup", ignore=shutil.ignore_patterns("production*"))
    site.feed(staff=STAFF.replace("Lecturer", "Dean") + "3,Pia,Halloway,,Reader,,\n4,Per,Lund,,Reader,,\n").settle()
    for path in state.glob("production*"):
        path.rename(backup / path.name)
    shutil.rmtree(state)
    backup.rename(state)

    assert site.feed(staff=feeds["staff"].replace("555-0102", "") + "3,Pia,Halloway,,Reader,,\n").is_quiet()
    site.run("take-over", "staff", "--confirm")
    assert {row["effect"] for row in site.sheet("take-over")} == {
        "becomes ours",
        "is put as a question",
        "is proposed for removal",
    }
    removed = {"Lund, Per | remove person: Lund, Per", "Lund, Per | remove title: Reader"}
    assert site.night() <= removed and site.said
    site.change("staff", "Halloway,,Reader", "Halloway,,").night()
    assert "Halloway, Pia | remove title: Reader" in site.said
    assert [(row["name"], row["field"]) for row in site.questions] == [
        ("Pell, Osric", "phone"),
        ("Quaye, Mirela", "title"),
    ]
    phone, title = site.questions
    site.run("decide", phone["id"], "vivo")
    site.run("decide", title["id"], "source")
    assert site.apply().is_quiet()
    assert site.select("?n vcard:title|vcard:telephone ?x") == ["555-0101", "555-0102", "Lecturer", "Professor"]


def test_take_over_includes_the_defaults_so_that_an_entity_can_go_whole(new_site):
    roles = "id,person_id,organization_id\n1,1,BOT\n2,2,BOT\n"
    site = new_site(
        units=UNITS, staff=STAFF, memberships=roles, jobs=roles.replace("_id\n", "_id,type\n") + "3,1,CHE,Faculty\n"
    )
    site.change("jobs", "BOT\n2,2,BOT\n", "BOT,\n2,2,BOT,\n4,2,CHE,\n").settle()
    for path in (site.folder / "state").iterdir():
        if not path.name.startswith("production"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    shutil.rmtree(site.folder / "cache")
    assert site.is_quiet()
    for source in ("memberships", "jobs"):
        site.run("take-over", source, "--confirm")
    site.drop("memberships", 1).drop("jobs", 1).drop("jobs", 3).night()
    assert [row["type"] for row in site.sheet("changes")] == ["remove"] * 3
    assert site.apply().is_quiet() and site.loose_ends() == []


def test_removals_stay_pending_for_as_long_as_the_dump_does_not_show_them(tmp_path):
    staff = STAFF + "3,Ro,Ames,,,,\n"
    site = DumpSite(tmp_path / "site", staff=staff, works=WORKS)
    site.night()
    site.load().night()
    said = site.feed(staff=STAFF).change("works", "Field Notes,1234-5679", ",").night()
    assert {"Ames, Ro | remove person: Ames, Ro", "Field Notes | remove journal: Field Notes"} <= {
        line.partition(" (")[0] for line in said
    }
    assert site.night() == said
