"""OpenAlex, DataCite, ORCID, NIH RePORTER and NSF."""

from datetime import datetime

import pytest
from services import MA, PELL, Orcid, datacite, reporter

from ingest.errors import InputError
from ingest.sources.harvest import nih_reporter, nsf_awards, orcid

ROR = "https://ror.org/02y3ad647"


def openalex(works):
    """Lists cut authors at 100, and end with an empty page."""

    def answer(request):
        def work(key, authors):
            return {"id": f"https://openalex.org/{key}", "authorships": [{"raw_author_name": "O Pell"}] * authors}

        if key := request.path.removeprefix("/works").strip("/"):
            return work(key, works[key]) if key in works else (404, "<html>Not Found</html>")
        found = [
            key for key in works if "ids.openalex" not in request.query["filter"] or key in request.query["filter"]
        ]
        start = int(request.query.get("cursor", "*").replace("*", "0"))
        results = [work(key, min(works[key], 100)) for key in found[start : start + 2]]
        return {"meta": {"count": len(found), "next_cursor": str(start + 2)}, "results": results}

    return answer


def test_openalex_completes_cut_author_lists_and_finds_deletions(site):
    works = {"W1": 1, "W2": 130, "W3": 2}
    source = site(openalex(works), "openalex", institution="I33213144")
    source.night()
    assert len(source.records["W2"]["authors"]) == 130
    del works["W1"]
    assert source.night() == {"W2", "W3"}
    assert source.asked("filter")[0] == "authorships.institutions.lineage:I33213144"


def test_openalex_asks_for_changes_only_on_a_paid_plan(site):
    source = site(openalex({"W1": 1}), "openalex", institution=ROR, paid_plan=True)
    source.night()
    source.night()
    assert source.asked("filter")[0] == f"authorships.institutions.ror:{ROR},from_updated_date:2026-03-08"


def test_openalex_by_each_kind_of_id(site):
    source = site(openalex({}), "openalex", ids=["10.5555/a", "10.5555/b", PELL, "1034"])
    source.harvest()
    assert source.asked("filter") == [
        "doi:10.5555/a|10.5555/b",
        f"authorships.author.orcid:https://orcid.org/{PELL}",
        "ids.pmid:1034",
    ]


def expansion(request):
    """W2 is in the expansion corpus, which no list shows unless it is asked to."""
    work = {"id": "https://openalex.org/W2", "title": "Peat depths", "doi": "https://doi.org/10.5555/b"}
    if request.path != "/works":
        return 404, "Not Found"
    results = [work | {"ids": {"pmid": "https://pubmed.ncbi.nlm.nih.gov/7"}}] * (request.query.get("corpus") == "all")
    return {"meta": {"count": len(results)}, "results": results}


@pytest.mark.parametrize("name", ["10.5555/b", "7", "W2"])
def test_openalex_finds_and_keeps_an_expansion_work_that_is_named(nights, name):
    site = nights(expansion, "openalex", ids=name, institution=ROR, unlisted="retract")
    assert "Peat depths | DOI: 10.5555/b" in site.night()
    assert site.apply().is_quiet() and site.dropped() == {}


def test_openalex_does_not_take_an_expansion_work_that_leaves_the_search_for_deleted(site):
    source = site(expansion, "openalex", institution=ROR, parameters={"corpus": "all"})
    assert source.night() == {"W2"}
    del source.settings["parameters"]
    assert source.night() == {"W2"}


def test_openalex_searches_for_an_authors_works_in_the_corpus_that_the_site_chose(site):
    source = site(expansion, "openalex", ids=PELL)
    assert source.night() == set()
    source.settings["parameters"] = {"corpus": "all"}
    assert source.night() == {"W2"}
    assert len(source.server.requests) == 1


SPENT = {"error": "Rate limit exceeded", "message": "Insufficient budget. This request costs $0.0001"}


