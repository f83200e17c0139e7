"""What `apply` writes, holds back and refuses."""

import json
import re
import threading

from live.front import in_front_of
from live.rig import KB2, Site

from ingest.terms import LABEL, VIVO, XSD

WORK = 'id,title,authors,year\nw,Moss of the fens,"{}",2019\n'


def titles(server):
    return sorted(found[1] for triple in server.triples() if (found := re.search('#title> "(.*)"', triple)))


def title_of(server, family_name):
    """The triple that holds the person's title."""
    query = f"""PREFIX v: <http://www.w3.org/2006/vcard/ns#> CONSTRUCT {{ ?node v:title ?title }} WHERE {{ GRAPH ?g {{
        ?card v:hasName/v:familyName "{family_name}"@en-US ; v:hasTitle ?node . ?node v:title ?title }} }}"""
    (triple,) = server.construct(query)
    return triple


def retitle(server, family_name, title):
    old = title_of(server, family_name)
    server.change([old], [re.sub('".*"', f'"{title}"', old)])


def test_adds_reach_the_editable_graph_in_utf8_just_as_the_dry_run_said(server, staged):
    with in_front_of(server) as front:
        site = staged("first", server, **front.settings, batch_bytes=9000)
        shown = site.run("apply", "--dry-run")
        assert front.seen == []
        assert "6 changes written and verified" in site.run("apply")
    site.configure(**server.settings)
    sent = [request.form["update"] for request in front.updates]
    assert shown == "".join(f"# Request {number}\n{text}\n\n" for number, text in enumerate(sent, 1))
    assert len(sent) > 1 and all(len(request.body) <= 9000 for request in front.updates)
    assert all(request.headers["Content-Type"].endswith("charset=UTF-8") for request in front.updates)
    assert any(f'<{LABEL}> "Øvrebø-李, Żaneta"@en-' in triple for triple in server.triples(KB2))
    assert site.loose_ends() == []


def test_a_change_larger_than_a_request_is_sent_in_parts(oxigraph, staged):
    with in_front_of(oxigraph) as front:
        staged("first", oxigraph, **front.settings, batch_bytes=1500).run("apply")
    assert titles(oxigraph) == ["Lecturer"] * 6
    assert max(len(request.body) for request in front.updates) <= 1500


def test_a_retraction_from_another_graph_is_reported_as_out_of_reach(vivo, staged):
    site = staged("second", vivo)
    moved = title_of(vivo, "Quaye")
    vivo.change(retract=[moved])
    vivo.change(add=[moved], graph="urn:elsewhere")
    try:
        assert "another graph" in site.run("apply", status=3)
        assert titles(vivo) == ["Reader"] * 5
        site.attempt("nightly")
    finally:
        vivo.restore(graph="urn:elsewhere")
    assert "urn:elsewhere" in "".join(path.read_text(encoding="utf-8") for path in site.folder.glob("pending/*"))


def test_a_retraction_that_jena_would_miss_for_its_tags_case_is_held(vivo, staged):
    site = staged("second", vivo)
    old = title_of(vivo, "Quaye")
    vivo.change(retract=[old])
    vivo.change(add=[old.replace("@en-US", "@en-us")])
    assert "spelled otherwise" in site.run("apply", status=3)
    site.plan()
    site.run("apply")
    assert titles(vivo) == ["Reader"] * 6


def test_a_time_out_names_what_landed_and_a_second_run_finishes(oxigraph, staged):
    released = threading.Event()

    def stall(request):
        if "update" in request.form and not released.is_set() and len(titles(oxigraph)) == 2:
            released.wait()
            return 504, {}, ""
        return None

    with in_front_of(oxigraph, stall) as front:
        site = staged("first", oxigraph, **front.settings, batch_bytes=5000, timeout=0.5)
        try:
            said = site.run("apply", status=1)
        finally:
            released.set()
        assert "2 changes written" in said and "no reply in 0.5 seconds" in said
        assert len(titles(oxigraph)) == 2
        site.configure(timeout=60)
        assert "4 changes written" in site.run("apply")
    assert len(titles(oxigraph)) == 6


def test_a_success_that_stored_nothing_is_caught(vivo, staged):
    site = staged("first", vivo)
    with vivo.faults(update=["ignore"] * 70):
        assert "0 changes written" in (said := site.run("apply", status=1)) and "does not show it" in said
    site.run("apply")
    assert len(titles(vivo)) == 6


def test_an_edit_between_plan_and_apply_holds_that_change_and_becomes_a_question(server, staged):
    site = staged("second", server)
    retitle(server, "Quaye", "Senior Lecturer")
    assert "edited in VIVO" in site.run("apply", status=3)
    assert titles(server) == ["Reader"] * 5 + ["Senior Lecturer"]
    (question,) = site.loose_ends()
    assert "Senior Lecturer" in question and "Reader" in question


