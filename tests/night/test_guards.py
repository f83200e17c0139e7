"""Guards on sources and on the snapshot, and production that is known only by its dumps."""

import shutil

import pytest
from support import JOBS, STAFF, TURTLE_PREFIXES, DumpSite, Site


def units(count, changed=0):
    return "id,name\n" + "".join(f"{n},{'Centre' if n < changed else 'Unit'} {n}\n" for n in range(count))


@pytest.mark.parametrize("left", [0, 40])
def test_a_shrunken_source_is_held_with_both_counts_and_the_override(new_site, left):
    site = new_site(units=units(400), staff=STAFF).settle()
    site.feed(units=units(left)).change("staff", "555-0101", "555-0111")
    assert site.night(expect=3) == {"Quaye, Mirela | phone: 555-0101 → 555-0111"}
    held = site.status["sources"]["units"]["held"]
    assert f"{400 - left} of its 400 records (tonight it has {left})" in held and held.endswith(
        "nightly --accept units"
    )
    site.night("--accept", "units")
    assert len(site.night()) == 400 - left + 1


def test_all_that_is_not_yet_reviewed_counts_towards_the_limit(new_site):
    site = new_site(units=units(100)).settle()
    assert len(site.feed(units=units(100, changed=15)).night()) == 15
    assert len(site.feed(units=units(100, changed=30)).night(expect=3)) == 15
    site.run("approve", "--all")
    assert len(site.night()) == 30


def test_pending_files_that_a_later_dump_shows_count_as_written(tmp_path):
    site = DumpSite(tmp_path, staff=STAFF)
    site.night()
    assert site.load().is_quiet()
    site.change("staff", "Lecturer", "Reader").night()
    assert site.load().change("staff", "Reader", "").night() == {"Quaye, Mirela | remove title: Reader"}


def test_a_stale_dump_is_brought_forward_and_proposes_nothing_twice(tmp_path):
    site = DumpSite(tmp_path, staff=STAFF).settle()
    assert site.is_quiet()
    site.dump.touch()
    assert site.is_quiet()
    site.change("staff", "Lecturer", "Reader").settle()
    assert site.load("approved/1").load("approved/2").is_quiet()
    assert site.drop("staff", 2).night() and site.status["open_changes"][0]["type"] == "remove"


def test_an_export_that_was_never_loaded_is_proposed_again(tmp_path):
    site = DumpSite(tmp_path, staff=STAFF).settle()
    site.night()
    site.dump.write_text("<urn:x:a> <urn:x:b> <urn:x:c> .\n")
    assert "Pell, Osric | phone: 555-0102" in site.night() and not site.questions


def test_a_snapshot_cut_off_at_a_line_end_stops_the_night_and_leaves_the_last(tmp_path):
    site = DumpSite(tmp_path, units=units(400))
    site.night()
    site.load().change("units", "Unit 7\n", "Unit Seven\n").night()
    pending, lines = site.pending("add.nt"), site.dump.read_text().splitlines(keepends=True)
    site.dump.write_text("".join(lines[:400]))
    assert "400 triples, and last night's had 800" in site.run("nightly", expect=1)
    assert site.pending("add.nt") == pending and site.json("status")["night"] == 2


def test_a_small_cut_in_a_dump_stops_the_night_and_deletions_by_hand_do_not(tmp_path):
    site = DumpSite(tmp_path, units="id,name,parent_id\n0,All,\n" + "".join(f"{n},Unit {n},0\n" for n in range(1, 60)))
    site.night()
    site.load().night()
    lines = site.dump.read_text().splitlines(keepends=True)
    nodes = tuple(line.split()[0] for line in lines if '"Unit ' in line)

    def dump_without(deleted, cut):
        kept = (line for line in lines if not line.startswith(cut) and not any(node in line for node in deleted))
        site.dump.write_text("".join(kept))

    dump_without(nodes[:12], cut=())
    site.night()
    assert len(site.questions) == 12
    dump_without(nodes[:12], cut=nodes[-11:])
    assert "11 nodes, such as" in site.run("nightly", expect=1)
    assert site.json("status")["night"] == 3
    site.night("--accept", "production")
    site.night()
    assert len(site.questions) == 23


def test_after_a_restored_backup_the_lost_runs_are_proposed_again(new_site, tmp_path):
    site = new_site(units=units(60)).settle()
    production = site.folder / "state" / "production"
    backup = shutil.copytree(production, tmp_path / "backup")
    site.feed(units=units(60, changed=4)).settle().feed(units=units(64, changed=4)).settle()
    wanted = site.triples()
    assert site.is_quiet()
    shutil.rmtree(production)
    shutil.copytree(backup, production)
    assert "nightly --restored" in site.run("nightly", expect=1)
    assert len(site.night("--restored")) == 8 and not site.questions and not site.sheet("feedback")
    assert site.apply().triples() == wanted and site.is_quiet()


RANKED = """
:n1 a bibo:AcademicArticle ; rdfs:label "Carbon storage by mosses in drained fens"@en-us ; bibo:doi "10.5555/a" .
:n2 a vivo:Authorship ; vivo:relates :n1 , :n3 ; vivo:rank "02"^^xsd:int .
:n3 a vcard:Individual ; vcard:hasName :n4 .
:n4 a vcard:Name ; vcard:familyName "Brandt"@en-US .
"""


