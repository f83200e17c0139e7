import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import Site

NAMES = ".change h2"


def question_id(site, type):
    return next(question["id"] for question in site.questions if question["type"] == type)


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ({"q": "ASSISTANT jianmei"}, ["Tao, Jianmei"]),
        ({"q": "'; drop table queue; --"}, []),
        ({"source": "works"}, ["Humic acids in cold water"]),
        ({"kind": "people", "type": "new"}, ["Ek, Bo", "Lind, Ada"]),
        ({"status": "approved"}, []),
        ({"group": "none", "page": "-3"}, []),
    ],
)
def test_filters(reader, query, names):
    assert reader.words("/changes", NAMES, **query) == names


def test_a_unit_shows_its_people_with_renames_first(reader):
    unit = reader.page("/changes").find("option", string="Chemistry")["value"]
    assert reader.words("/changes", NAMES, unit=unit) == ["Pell, Osric", "Tao, Jianhui", "Tao, Jianmei"]


def test_a_unit_shows_the_grants_that_it_administers(site, visit):
    site.feed(grants="id,title,organization_id\nG1,Peat cores,BOT\nG2,Humic acids,CHE\n").night()
    desk = visit(site)
    unit = desk.page("/changes").find("option", string="Botany")["value"]
    assert desk.words("/changes", NAMES, unit=unit) == ["Peat cores"]


def test_a_change_has_the_triples_that_the_command_shows(reader, morning_site):
    change = morning_site.json("show", morning_site.change_id("Tao, Jianhui"))
    shown = reader.words(f"/changes/{change['change']}", ".triples > *", triples=1)
    assert shown == [f"− {triple}" for triple in change["retract"]] + [f"+ {triple}" for triple in change["add"]]


def test_questions_show_what_is_compared(reader, morning_site):
    values = reader.words(f"/questions/{question_id(morning_site, 'conflict')}", ".three p")
    assert [value.split()[0] for value in values] == ["Lecturer", "Dean", "Reader"]
    marked = reader.words(f"/questions/{question_id(morning_site, 'author')}", ".compare mark")
    assert sorted(marked[:2]) == ["Jianhui", "Jianmei"]


def test_markup_is_text_on_every_page_that_links_reach(reader):
    waiting, seen, shown = ["/", "/search?q=ek"], set(), 0
    while waiting:
        if (path := waiting.pop()) in seen or path.endswith((".csv", ".json")):
            continue
        seen.add(path)
        page = reader.page(path)
        assert not page.select("main script, main img, [onerror]"), path
        shown += "<script>alert(1)</script>" in page.text
        for link in (tag["href"] for tag in page.select("a[href]")):
            assert link.startswith(("/", "?", "#", "https://")), path
            if link.startswith("/") and "kind=" not in link and "name=" not in link and "duplicates" not in link:
                waiting.append(link.partition("#")[0])
    assert shown >= 6
    results = reader.post("/query", query="SELECT ?x { ?t vcard:title ?x }").text
    assert "javascript:alert(1)" in results and "&lt;script&gt;" in results
    assert 'href="javascript' not in results and "<script>alert" not in results


def test_a_group_decides_only_its_own_lines(morning, visit):
    visitor = visit(morning)
    group = next(row for row in visitor.page("/changes").select(".groups li") if "Asst Prof" in row.text)
    assert " ".join(group.a.text.split()) == "2 people: title Asst Prof to Assistant Professor from staff"
    visitor.post(group.a["href"], verdict="rejected", night=2)
    visitor.state.jobs.wait()
    assert {line for line in morning.said if line.startswith("Tao")} == {"Tao, Jianhui | phone: 555-0103 → 555-0130"}
    visitor.post("/changes?status=rejected", verdict="pending", night=2)
    assert "Tao, Jianmei" in visitor.words("/changes", NAMES)


