"""Snapshots over the API."""

import json
import re

import pytest
from live import rig
from live.front import in_front_of
from live.rig import KB2

from ingest import IngestError
from ingest.config.model import Production
from ingest.production import base, open_production
from ingest.terms import SUBCLASS_OF, XSD

VALUES = [f'<urn:s{n}> <urn:p{n % 2 if n < 50 else n}> "{n}" .' for n in range(60)]


@pytest.fixture
def snapshot(db, tmp_path, monkeypatch):
    monkeypatch.setattr(base, "FIRST_PAUSE", 0)
    for name, value in rig.ENVIRONMENT.items():
        monkeypatch.setenv(name, value)

    def take(settings, graph=KB2):
        db.load("last_quads", "id bigint, subject bigint")
        open_production(Production(**settings, piece_triples=10), tmp_path).snapshot(db, "")
        return sorted(db.column("select statement(s, p, o) from came where g = $graph", graph=graph))

    return take


def test_small_pieces_add_up_to_every_graph(server, snapshot, db):
    server.change(add=VALUES)
    server.change(add=VALUES[:1], graph="urn:other")
    server.change(add=[f"<urn:Dean> <{SUBCLASS_OF}> <urn:Person> .", VALUES[1]], graph="urn:tbox")
    try:
        with in_front_of(server) as front:
            assert snapshot(front.settings) == sorted(VALUES)
            pieces = [front.pass_on(r)[2] for r in list(front.seen) if re.match(r"CONSTRUCT.*kb-2", r.form["query"])]
    finally:
        server.restore(graph="urn:other")
        server.restore(graph="urn:tbox")
    assert max(piece.count("\n") for piece in pieces) <= 10
    assert db.column("select s from came where g = 'urn:other'") == ["urn:s0"]
    assert db.column(f"select p from came where s like 'urn:%' and g not in ('{KB2}', 'urn:other')") == [SUBCLASS_OF]


def test_terms_come_as_the_store_has_them_however_odd(shared, snapshot, db, tmp_path):
    odd = [
        '<urn:s> <urn:p> "x"@en-us .',
        '<urn:s> <urn:p> "x"@en-US .',
        f'<urn:s> <urn:p> "1.50"^^<{XSD}decimal> .',
        f'<urn:s> <urn:p> "1.5"^^<{XSD}decimal> .',
        '<urn:s> <urn:p> "two\\nlines\u2028\\\\u0041 𝔸" .',
        "<urn:s> <urn:a b> <urn:c d> .",
    ]
    spelled = "\n".join(odd).replace("a b", r"a\u0020b").replace("c d", r"c\u0020d")
    others = '\n<urn:s> <urn:p> _:b <urn:my\\u0020file> .\n_:b <urn:q> "y" <urn:my\\u0020file> .\n'
    (tmp_path / "seed.nq").write_text(spelled + others, encoding="utf-8")
    with rig.stand_in(shared, tmp_path / "seed.nq") as vivo:
        assert snapshot(vivo.settings) == sorted(odd)
    assert db.value("select count(*) from came a join came b on a.o = b.s where a.g = 'urn:my file'") == 1


def test_what_moves_during_a_snapshot_is_fetched_again(oxigraph, snapshot):
    oxigraph.change(add=VALUES)
    edits = [(VALUES[:3], ['<urn:new> <urn:p0> "new" .', '<urn:new> <urn:q> "new" .'])]

    def edit_late(request):
        if edits and re.match(r"CONSTRUCT.*urn:p1>", request.form["query"]):
            oxigraph.change(*edits.pop())

    with in_front_of(oxigraph, edit_late) as front:
        assert snapshot(front.settings) == sorted(oxigraph.triples())
    assert not edits


def test_a_store_that_caps_its_answers_gives_no_snapshot(oxigraph, snapshot):
    oxigraph.change(add=VALUES)

    def cap(request):
        status, headers, text = front.pass_on(request)
        return status, headers, "".join(text.splitlines(keepends=True)[:4])

    with in_front_of(oxigraph, cap) as front, pytest.raises(IngestError, match=r"4 of \d+ triples came"):
        snapshot(front.settings)


def test_passing_faults_leave_no_trace(vivo, snapshot):
    vivo.change(add=VALUES)
    with vivo.faults(query=["cut", "ok", "login", "drop", "ok", "503", "cut", "ok", "ok"] * 4):
        assert snapshot(vivo.settings) == sorted(VALUES)


def test_a_cut_off_snapshot_stops_the_night_and_keeps_the_last(vivo, staged):
    site = staged("second", vivo)
    before = site.pending("add.nt"), json.loads(site.run("status", "--json"))
    with vivo.faults(query=["ok"] * 3 + ["cut"] * 20):
        assert "cut off" in site.run("nightly", status=1)
    assert (site.pending("add.nt"), json.loads(site.run("status", "--json"))) == before


def test_a_night_from_a_stale_dump_needs_no_password_and_proposes_nothing_twice(vivo, staged):
    site = staged("second", vivo, path="backup.nq")
    quads = "".join(f"{triple[:-1]}<{KB2}> .\n" for triple in vivo.triples())
    (site.folder / "backup.nq").write_text(quads, encoding="utf-8")
    site.run("apply")
    site.environment.clear()
    assert site.loose_ends() == []