@pytest.mark.parametrize(
    ("answer", "key", "message"),
    [
        ((401, {"error": "Invalid or missing API key"}), None, "wants an API key.*openalex.org/settings.*token_env"),
        ((401, {"error": "Invalid or missing API key"}), "KEY", "does not accept the API key in KEY"),
        ((429, SPENT, {"Retry-After": 7200}), None, "without an API key is spent.*midnight UTC.*token_env"),
        ((429, SPENT), "KEY", "for the key in KEY is spent.*midnight UTC"),
        ((429, "", {"X-RateLimit-Remaining": 0, "Retry-After": 7200}), "KEY", "is spent"),
        ((429, {"error": "Plan upgrade required"}), "KEY", "Remove `paid_plan`"),
        ((429, "Slow down", {"X-RateLimit-Remaining": 9}), "KEY", "HTTP 429: Slow down"),
    ],
)
def test_openalex_says_what_to_do_about_its_key_and_allowance(site, monkeypatch, answer, key, message):
    monkeypatch.setenv("KEY", "sesame-0123456789")
    with pytest.raises(InputError, match=message):
        site(lambda _: answer, "openalex", institution=ROR, token_env=key).harvest()


def test_openalex_goes_on_from_where_its_allowance_ran_out(nights):
    service = openalex({"W1": 1, "W2": 1, "W3": 1})
    spent = (429, SPENT, {"Retry-After": 7200})
    site = nights(lambda r: spent if r.query.get("cursor") == "2" else service(r), "openalex", institution=ROR)
    assert "With no API key" in site.run("check")
    assert site.held().startswith("The day's OpenAlex allowance for callers without an API key is spent.")
    site.server.answer, site.server.requests = service, []
    site.night()
    assert site.status["sources"]["found"]["read"] == 3
    assert {request.query["cursor"] for request in site.server.requests} == {"2", "4"}


def test_openalex_recordings(site, in_turn, recorded):
    assert len(site(in_turn(recorded("openalex/works-complete-list-2.json")), "openalex", query="x:y").night()) == 50
    with pytest.raises(InputError, match="DOESNTEXIST is not a valid field"):
        site(in_turn((400, recorded("openalex/error-bad-filter.json"))), "openalex", query="x:y").harvest()


def test_datacite_keeps_its_filters_on_every_page_and_finds_withdrawals(site):
    dois = [f"10.5555/{letter}" for letter in "abc"]
    source = site(datacite(dois), "datacite", institution=ROR, full_every=2)
    assert source.night() == set(dois)
    assert source.asked("affiliation-id") == [ROR, ROR]
    source.night()
    assert source.asked("query")[0] == "updated:[2026-03-08T00:00:00Z TO 2026-03-11T23:59:59Z]"
    dois.pop()
    assert source.night() == set(dois)


def test_datacite_cursor_that_starts_over(site):
    with pytest.raises(InputError, match="counts 3 records and gave 2"):
        site(datacite([f"10.5555/{letter}" for letter in "abc"], False), "datacite", institution=ROR).harvest()


def test_under_a_wrong_address_nothing_counts_as_deleted(site):
    source = site(datacite(["10.5555/a"]), "datacite", ids="10.5555/a")
    source.night(then_days=7)
    source.server.answer = lambda _: (404, "No such page")
    with pytest.raises(InputError, match="HTTP 404"):
        source.harvest()


def test_datacite_recording(site, in_turn, recorded):
    assert len(site(in_turn(recorded("datacite/dois-orcid-affiliation.json")), "datacite", query="x").night()) == 22


def test_orcid_splits_at_the_cap_and_gives_works_their_authors(site, monkeypatch):
    monkeypatch.setattr(orcid, "CAP", 1)
    source = site(Orcid(), "orcid", institution=ROR)
    assert source.night() == {PELL, MA, f"{PELL}/work/1", f"{PELL}/work/2", f"{MA}/work/3"}
    assert "Hanh Do" in str(source.records[f"{PELL}/work/1"]["authors"])
    assert source.server.requests[0].headers["Accept"] == "application/json"