def test_curators_at_once_lose_nothing_and_overwrite_nothing(morning, visit):
    visitor, ids = visit(morning), [row["id"] for row in morning.sheet("changes")]
    morning.run("approve", ids[0], "--by", "omar")
    with ThreadPoolExecutor() as pool:
        pool.map(lambda one: visitor.another().post(f"/changes/{one}", verdict="approved", seen="pending"), ids[1:])
    late = visitor.post(f"/changes/{ids[0]}", verdict="rejected", seen="pending")
    assert late.status_code == 409 and "became approved (decided by omar)" in visitor.said(late)
    assert morning.json("status")["changes"]["approved"] == len(ids)

    path = f"/questions/{question_id(morning, 'conflict')}"
    assert [visitor.post(path, answer=answer).status_code for answer in ("vivo", "source")] == [303, 409]
    assert visitor.page("/questions").select_one(".fixes a")["href"] == path
    visitor.post(f"{path}/reopen")
    assert visitor.post(path, answer="source").status_code == 303


def test_it_serves_through_a_night_and_refuses_what_that_replaced(morning, visit):
    visitor, old = visit(morning), morning.change_id("Tao, Jianhui")
    visitor.post(f"/questions/{question_id(morning, 'author')}", answer=f"same {morning.iri('Pell, Osric')}")
    assert visitor.words("/history", ".toast span") == ["Tao, J: it is Pell, Osric."]
    assert "Tao, J → Pell, Osric" in visitor.words("/history")[0]
    morning.change("staff", "555-0130", "555-0199")
    visitor.post("/nightly")
    assert visitor.post("/apply").status_code == 409
    assert "Tao, Jianhui" in visitor.words("/changes", NAMES)
    visitor.state.jobs.wait()
    assert "555-0199" in visitor.words("/changes")[0]
    assert any(line.startswith("Humic") and "Pell" in line for line in morning.said)
    for path, form in ((f"/changes/{old}", {"seen": "pending"}), ("/changes", {"night": 2})):
        refusal = visitor.post(path, verdict="approved", **form)
        assert refusal.status_code == 409 and "replaced" in refusal.text
    assert morning.json("status")["changes"]["approved"] == 0


def test_corrections_become_changes(morning, visit):
    visitor, keep, lose = visit(morning), morning.iri("Tao, Jianhui"), morning.iri("Tao, Jianmei")
    mirela, work = morning.iri("Quaye, Mirela"), morning.iri("Carbon storage by mosses in drained fens")
    assert visitor.page("/entity", iri=keep, q="tao").select_one("[name=other]")["value"] == lose
    visitor.post("/entity/merge", iri=keep, other=lose)
    visitor.post("/entity/split", iri=mirela, record=work)
    visitor.post("/entity/override", iri=mirela, record="staff:1", field="phone", value="555-0777")
    assert visitor.post("/entity/override", iri=mirela, record="staff:1", field="email", value="no").status_code == 400
    assert "555-0777" in visitor.words("/quality")[0]
    visitor.post("/replay")
    visitor.state.jobs.wait()
    assert visitor.words("/changes", NAMES, type="merge") == ["Tao, Jianmei"]
    assert visitor.words("/changes", NAMES, q="555-0777") == ["Quaye, Mirela"]
    assert visitor.words("/changes", NAMES, q="mosses") == ["Carbon storage by mosses in drained fens"]


def test_an_entity_tells_its_sources_and_history(reader, morning_site):
    iri = morning_site.iri("Tao, Jianhui")
    assert "Phone555-0103staff · written by run 1" in reader.words("/entity", ".values tr", iri=iri)
    assert any("555-0103" in row and "Run 1" in row for row in reader.words("/entity", ".lines tr", iri=iri))
    assert reader.page("/entity", iri=iri).select_one(".top a")["href"] == iri


def test_history_is_read_from_the_workspace_whatever_its_folder_is_called(site, visit, tmp_path):
    site.copy(tmp_path / "owner=x" / "site1")
    visitor = visit(site.copy(tmp_path / "owner=x" / "site[1]"))
    assert any("Run 1" in row for row in visitor.words("/entity", ".lines tr", iri=site.iri("Pell, Osric")))


def test_quality_has_four_charts_and_the_spreadsheets(reader):
    page = reader.page("/quality", source="staff")
    assert [len(chart.select("circle")) for chart in page.select(".metric svg")] == [2] * 4
    assert "staff.csv row 4" in reader.get(page.select_one("a[download]")["href"]).text
    assert reader.get("/quality/feedback/units.csv").status_code == 404