def test_a_refused_change_is_taken_back_and_does_not_block_the_rest(vivo, staged):
    def fail_after_the_deletes(request):
        deletes, _, inserts = request.form.get("update", "").partition(" ;\n")
        if f'{node} <http://www.w3.org/2006/vcard/ns#title> "Reader"' in inserts:
            vivo.update(deletes)
            return 500, {}, "<H1>500 Unknown error</H1><pre>java.lang.Exception</pre>"
        return None

    with in_front_of(vivo, fail_after_the_deletes) as front:
        site = staged("second", vivo, **front.settings)
        node = title_of(vivo, "Quaye").split()[0]
        applied = json.loads(site.run("apply", "--json", status=1))
    assert [reason.partition(" answered ")[2] for reason in applied["refused"].values()] == ["500 Unknown error"]
    assert titles(vivo) == ["Lecturer"] + ["Reader"] * 5


def test_a_term_that_the_store_will_not_parse_blocks_only_its_own_change(oxigraph, staged):
    with in_front_of(oxigraph, lambda request: (400, {}, "Bad") if b"Quaye" in request.body else None) as front:
        assert "400 Bad" in staged("first", oxigraph, **front.settings).run("apply", status=1)
    assert len(titles(oxigraph)) == 5


def test_a_store_that_cannot_be_read_back_stops_the_run(oxigraph, staged):
    with in_front_of(oxigraph, lambda request: (400, {}, "No") if "query" in request.form else None) as front:
        assert "Stopped" in staged("first", oxigraph, **front.settings, batch_bytes=5000).run("apply", status=1)
    assert len(front.updates) == 1


def test_a_wrong_password_stops_the_run_at_once(vivo, staged):
    with in_front_of(vivo) as front:
        site = staged("first", vivo, **front.settings)
        site.environment["VIVO_PASSWORD"] = "wrong"
        assert "VIVO_PASSWORD" in site.run("apply", status=1)
    assert (len(front.updates), len(front.seen)) == (1, 2)  # a small query rules out that the form was too large


def test_a_night_does_not_take_a_half_applied_change_for_an_edit(vivo, staged):
    site = staged("second", vivo)
    with vivo.faults(update=["half"] + ["503"] * 6):
        site.run("apply", status=1)
    assert titles(vivo) == []
    assert site.loose_ends() == []
    site.run("apply")
    assert titles(vivo) == ["Reader"] * 6


def test_finishing_a_run_keeps_an_edit_to_what_had_landed(vivo, staged):
    site = staged("first", vivo)
    with vivo.faults(query=["503"] * 7):
        site.run("apply", status=1)
    retitle(vivo, "Quaye", "Dean")
    assert "6 changes written" in site.run("apply")
    assert titles(vivo) == ["Dean"] + ["Lecturer"] * 5


def test_a_half_applied_change_that_an_edit_overtakes_gets_its_other_values_back(vivo, tmp_path):
    site, person = Site(tmp_path, vivo.settings), "id,given_name,family_name,title,email\n1,Mirela,Quaye,{},{}\n"
    site.load(people=person.format("Lecturer", "m@example.edu"))
    before, old = vivo.triples(), title_of(vivo, "Quaye")
    site.feed(people=person.format("Reader", "q@example.edu"))
    site.plan()
    with vivo.faults(update=["half"] + ["503"] * 6):
        site.run("apply", status=1)
    assert len(before - vivo.triples()) > 1
    vivo.change(add=[typed := old.replace("Lecturer", "Dean")])
    site.run("apply", status=3)
    assert vivo.triples() == before - {old} | {typed}


def test_ranks_compare_by_value_and_are_retracted_as_production_spells_them(server, tmp_path):
    site = Site(tmp_path, server.settings)
    site.load(publications=WORK.format("Pell, Osric|Ma, Lirong"))
    (second,) = (triple for triple in server.triples() if f'<{VIVO}rank> "2"' in triple)
    server.change(retract=[second])
    server.change(add=[re.sub('"2".*', f'"02"^^<{XSD}int> .', second)])
    assert site.loose_ends() == []
    before = server.triples()
    site.feed(publications=WORK.format("Pell, Osric|Do, Hanh|Ma, Lirong"))
    site.plan()
    assert any(f"<{VIVO}rank>" in triple for triple in site.pending("retract.nt"))
    assert set(site.pending("retract.nt")) <= before
    site.run("apply")
    assert sorted(triple.split('"')[1] for triple in server.triples() if f"<{VIVO}rank>" in triple) == ["1", "2", "3"]


def test_undo_restores_the_exact_terms(vivo, tmp_path):
    site = Site(tmp_path, vivo.settings)
    grant = "id,title,amount,start\ng,{},{},{}\n"
    site.load(
        publications=WORK.format("Pell, Osric|Ma, Lirong"), grants=grant.format('"Peat \\u0041 ""C"""', "1.50", "2019")
    )
    (label,) = (triple for triple in vivo.triples() if "Peat" in triple)
    vivo.change(retract=[label])
    vivo.change(add=[label.replace("@en-US", "@en-us")])
    before = vivo.triples()
    site.load(publications=WORK.format("Ma, Lirong|Do, Hanh"), grants=grant.format("Peat", "2000.10", "2020-03"))
    assert len(before - vivo.triples()) > 5
    site.run("undo", "2")
    site.run("approve", "--type", "undo")
    site.run("apply")
    assert vivo.triples() == before
    site.run("nightly")
    assert site.pending("add.nt") + site.pending("retract.nt") == []