def test_orcid_fetches_only_who_changed_and_withdraws_what_vanished(site):
    service = Orcid()
    source = site(service, "orcid", ids_from="people.orcid")
    source.night([PELL, f"http://orcid.org/{MA}"])
    service.works[PELL], service.changed[PELL] = [2], "2026-03-11"
    assert source.night([PELL, MA], then_days=7) == {PELL, MA, f"{PELL}/work/2", f"{MA}/work/3"}
    assert not any(MA in request.path for request in source.server.requests)
    del service.works[MA]
    assert f"{MA}/work/3" not in source.night([PELL, MA])


def test_orcid_keeps_the_works_of_a_merged_record(site):
    service = Orcid()
    source = site(service, "orcid", ids=MA)
    source.night(then_days=7)
    service.works, service.merged = {PELL: [1, 3]}, {MA: PELL}
    assert source.night() >= {PELL, f"{PELL}/work/1", f"{PELL}/work/3"}
    assert f"{MA}/work/3" not in source.records


def test_orcid_brings_nothing_new_from_an_id_that_was_dropped_but_withdraws_what_it_hides(site):
    service = Orcid()
    source = site(service, "orcid", ids_from="staff.orcid")
    source.night([PELL, MA], then_days=7)
    service.works[PELL] = [2, 4]
    assert source.night([MA]) == {PELL, MA, f"{PELL}/work/2", f"{MA}/work/3"}
    assert f"{PELL}/work/4" in source.night([PELL, MA])


def test_orcid_keeps_the_works_of_a_locked_record_until_it_is_deactivated(site):
    service = Orcid()
    source = site(service, "orcid", ids=MA, full_every=1)
    source.night()
    service.works, service.refusal = {}, 9018
    assert source.night() == {MA, f"{MA}/work/3"}
    service.refusal = 9044
    assert source.night() == {MA}


def test_orcid_recordings(site, in_turn, recorded):
    assert "1,840 found" in site(in_turn(recorded("orcid/search.json")), "orcid", query="given-names:carl").reach()
    assert site(in_turn((404, recorded("orcid/error-404.json"))), "orcid", ids=PELL).harvest() == []


@pytest.mark.parametrize("cap", [2, 100])
def test_nih_keeps_the_years_of_a_grant_together(site, monkeypatch, cap):
    monkeypatch.setattr(nih_reporter, "CAP", cap)
    source = site(reporter, "nih-reporter", institution="Fenland University", page_size=1)
    source.night()
    assert source.records["R01GM000001"]["amount"] == "300 USD"


def test_nih_criteria_that_were_ignored_are_noticed(site):
    with pytest.raises(InputError, match="ignored org_names_exact_match"):
        site(reporter, "nih-reporter", institution="Other College").harvest()


def test_nih_takes_one_fiscal_year_without_brackets(site):
    source = site(reporter, "nih-reporter", institution="Fenland University", parameters={"fiscal_years": 2022})
    assert source.night() == {"R01GM000001"}
    assert source.asked("criteria")[0]["fiscal_years"] == [2022]


def test_nih_recording(site, in_turn, recorded):
    source = site(in_turn(recorded("nih-reporter/v2-one-grant-all-years.json")), "nih-reporter", ids="5P41GM108569-08")
    assert source.night() == {"P41GM108569"}
    assert source.asked("criteria")[0]["project_nums"] == ["P41GM108569"]


@pytest.mark.parametrize("fault", ["cap", "unstable order"])
def test_nsf_splits_by_date(site, monkeypatch, fault):
    monkeypatch.setattr(nsf_awards, "CAP", 39 if fault == "cap" else 999)

    def answer(request):
        first, last = (request.query.get(*each) for each in (("dateStart", "01/01/1900"), ("dateEnd", "01/01/2100")))
        span = [datetime.strptime(day, "%m/%d/%Y") for day in (first, last)]
        found = [{"id": str(year)} for year in range(1960, 2020) if span[0] <= datetime(year, 1, 1) <= span[1]]
        found, offset = found[: nsf_awards.CAP + 1], int(request.query["offset"])
        ordered = found[::-1] if offset and fault != "cap" else found
        return {"response": {"metadata": {"totalCount": len(found)}, "award": ordered[offset:][:25]}}

    source = site(answer, "nsf-awards", institution="Fenland University")
    assert len(source.night()) == 60
    assert source.asked("awardeeName")[0] == '"Fenland University"'


