"""Links between records and entities, and the IRIs that are minted."""

import os
import random
import re
import subprocess
import sys

from support import JOBS, NAMESPACE, STAFF, UNITS, WORKS, Site, command

TITLE = "Carbon storage by mosses in drained fens"
BYLINE = "?a vivo:rank ?rank ; vivo:relates ?who . {{ ?who a foaf:Person ; rdfs:label ?name }} UNION {{ ?who vcard:hasName/vcard:familyName ?name }}"
TAOS = "id,given_name,family_name\n1,Jianhui,Tao\n2,Jianmei,Tao\n"


def byline(site):
    return site.select(BYLINE.format() + " BIND (CONCAT(STR(?rank), ' ', ?name) AS ?x)")


def test_a_new_hire_who_arrives_in_two_feeds_at_once_is_one_person(site):
    site.settings["jobs"] = 'refers = { person_id = "staff" }'
    site.feed(
        staff=STAFF + "3,Pia,Halloway,FacultyMember,Reader,ph@example.edu,\n",
        directory="id,name,email,phone\nph,Pia Halloway,PH@example.edu,555-0103\n",
    ).settle()
    assert site.select(
        "?p rdfs:label 'Halloway, Pia'@en-US ; obo:ARG_2000028/vcard:hasTelephone/vcard:telephone ?x"
    ) == ["555-0103"]
    assert len(site.select("?x a foaf:Person")) == 3 and site.is_quiet()


def test_with_several_sources_of_a_kind_a_reference_must_name_one(site):
    site.feed(directory="id,name\n1,Pia Halloway\n").night(expect=3)
    assert 'refers = { person = "staff" }' in site.status["sources"]["jobs"]["held"]


def test_someone_made_by_hand_while_the_change_waits_is_not_made_twice(new_site):
    site = new_site(staff=STAFF)
    site.night()
    site.edit("", ":n5 a foaf:Person ; rdfs:label 'Pell, Osric'@en-US", "BIND (1 AS ?once)")
    assert site.settle().iri("Pell, Osric") == NAMESPACE + "n5"


def test_when_one_key_goes_and_another_comes_they_are_matched_first(site):
    assert site.change("staff", "2,Osric", "902,Osric").change("jobs", "J2,2", "J902,902").is_quiet()


def test_a_corrected_start_in_a_composite_key_keeps_the_position(new_site):
    jobs = "person_id,organization_id,title,start,end\n1,BOT,Lecturer,2010,2012\n1,BOT,Lecturer,2019,\n"
    site = new_site(
        units=UNITS, staff=STAFF, jobs=jobs, settings={"jobs": 'key = ["person_id", "organization_id", "start"]'}
    ).settle()
    assert site.change("jobs", "2010", "2009").night() == {"Quaye, Mirela: Lecturer, Botany | start: 2010 → 2009"}


def test_a_key_that_now_names_someone_else_is_a_question(site):
    osric = site.iri("Pell, Osric")
    assert site.change("staff", "Osric,Pell", "Hanh,Do").change("staff", "op@", "hd@").night() == set()
    (question,) = site.questions
    assert site.night() == set() and site.questions == [question]
    site.run("decide", question["id"], "new")
    site.settle()
    assert site.iri("Do, Hanh") != osric
    assert site.select("?job rdfs:label 'Professor'@en-US ; vivo:relates/rdfs:label ?x") == ["Chemistry", "Pell, Osric"]
    assert site.is_quiet()


def test_a_wholly_new_name_can_be_confirmed_as_the_same_person(site):
    site.change("staff", "Osric,Pell", "Hanh,Do").night()
    site.run("decide", site.questions[0]["id"], "same")
    assert site.night() == {"Pell, Osric | name: Pell, Osric → Do, Hanh"}


