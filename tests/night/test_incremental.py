"""A night that builds on its cache looks at little, and comes to the same as one that starts from none."""

import datetime
import os
from types import SimpleNamespace

import pytest
from histories import Campus

from ingest import Workspace
from ingest.pipeline import batches
from ingest.pipeline.tables import Tables
from ingest.quality import feeds


def report(site):
    return Workspace(site.folder).folders.night().report


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_NIGHTS", 3))))
def test_random_days_give_the_same_nights_with_and_without_the_cache(tmp_path, seed):
    campus = Campus(tmp_path / "site", seed, further_feeds=9)
    campus.night()
    campus.load()
    campus.site.checks_cache = True
    for _ in range(2):
        campus.day()
        campus.night()


def test_the_size_of_the_batches_makes_no_difference(tmp_path, monkeypatch):
    campus = Campus(tmp_path / "site", 7)
    campus.night()
    campus.load()
    for event in (campus.rename, campus.revise, campus.drop, campus.edit_a_text, campus.delete_a_node):
        event()
    campus.night()
    twin = campus.site.copy(tmp_path / "twin")
    campus.site.night("--rematch")
    monkeypatch.setattr(batches, "BATCH_ROOTS", 12)
    twin.night("--rematch")
    assert report(twin)["looked_at"] > 2 * batches.BATCH_ROOTS
    assert twin.outcome() == campus.site.outcome()


def test_a_night_looks_only_at_what_has_changed_and_what_that_bears_on(site):
    site.feed(awards="id,person_id,award,date\nA1,1,Fen Medal,2020\n").settle().night()
    site.checks_cache = True
    assert site.change("staff", "555-0102", "555-0199").night() == {"Pell, Osric | phone: 555-0102 → 555-0199"}
    assert report(site)["looked_at"] == 1
    said = site.change("staff", "Quaye", "Quaye-Berg").night()
    assert any(line.endswith("→ Fen Medal (Quaye-Berg, Mirela - 2020)") for line in said)


def test_a_rematch_straight_after_another_looks_at_every_root_again(site):
    site.night("--rematch")
    everything = report(site)["looked_at"]
    site.change("staff", "555-0102", "555-0199").night("--rematch")
    assert report(site)["looked_at"] == everything > 1


def on_day(monkeypatch, day):
    now = datetime.datetime.fromisoformat(day)
    clock = SimpleNamespace(UTC=datetime.UTC, date=datetime.date, datetime=SimpleNamespace(now=lambda _: now))
    monkeypatch.setattr(feeds, "datetime", clock)


def test_a_night_with_nothing_new_runs_few_statements_and_leaves_the_same(site, monkeypatch):
    on_day(monkeypatch, "2026-03-02")
    pending = site.change("staff", "555-0101", "555-0199").night()
    on_day(monkeypatch, "2026-03-03")
    statements, execute = [], Tables._execute
    monkeypatch.setattr(Tables, "_execute", lambda db, sql, given: statements.append(sql) or execute(db, sql, given))
    assert site.night() == pending != set()
    assert 0 < len(statements) <= 100


def test_a_position_ends_on_its_last_sighting_though_that_night_had_nothing_new(site, monkeypatch):
    site.settings["jobs"] = 'absent = "end"'
    for day in ("2026-03-02", "2026-03-03"):
        on_day(monkeypatch, day)
        site.feed().night()
    on_day(monkeypatch, "2026-03-05")
    assert [line.split(" | ")[1] for line in site.drop("jobs", "J1").night()] == ["end: 2026-03-03"]


def test_a_rule_comes_into_force_on_its_day_though_nothing_else_has_changed(site, monkeypatch):
    site.settings["staff"] = 'rules = [{ check = "required", field = "orcid", since = 2026-03-03 }]'
    for day, problems in (("2026-03-02", 0), ("2026-03-03", 2)):
        on_day(monkeypatch, day)
        site.feed().night()
        assert site.status["problems"] == problems


def test_the_embedded_store_is_read_only_where_we_wrote_until_someone_else_writes(site):
    site.checks_cache = True
    site.night()
    site.change("staff", "555-0101", "555-0199").settle()
    assert site.night() == set()
    assert "555" not in (log := (site.folder / "state" / "production.log").read_text()) and "person-" in log
    site.edit("?x vcard:title 'Professor'@en-US", "?x vcard:title 'Dean'@en-US")
    site.night()
    assert [row["problem"] for row in site.sheet("feedback")] == ['changed in VIVO to "Dean"']


def test_a_damaged_mirror_is_not_built_on(site):
    site.night()
    (site.folder / "cache" / "production-3" / "facts.parquet").write_bytes(b"")
    assert site.change("staff", "555-0101", "555-0199").night() == {"Quaye, Mirela | phone: 555-0101 → 555-0199"}
