import re

import pytest
from services import PubMed

from ingest.errors import InputError
from ingest.sources.harvest import pubmed


def test_a_search_past_the_cap_is_split_by_date(site):
    source = site(PubMed(10_050), "pubmed", institution=["Fenland University", "Fenland Hospital"], page_size=1000)
    assert len(source.night()) == 10_050
    assert source.asked("term")[0] == '"Fenland University"[ad] OR "Fenland Hospital"[ad]'


def test_one_day_past_the_cap_is_never_taken_for_the_whole(site, monkeypatch):
    monkeypatch.setattr(pubmed, "CAP", 1)
    with pytest.raises(InputError, match="hands out only 1 of 2"):
        site(PubMed(40), "pubmed", query="moss").harvest()


def test_changes_and_a_day_of_mass_revision(site, monkeypatch):
    monkeypatch.setattr(pubmed, "CAP", 5)
    service = PubMed(20)
    source = site(service, "pubmed", query="moss")
    source.night()
    service.works["3"]["mdat"] = "2026/03/11"
    source.night()
    assert source.asked("id") == ["3"]
    for days in service.works.values():
        days["mdat"] = "2026/03/12"
    source.night()
    assert len(source.asked("id")[0].split(",")) == 20


def test_a_deleted_record_is_passed_on(site):
    service = PubMed(3)
    source = site(service, "pubmed", query="moss")
    source.night(then_days=7)
    del service.works["2"]
    assert source.night() == {"1", "3"}


def test_an_empty_fetch_is_repeated_and_never_means_deleted(site):
    service = PubMed(3)
    source = site(service, "pubmed", ids=["1", "2", "3"])
    service.empty_fetches = 1
    assert source.night(then_days=7) == {"1", "2", "3"}
    service.empty_fetches = 9
    with pytest.raises(InputError, match="empty set"):
        source.harvest()


def test_a_hit_without_a_record_does_not_hold_the_others_back(site):
    searched, fetched = PubMed(3), PubMed(2)
    source = site(lambda request: (fetched if "efetch" in request.path else searched)(request), "pubmed", query="moss")
    assert source.night() == {"1", "2"}


def test_finds_works_by_doi(site):
    source = site(PubMed(3), "pubmed", ids_from="publications.doi")
    assert source.night(["doi:10.5555/1", "3"]) == {"1", "3"}
    assert source.asked("term") == ['"10.5555/1"[doi]']


def test_recorded_replies(site, in_turn, recorded):
    assert site(in_turn(recorded("pubmed/esearch-no-hits.xml")), "pubmed", query="abcXYZ").harvest() == []
    assert "42,249 found" in site(in_turn(recorded("pubmed/esearch-history.xml")), "pubmed", query="x").reach()
    with pytest.raises(InputError, match="is an error"):
        site(in_turn(recorded("pubmed/epost-error.xml")), "pubmed", query="x").harvest()
    found = "<eSearchResult><Count>1</Count><IdList><Id>1</Id></IdList></eSearchResult>"
    with pytest.raises(InputError, match="did not send all"):
        site(in_turn(found, recorded("pubmed/efetch-empty.xml")), "pubmed", query="x").harvest()


def with_note(service, note, when=lambda request: True):
    """As PubMed does, it adds the note to a reply that otherwise looks like any other."""
    return lambda request: service(request).replace("</eSearchResult>", note * when(request) + "</eSearchResult>")


PHRASE = '<WarningList><QuotedPhraseNotFound>"Fenland Univrsity"[ad]</QuotedPhraseNotFound></WarningList>'


@pytest.mark.parametrize(
    ("note", "message"),
    [
        (PHRASE, 'does not know the phrase "Fenland Univrsity"[ad]'),
        ("<ErrorList><PhraseNotFound>fenlnd</PhraseNotFound></ErrorList>", "does not know the term fenlnd"),
        ("<ErrorList><FieldNotFound>afil</FieldNotFound></ErrorList>", "has no field afil"),
        ("<WarningList><PhraseIgnored>of</PhraseIgnored></WarningList>", "would leave of out"),
        ("<WarningList><OutputMessage>Unmatched double quote ignored.</OutputMessage></WarningList>", "double quote"),
    ],
)
def test_a_loosened_search_fails_before_any_record_is_fetched(site, note, message):
    source = site(with_note(PubMed(3), note), "pubmed", query="moss")
    for attempt in (source.reach, source.harvest):
        with pytest.raises(InputError, match=re.escape(message)):
            attempt()
    assert source.asked("id") == []


def test_a_loosened_search_holds_the_source_on_a_first_and_on_a_later_night(nights):
    service = PubMed(2)
    site = nights(with_note(service, PHRASE), "pubmed", institution="Fenland Univrsity")
    assert '"Fenland Univrsity"[ad]' in (held := site.held()) and "Correct its spelling" in held
    assert site.said == set()
    site.server.answer = service
    said = site.night()
    assert site.status["sources"]["found"]["read"] == 2
    site.server.answer = with_note(service, PHRASE)  # though nothing has changed, so that the dates find nothing
    assert site.held() == held and site.said == said


def test_notes_on_a_span_of_dates_count_only_if_it_has_hits(site):
    service = PubMed(2)
    source = site(with_note(service, PHRASE, lambda request: "mindate" in request.query), "pubmed", query="moss")
    source.night()
    assert source.night() == {"1", "2"}
    service.works["9"] = {"edat": "2026/03/12", "mdat": "2026/03/12"}
    with pytest.raises(InputError, match="does not know the phrase"):
        source.harvest()


def test_a_phrase_that_finds_nothing_at_all_is_named_too(site):
    with pytest.raises(InputError, match="Fenland Univrsity"):
        site(with_note(PubMed(0), PHRASE), "pubmed", institution="Fenland Univrsity").harvest()


@pytest.mark.parametrize(("named", "searches"), [('"10.5555/Gone"[doi]', 2), ("gone", 5)])
def test_a_doi_that_pubmed_lacks_brings_no_strangers_and_holds_nothing(site, named, searches):
    service = PubMed(9)

    def answer(request):
        if "gone" not in request.query.get("term", ""):
            return service(request)
        note = f"<WarningList><QuotedPhraseNotFound>{named}</QuotedPhraseNotFound></WarningList>"
        return f"<eSearchResult><Count>1</Count><IdList><Id>9</Id></IdList>{note}</eSearchResult>"

    source = site(answer, "pubmed", ids=["10.5555/1", "10.5555/2", "10.5555/gone"])
    assert source.night() == {"1", "2"}
    assert source.dropped() == {"10.5555/gone": "PubMed has no record with the id"}
    assert len(source.asked("term")) == searches


def test_dois_that_pubmed_all_lacks_take_one_search(site):
    source = site(with_note(PubMed(0), PHRASE), "pubmed", ids=["10.5555/1", "10.5555/2"])
    assert (source.night(), len(source.dropped()), len(source.asked("term"))) == (set(), 2, 1)