def test_an_orcid_claimed_by_two_keys_is_a_question(new_site):
    site = new_site(staff="id,name,orcid\n1,Mirela Quaye,0000-0002-1825-0097\n2,Osric Pell,0000-0002-1825-0097\n")
    site.night()
    (question,) = site.questions
    assert question["type"] == "identifier" and "Pell" not in site.pending("add.nt")
    site.run("decide", question["id"], "different")
    assert site.settle().select("?p vivo:orcidId ?id ; rdfs:label ?x") == ["Quaye, Mirela"]
    assert site.iri("Pell, Osric") and site.is_quiet()


def test_rows_that_share_a_key_are_combined_and_a_disputed_field_is_unknown(site):
    rows = "1,Mirela,Quaye,,Dean,mq@example.edu,\n"
    assert site.feed(staff=STAFF + rows).is_quiet()
    assert [(row["field"], row["value"]) for row in site.sheet("problems")] == [("title", "Dean / Lecturer")]
    assert site.status["sources"]["staff"]["converted"] == 3


def test_empty_references_link_to_nothing(new_site):
    site = new_site(units="id,name,parent_id\nA,Botany,\nB,Chemistry,\n,Physics,\n").settle()
    assert site.select("?x obo:BFO_0000050 ?parent") == [] and site.select("?o rdfs:label ?x") == [
        "Botany",
        "Chemistry",
    ]


def test_swapping_two_of_twelve_authors_changes_two_ranks(new_site):
    names = [
        f"{family}, Ann"
        for family in ["Abe", "Bix", "Cole", "Dunn", "Eck", "Fry", "Gale", "Holt", "Ives", "Jory", "Kemp", "Lund"]
    ]
    site = new_site(works=f'id,title,authors\n1,{TITLE},"{"|".join(names)}"\n').settle()
    names[1], names[9] = names[9], names[1]
    site.feed(works=f'id,title,authors\n1,{TITLE},"{"|".join(names)}"\n').night()
    assert site.status["triples"] == {"add": 2, "retract": 2}
    assert byline(site.apply()) == sorted(f"{rank} {name[:-5]}" for rank, name in enumerate(names, 1))


def test_an_author_from_elsewhere_is_a_card_until_hired_and_keeps_the_authorship(site):
    assert byline(site) == ["1 Quaye, Mirela", "2 Brandt"]
    authorships = site.select("?x a vivo:Authorship")
    site.feed(staff=STAFF + "3,Ilse,Brandt,FacultyMember,Reader,,\n").night()
    assert f"{TITLE} | author 2: Brandt, Ilse → Brandt, Ilse [profile]" in site.said
    assert byline(site.apply()) == ["1 Quaye, Mirela", "2 Brandt, Ilse"]
    assert site.select("?x a vivo:Authorship") == authorships
    assert site.loose_ends() == [] and site.is_quiet()


def test_a_former_name_still_matches(site):
    site.change("staff", "Osric,Pell", "Osric,Hart").settle()
    site.feed(works=WORKS + 'W2,Spore dispersal along ditches,"Pell, Osric",,,2015,\n').settle()
    assert "1 Hart, Osric" in byline(site)


def test_a_very_long_list_is_capped_and_keeps_every_local_author(new_site):
    authors = "|".join([*(f"Guest{chr(97 + n)}, Ann" for n in range(20)), "Quaye, Mirela"])
    site = new_site(
        settings={"": "max_authors = 3"}, staff=STAFF, works=f'id,title,authors\n1,{TITLE},"{authors}"\n'
    ).settle()
    assert byline(site) == ["1 Guesta", "2 Guestb", "21 Quaye, Mirela", "3 Guestc"]


def test_a_group_author_is_kept_by_name_and_no_person_is_made(new_site):
    site = new_site(works=f'id,title,authors\n1,{TITLE},"Ma, Lirong|Fenland Sleep Group|Van Trinh"\n').settle()
    assert byline(site) == ["1 Ma", "2 Fenland Sleep Group", "3 Trinh"] and site.select("?x a foaf:Person") == []


def test_nobody_is_twice_on_one_work(new_site):
    site = new_site(staff="id,name\n1,Pia Halloway\n", works=f"id,title,authors\n1,{TITLE},Halloway P|Halloway PR\n")
    site.night()
    for question in site.questions:
        site.run("decide", question["id"], "same")
    site.settle()
    assert len(byline(site)) == 2 and sum("Pia" in author for author in byline(site)) <= 1