def test_retractions_carry_the_exact_term_that_production_has(tmp_path):
    works = 'id,title,doi,authors\n1,Carbon storage by mosses in drained fens,10.5555/a,"Abe, A|Brandt, I"\n'
    (tmp_path / "production.ttl").write_text(TURTLE_PREFIXES + RANKED)
    site = Site(tmp_path, production='kind = "dump"\npath = "production.ttl"', works=works)
    site.night()
    assert site.pending("retract.nt") == ""
    site.change("works", "Abe, A|", "Abe, A|Bix, B|").change("works", "drained", "rewetted").night()
    assert [line.split(" ", 2)[2] for line in site.pending("retract.nt").splitlines()] == [
        '"Carbon storage by mosses in drained fens"@en-us .',
        '"02"^^<http://www.w3.org/2001/XMLSchema#int> .',
    ]


def test_a_triple_in_another_graph_is_reported_as_out_of_reach(new_site):
    site = new_site(
        seed='<urn:x:old-ingest> { :n1 a foaf:Organization ; rdfs:label "Botany"@en-US }', units="id,name\n1,Botany\n"
    )
    assert site.is_quiet()
    assert site.change("units", "Botany", "Botany and Ecology").night(expect=3) == set()
    assert "it lies in the graph urn:x:old-ingest" in site.sheet("problems")[0]["problem"]


def test_inferences_and_accounts_are_not_production(new_site):
    seed = """
    :n1 a vivo:Department ; rdfs:label "Botany"@en-US .
    <http://vitro.mannlib.cornell.edu/default/vitro-kb-inf> { :n1 a foaf:Agent }
    <http://vitro.mannlib.cornell.edu/default/vitro-kb-userAccounts> { :u1 rdfs:comment "hash" }
    <http://vitro.mannlib.cornell.edu/default/asserted-tbox> { :Herbarium rdfs:subClassOf vivo:Museum }
    :n2 a :Herbarium ; rdfs:label "Chemistry"@en-US .
    """
    site = new_site(seed=seed, units="id,name\n1,Botany\n2,Chemistry\n")
    assert site.is_quiet()
    assert site.run("query", "SELECT (COUNT(*) AS ?n) { ?s ?p ?o }", "--format", "csv").split() == ["n", "4"]


def test_inferences_mixed_into_a_dump_do_not_keep_an_entity_alive(tmp_path):
    site = DumpSite(tmp_path, units="id,name,type\n1,Botany,AcademicDepartment\n2,Chemistry,\n")
    site.night()
    botany = next(line.split()[0] for line in site.pending("add.nt").splitlines() if "Botany" in line)
    core, kind = "http://vivoweb.org/ontology/core#", "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
    with site.load().dump.open("a") as dump:
        dump.write(
            f"{botany} <http://vitro.mannlib.cornell.edu/ns/vitro/0.7#mostSpecificType> <{core}AcademicDepartment> .\n"
        )
        dump.write(f"{botany} {kind} <{core}Department> .\n{botany} {kind} <http://www.w3.org/2002/07/owl#Thing> .\n")
    site.drop("units", 1).night()
    assert site.status["triples"] == {"add": 0, "retract": 3}


def test_sloppy_iris_blank_nodes_and_empty_text_in_production_do_no_harm(tmp_path):
    site = DumpSite(tmp_path, units="id,name,abbreviation\n1,Botany,BOT\n")
    site.dump.write_text(
        "<urn:x:a b> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://xmlns.com/foaf/0.1/Organization> .\n"
        "<urn:x:b> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <http://xmlns.com/foaf/0.1/Organization> .\n"
        '<urn:x:b> <http://www.w3.org/2000/01/rdf-schema#label> "Botany" .\n'
        '<urn:x:b> <http://vivoweb.org/ontology/core#abbreviation> "" .\n'
        "_:x <urn:x:see> <http://dx.doi.org/10.5555/(SICI)1<2::A>3> .\n"
    )
    assert site.night() == {"Botany | abbreviation: BOT"}
    assert site.status["triples"] == {"add": 1, "retract": 1}
    assert "urn:x:a%20b" in site.run("query", "SELECT ?s { ?s a foaf:Organization }")


def test_a_source_whose_records_would_end_is_held_with_the_count_that_it_read(site):
    site.settings["jobs"] = 'absent = "end"\nlimit_records = 1'
    site.feed(jobs=JOBS.splitlines(keepends=True)[0]).night(expect=3)
    assert "2 of its 2 records (tonight it has 0)" in site.status["sources"]["jobs"]["held"]


@pytest.mark.parametrize("graph", ["default/vitro-kb-inf", "filegraph/abox/ours.n3", "outbox"])
def test_a_graph_that_would_not_be_read_back_is_a_mistake(new_site, graph):
    site = new_site(production=f'graph = "http://vitro.mannlib.cornell.edu/{graph}"')
    assert "production.graph: " in site.run("check", expect=2)


def test_a_dump_that_was_begun_before_a_run_and_dated_after_it_is_brought_forward_once(site):
    before = "".join(f"{triple} .\n" for triple in site.triples())
    site.change("staff", "Lecturer", "Reader").settle()
    site.production = 'kind = "dump"\npath = "production.nt"'
    (site.folder / "production.nt").write_text(before)
    assert site.feed().is_quiet() and not site.sheet("feedback")
    assert site.is_quiet() and not site.sheet("feedback")
    (site.folder / "production.nt").write_text(before + "<urn:x:a> <urn:x:b> <urn:x:c> .\n")
    assert site.is_quiet() and len(site.sheet("feedback")) == 1