def test_nsf_recordings(site, in_turn, recorded):
    def night(*names, **settings):
        return site(in_turn(*(recorded(f"nsf-awards/{name}.json") for name in names)), "nsf-awards", **settings).night()

    assert len(night("awards-2022-page1", "awards-2022-page2", query="qualitative")) == 37
    assert night("award-2026-full", ids="2132549") == {"2132549"}
    assert night("empty-2026", institution="PKK5TD16N4H1") == set()
    with pytest.raises(InputError, match="AwardAPI-004"):
        night("error-in-200", query="qualitative")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"institution": "Fenland University"}, 'awardeeName = "Fenland University": it sent an award with Other'),
        ({"parameters": {"awardeeName": "Fenland University"}}, 'awardeeName = "Fenland University"'),
        ({"institution": "PKK5TD16N4H1"}, "ueiNumber = PKK5TD16N4H1: it sent an award with ZZZ5TD16N4H1"),
        ({"ids": "1000001"}, "id = 1000001: it sent an award with 1000002"),
    ],
)
def test_nsf_awards_that_do_not_fit_the_search_are_noticed(site, settings, message):
    award = {"id": "1000002", "awardeeName": "Other University", "ueiNumber": "ZZZ5TD16N4H1"}
    with pytest.raises(InputError, match=message):
        site(lambda _: {"response": {"award": [award]}}, "nsf-awards", **settings).harvest()


@pytest.mark.parametrize("name", ["PKK5TD16N4H1", "university of california office", "Regents of the University"])
def test_nsf_takes_an_award_by_its_uei_and_either_of_its_names(site, recorded, name):
    assert site(lambda _: recorded("nsf-awards/award-2026-full.json"), "nsf-awards", institution=name).night() == {
        "2132549"
    }


def test_datacite_parameters_that_are_ignored_hold_the_source(nights):
    def answer(request):
        return datacite(["10.5555/a"] + ["10.6666/b"] * ("client-id" not in request.query))(request)

    site = nights(answer, "datacite", parameters={"client": "fen.repo", "publisher": "true"})
    assert "DataCite ignores the parameter client: it finds all 2" in site.held()
    assert "ignores the parameter client" in site.run("check", expect=1)
    site.harvesting(site.server, "datacite", parameters={"client-id": "fen.repo", "publisher": "true"}).night()
    assert site.status["sources"]["found"]["read"] == 1


def test_nih_criteria_that_no_row_shows_are_checked_by_their_count(site):
    def answer(request):
        criteria = request.query["criteria"]
        is_narrowed = criteria.keys() & {"agencies", "org_names_exact_match"}
        return reporter(request) if is_narrowed else {"meta": {"total": 2_000_000}, "results": []}

    source = site(answer, "nih-reporter", institution="Fenland University", parameters={"agency": ["NIGMS"]})
    with pytest.raises(InputError, match="ignores the parameter agency"):
        source.harvest()
    source.settings["parameters"] = {"agencies": ["NIGMS"], "multi_pi_only": "false"}
    assert source.night() == {"R01GM000001"}


def test_an_option_beside_ids_does_not_ask_for_all_that_the_service_has(site):
    source = site(datacite(["10.5555/a", "10.5555/b"]), "datacite", ids="10.5555/a", parameters={"publisher": "true"})
    assert source.night() == {"10.5555/a"}


def test_orcid_refreshes_nobody_who_was_not_asked_for(site):
    service = Orcid()
    source = site(service, "orcid", ids=MA)
    source.night()
    service.changed[PELL] = "2026-03-11"
    assert source.night() == {MA, f"{MA}/work/3"}