def test_verdicts_on_matches_show_at_once_and_hold_when_rows_are_shuffled(new_site):
    rows = [f'1,{TITLE},"Tao, J"', '2,Humic acids as catalysts in cold water,"Halloway, P"']
    site = new_site(staff=TAOS + "3,Pia,Halloway\n4,Per,Halloway\n", works="id,title,authors\n" + "\n".join(rows))
    site.night()
    asked = {question["name"]: question["id"] for question in site.questions}
    candidates = [candidate["name"] for candidate in site.json("show", asked["Tao, J"])["candidates"]]
    assert "say which" in site.run("decide", asked["Tao, J"], "same", expect=2)
    site.run("decide", asked["Tao, J"], "same", candidates.index("Tao, Jianmei") + 1)
    site.run("decide", asked["Halloway, P"], "different")
    assert site.json("status")["questions"] == {"open": 0, "answered": 2}
    site.feed(works="id,title,authors\n" + "\n".join(reversed(rows))).settle()
    assert byline(site) == ["1 Halloway", "1 Tao, Jianmei"]
    assert site.night("--rematch") == set() and not site.questions


def test_one_doi_in_three_spellings_is_one_work_at_its_existing_iri(new_site):
    seed = f':n1 a bibo:AcademicArticle ; rdfs:label "{TITLE}"@en-US ; bibo:doi "10.5555/AbC.9" .'
    site = new_site(
        seed=seed,
        works=f"id,title,doi\n1,{TITLE},https://doi.org/10.5555/abc.9\n",
        publications=f"id,title,doi\nx,{TITLE},doi:10.5555/ABC.9\n",
    )
    assert site.is_quiet()


def test_two_introductions_are_two_works_and_no_question(new_site):
    works = "id,title,year,doi,venue\n1,Introduction,2022,10.5555/a1,Field Notes\n2,Introduction,2022,10.5555/b2,Acta Borealia\n"
    site = new_site(works=works).settle()
    assert len(site.select("?x bibo:doi ?doi")) == 2 and not site.questions


def test_a_journal_is_told_by_its_issn_and_keeps_its_title(new_site):
    seed = ':n1 a bibo:Journal ; rdfs:label "Field Notes"@en-US ; bibo:issn "1234-5679" ; bibo:eissn "2345-6787" .'
    works = (
        f"id,title,venue,issn\n1,{TITLE},Field Notes,3456-7895\n2,Spore dispersal along ditches,Field Not.,23456787\n"
    )
    site = new_site(seed=seed, works=works).settle()
    assert site.select(":n1 vivo:publicationVenueFor/rdfs:label ?x") == ["Spore dispersal along ditches"]
    assert site.select("?j a bibo:Journal ; rdfs:label ?x") == ["Field Notes", "Field Notes"]
    assert site.select(":n1 bibo:issn ?x") == ["1234-5679"] and site.is_quiet()


def test_iris_reveal_nothing_unless_a_source_asks_for_predictable_ones(new_site):
    staff = "id,name\n00417731,Mirela Quaye\n"
    site = new_site(staff=staff, units=UNITS + "A/B 1,Physics\n", settings={"units": 'iri = "unit-{key}"'}).settle()
    assert re.fullmatch("person-[0-9a-f]{16}", site.iri("Quaye, Mirela").removeprefix(NAMESPACE))
    assert not any("00417731" in triple for triple in site.triples())
    assert site.select("?x a foaf:Organization") == [NAMESPACE + f"unit-{key}" for key in ("A%2FB%201", "BOT", "CHE")]


