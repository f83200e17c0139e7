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
