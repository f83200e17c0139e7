"""Crossref also stands for what all services share: watermarks, resuming and deletions."""

import json
from datetime import timedelta

import pytest
from services import A, B, C, Crossref, D, E

from ingest.errors import InputError
from ingest.sources.harvest import consumed

ROR = "https://ror.org/02y3ad647"


@pytest.fixture
def crossref():
    return Crossref()


@pytest.fixture
def source(site, crossref):
    return site(crossref, "crossref", institution=ROR, page_size=2, retries=0)


def test_later_nights_ask_only_for_changes(source, crossref):
    assert source.night() == {A, B, C, D, E}
    crossref.works[B] = "2026-03-11"
    source.night()
    assert source.asked("filter") == [f"ror-id:{ROR},from-index-date:2026-03-08,until-index-date:2026-03-11"]
    assert source.records[B]["title"] == "As of 2026-03-11"
    assert [path.name for path in source.folder.iterdir()] == ["marks.json"]


def test_pages_come_again_until_they_are_consumed(source):
    source.harvest()
    source.today += timedelta(days=1)
    assert source.night() == {A, B, C, D, E}
    assert source.harvest() == []


def test_a_failed_harvest_consumes_nothing(source, crossref):
    source.harvest()
    crossref.faults["*"] = [(503, "")]
    with pytest.raises(InputError):
        source.harvest()
    consumed(source.folder)
    assert source.night() == {A, B, C, D, E}


def test_resumes_where_it_stopped_and_then_catches_up(source, crossref):
    crossref.faults["4"] = [(503, "")]
    with pytest.raises(InputError):
        source.harvest()
    source.today += timedelta(days=1)
    crossref.works[A] = "2026-03-11"
    assert source.night() == {A, B, C, D, E}
    assert source.asked("cursor") == ["4", "*"]
    assert source.records[A]["title"] == "As of 2026-03-11"


def test_an_expired_cursor_starts_the_walk_again(source, crossref, recorded):
    crossref.faults["2"] = [(404, recorded("crossref/error-bad-cursor.json"))]
    assert source.night() == {A, B, C, D, E}


def test_an_error_sent_as_success_is_not_kept(source, crossref):
    crossref.faults["2"] = ["<html>Maintenance</html>"]
    with pytest.raises(InputError, match="Maintenance"):
        source.harvest()
    assert source.night() == {A, B, C, D, E}


def test_a_listing_short_of_its_count_fails_unless_allowed(source, crossref):
    crossref.overcount = 20
    with pytest.raises(InputError, match="counts 25 records and gave 5"):
        source.harvest()
    source.settings["may_lack"] = 20
    assert len(source.night()) == 5


def test_two_walks_that_agree_outweigh_a_count_that_is_slightly_high_unless_absence_retracts(source, crossref):
    crossref.overcount = 1
    assert len(source.night(then_days=7)) == 5
    assert source.asked("cursor").count("*") == 2
    source.settings["unlisted"] = "retract"
    with pytest.raises(InputError, match="counts 6 records and gave 5"):
        source.harvest()


def test_a_page_that_falters_to_no_hits_does_not_end_the_listing(source, crossref):
    crossref.faults["2"] = [{"message": {"items": [], "total-results": 0}}]
    assert source.night() == {A, B, C, D, E}


def test_a_full_harvest_passes_on_deletions_and_merges_but_keeps_what_only_left_the_search(source, crossref):
    source.night(then_days=7)
    del crossref.works[A], crossref.works[B]
    crossref.aliases[B], crossref.elsewhere = C, {D}
    source.harvest()  # a night that is never published
    source.today += timedelta(days=7)
    assert source.night(then_days=7) == {C, D, E}
    source.settings["unlisted"] = "retract"
    assert source.night() == {C, E}


def test_a_new_query_starts_from_the_beginning(source):
    source.night()
    source.settings["query"] = "type:book"
    source.night()
    assert source.asked("filter")[0] == f"ror-id:{ROR},type:book"


def test_by_ids_only_new_ones_are_fetched_between_full_harvests(site, crossref):
    source = site(crossref, "crossref", ids=[f"https://doi.org/{A.upper()}"], ids_from="publications.doi")
    assert source.night([B, "n/a", "10.5555/unknown"]) == {A, B}
    assert source.night([B, C, "10.5555/unknown"]) == {A, B, C}
    assert (source.asked("filter"), len(source.server.requests)) == ([f"doi:{C}"], 1)


def test_replays_the_recorded_walk_whose_cursor_never_changes(site, in_turn, recorded):
    pages = [json.loads(recorded(f"crossref/works-cursor-page{number}.json")) for number in (1, 2, 3)]
    end = {"message": {"items": [], "total-results": pages[0]["message"]["total-results"]}}
    with pytest.raises(InputError, match="gave 60"):
        site(in_turn(*pages, end), "crossref", parameters={"query": "widget"}, page_size=20).harvest()
    for page in [*pages, end]:
        page["message"]["total-results"] = 60
    assert len(site(in_turn(*pages, end), "crossref", parameters={"query": "widget"}, page_size=20).night()) == 60


def test_reach_makes_one_request_and_saves_nothing(source):
    assert source.reach() == "Crossref answers: 5 found"
    assert (source.asked("rows"), source.folder.exists()) == (["0"], False)