def test_an_empty_workspace_before_and_after_its_first_night(tmp_path, visit):
    visitor = visit(Site(tmp_path / "empty"))
    paths = ("/", "/changes", "/questions", "/apply", "/search", "/duplicates", "/quality", "/history", "/query")
    assert all("No night has run" in visitor.words(path)[0] for path in paths)
    assert visitor.get("/sparql?query=ASK{}").status_code == 409
    visitor.post("/nightly")
    visitor.state.jobs.wait()
    assert not any("No night has run" in visitor.words(path)[0] for path in paths)


def test_a_held_source_says_why_and_can_be_let_through(site, visit):
    site.settings["jobs"] = "limit_records = 0"
    site.drop("jobs", "J2").night(expect=3)
    visitor = visit(site)
    notice = visitor.page("/").select_one(".notice.warn")
    assert "jobs is held" in notice.text
    visitor.post("/nightly", accept=notice.button["value"])
    visitor.state.jobs.wait()
    assert visitor.words("/changes", ".risky .tag") == ["Removal"]


def test_records_in_doubt_and_deletions_can_be_answered(site, visit):
    site.delete(site.iri("Carbon storage by mosses in drained fens"))
    site.change("staff", "Osric,Pell,FacultyMember,Professor,op@", "Yuki,Sato,FacultyMember,Professor,ys@")
    site.settings["jobs"] = 'refers = { person_id = "staff" }'
    site.feed(directory="id,given_name,family_name,title\nD1,M,Quaye,Lecturer\n").night()
    visitor, answers = visit(site), {"deleted": "keep", "match": "same 1", "reused": "new"}
    assert sorted(question["type"] for question in site.questions) == list(answers)
    for type, answer in answers.items():
        page = visitor.page("/questions")
        assert page.find("button", value=answer)["data-key"], type
        assert bool(page.select(".compare mark")) == (type != "deleted")
        assert visitor.post(page.select_one("#answer")["action"], answer=answer).status_code == 303
    assert "will act on 3 answers" in visitor.words("/questions")[0]


def test_the_cache_can_be_deleted_while_it_serves(site, visit):
    visitor = visit(site)
    visitor.page("/")
    shutil.rmtree(site.folder / "cache")
    assert "Faculty Member" in visitor.words("/entity", iri=site.iri("Pell, Osric"))[0]
    assert visitor.get("/sparql?query=ASK{?s a vivo:FacultyMember}").json["boolean"]


def test_like_conflicts_take_one_answer(site, visit):
    site.edit("?t vcard:title ?old", '?t vcard:title "Dean"@en-US')
    site.change("staff", "Lecturer", "Reader").change("staff", "Professor", "Emeritus").night()
    visitor = visit(site)
    assert "all 2 conflicts on title from staff" in visitor.words("/questions")[0]
    visitor.post(f"/questions/{question_id(site, 'conflict')}", answer="vivo", alike="on", night=3)
    assert site.json("status")["questions"] == {"open": 0, "answered": 2}


def test_a_mention_of_a_nameless_kind_is_compared_in_the_row_of_its_caption(new_site, visit):
    local = "https://vivo.example.edu/ontology#"
    site = new_site(
        seed="".join(f'<{local}r{n}> a <{local}Room> ; <{local}number> "B-12" .' for n in (1, 2)),
        staff="id,given_name,family_name,office\n1,Mirela,Quaye,B-12\n",
    )
    (site.folder / "ontology").mkdir()
    (site.folder / "ontology" / "local.ttl").write_text(
        f"""
        @prefix ingest: <urn:vivo-ingest:> . @prefix sh: <http://www.w3.org/ns/shacl#> . @prefix local: <{local}> .
        ingest:rooms a sh:NodeShape ; ingest:kind "rooms" ; ingest:noun "room" ; ingest:identifiedBy "number" ;
            sh:targetClass local:Room ; ingest:base local:Room ;
            sh:property [ sh:name "number" ; sh:path local:number ; ingest:value "code" ; sh:maxCount 1 ] .
        ingest:people sh:property [ sh:name "office" ; sh:path local:office ; ingest:refersTo "rooms" ; sh:maxCount 1 ] .
        """,
        encoding="utf-8",
    )
    site.night()
    (question,) = site.questions
    assert visit(site).words(f"/questions/{question['id']}", ".compare td div") == ["B-12"] * 3