def test_row_order_hash_seed_time_zone_and_locale_change_nothing(tmp_path):
    results = []
    for seed, zone in ((1, "Pacific/Auckland"), (2, "America/Lima")):
        feeds = {
            "units": UNITS,
            "staff": STAFF + "3,Osric,Pall,,,,\n1,Mirela,Quaye,,,,\n",
            "jobs": JOBS,
            "works": WORKS,
        }
        for name, text in feeds.items():
            header, *rows = text.splitlines(keepends=True)
            feeds[name] = header + "".join(random.Random(seed).sample(rows, len(rows)))
        site = Site(tmp_path / str(seed), settings={"": 'iri_key = "pinned"'}, **feeds)
        environment = os.environ | {"PYTHONHASHSEED": str(seed), "TZ": zone, "LC_ALL": "C" if seed == 1 else "C.UTF-8"}
        subprocess.run(
            [sys.executable, "-m", "ingest", "-C", site.folder, "nightly"],
            env=environment,
            check=True,
            capture_output=True,
        )
        results.append([site.pending(name) for name in ("add.nt", "changes.csv", "questions.csv")])
    assert results[0] == results[1] and results[0][0].splitlines() == sorted(results[0][0].splitlines())


def test_a_person_named_ambiguously_in_another_record_is_a_question(new_site):
    site = new_site(
        staff=TAOS.replace("Jianmei", "Jianhui"), awards='id,person,award,year\n1,"Tao, Jianhui",Moss Medal,2001\n'
    )
    site.night()
    assert "waits for the answer" in site.sheet("problems")[0]["problem"]
    site.run("decide", site.questions[0]["id"], "same", 2)
    assert len(site.settle().select("?x a vivo:AwardReceipt")) == 1


def test_funders_of_one_name_are_one_unless_their_identifiers_differ(new_site):
    rows = [
        "1,Fens,Ministry of Health,02y3ad647",
        "2,Bogs,Ministry of Health,01cwqze88",
        "3,Reeds,Moss Trust,",
        "4,Sedges,MOSS TRUST,",
    ]
    site = new_site(grants="id,title,funder,funder_ror\n" + "\n".join(rows)).settle()
    assert len(site.select("?x a vivo:FundingOrganization")) == 3


def test_people_are_matched_by_an_account_id_which_must_then_be_exact(new_site):
    people = {
        "op": ("Pell, Osric", '"opell"@en-US'),
        "mq": ("Quaye, Mirela", '"MQuaye"'),
        "tm": ("Marsh, Tobias", '"tm1"'),
    }
    site = new_site(
        seed="".join(
            f':{n} a foaf:Person ; rdfs:label "{name}" ; :netid {netid} .' for n, (name, netid) in people.items()
        ),
        staff="id,name,netid\n1,Mirela Quaye,mquaye\n2,Ossie Pell-Varga,opell\n3,Tobias Marsh,tm2\n",
    )
    (site.folder / "ontology").mkdir()
    (site.folder / "ontology/local.ttl").write_text(
        f"""@prefix ingest: <urn:vivo-ingest:> . @prefix sh: <http://www.w3.org/ns/shacl#> .
        ingest:people ingest:identifiedBy "netid" ;
            sh:property [ sh:name "netid" ; sh:path <{NAMESPACE}netid> ; ingest:value "exact" ; sh:maxCount 1 ] ."""
    )
    site.settle()
    assert site.select("?x :netid 'opell'") == [NAMESPACE + "op"] and site.select(":op :netid ?x") == ["opell"]
    assert site.select(":tm ?p ?x FILTER (?p != rdf:type)") == ["Marsh, Tobias", "tm1"]
    asked = [str(question) for question in site.questions]
    assert any("MQuaye" in text and "mquaye" in text for text in asked) and not any("tm1" in text for text in asked)


def test_the_order_of_rows_does_not_choose_a_mentions_iri(tmp_path):
    rows = ["1,Ada,Lind,Rhetoric", "2,Bo,Ek,rhetoric", "3,Pia,Tao,Rhetoric."]
    results = []
    for lines in (rows, rows[::-1]):
        (tmp_path / "people.csv").write_text("\n".join(["id,given_name,family_name,research_areas", *lines]))
        results.append(command("convert", tmp_path / "people.csv").out)
    assert "hetoric" in results[0] and results[0] == results[1]
