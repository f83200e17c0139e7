import pytest
from services import identify, listing, reply

from ingest.errors import InputError


def test_replays_the_recorded_chain(site, in_turn, recorded):
    pages = [recorded(f"oai-pmh/colostate-page{number:02}.xml") for number in range(1, 12)]
    source = site(in_turn(identify(), *pages), "oai-pmh")
    assert len(source.night()) == 1006  # two of the 1,008 are deletions
    token = "oai_dc/2016-05-04T00:00:00Z/2016-05-06T00:00:00Z//100"
    assert source.server.requests[2].query == {"verb": "ListRecords", "resumptionToken": token}


def test_a_chain_that_skips_pages_fails(site, in_turn, recorded):
    pages = [recorded(f"oai-pmh/colostate-page{number:02}.xml") for number in (1, 11)]
    with pytest.raises(InputError, match="counts 1,008 records and gave 108"):
        site(in_turn(identify(), *pages), "oai-pmh").harvest()


@pytest.mark.parametrize(("granularity", "start"), [("YYYY-MM-DD", ""), ("YYYY-MM-DDThh:mm:ssZ", "T00:00:00Z")])
def test_changes_go_by_the_repositorys_clock(site, in_turn, granularity, start):
    answers = in_turn(identify(granularity), listing("a", "b"), identify(granularity), listing("c", deleted="a"))
    source = site(answers, "oai-pmh", sets="theses")
    source.night()
    assert source.night() == {"b", "c"}
    assert (source.asked("from"), source.asked("set")) == ([f"2026-03-03{start}"], ["theses"])


def test_a_silent_deletion_is_found_by_a_full_harvest(site, in_turn):
    unknown = reply('<error code="idDoesNotExist"/>')
    source = site(in_turn(identify(), listing("a", "b&amp;c"), identify(), listing("a"), unknown), "oai-pmh")
    source.night(then_days=7)
    assert source.night() == {"a"}
    assert source.asked("identifier") == ["b&c"]


def test_a_record_that_is_no_longer_offered_in_the_format_stays(site, in_turn):
    refusal = reply('<error code="cannotDisseminateFormat"/>')
    source = site(in_turn(identify(), listing("a", "b"), identify(), listing("a"), refusal), "oai-pmh")
    source.night(then_days=7)
    assert source.night() == {"a", "b"}


def test_errors_sent_with_422(site, in_turn, recorded):
    expired, empty = ((422, recorded(f"oai-pmh/zenodo-{name}.xml")) for name in ("bad-token", "no-records-match"))
    answers = in_turn(
        identify(), listing("a", token="t"), expired, listing("a", token="u"), listing("b"), identify(), empty
    )
    source = site(answers, "oai-pmh")
    assert source.night() == {"a", "b"}
    assert source.harvest() == []


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ([(404, "<html>Not found</html>")], "not an OAI-PMH repository"),
        ([identify(), "<html/>"], "not OAI-PMH"),
        ([identify(), reply("")], "not OAI-PMH"),
        ([identify(), reply('<error code="cannotDisseminateFormat"/>')], "cannotDisseminateFormat"),
        ([identify(), listing("a", token="same")], "pages repeat"),
    ],
)
def test_faults_are_named(site, in_turn, answers, message):
    with pytest.raises(InputError, match=message):
        site(in_turn(*answers), "oai-pmh").harvest()
