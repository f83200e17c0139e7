"""An id that brings nothing is a problem row for as long as that lasts, and holds nothing back."""

import json

import pytest
from services import MA, PELL, A, B, Crossref, Orcid, PubMed, datacite, identify, listing, reply, reporter

from ingest.errors import InputError

UNKNOWN = "10.5555/unknown"
NO_DOI = "Crossref is not asked for the id, which is not a DOI"
NO_RECORD = "Crossref has no record with the id"
WORKS = f"id,title,doi,volume\n1,Fen mosses,{B},n/b\n2,Peat cores,{UNKNOWN},\n"


def test_rows_stand_every_night_until_the_ids_are_mended(nights, caplog):
    site = nights(Crossref(), "crossref", {"works": WORKS}, ids=[A, "doi pending"], ids_from="works.doi")
    site.settings["works"], site.settings[""] = site.settings[""], ""  # harvested after the works are read
    assert "doi pending" not in site.feed().run("nightly") + caplog.text
    expected = [
        ("found", "refused", NO_RECORD, "ids_from", UNKNOWN, "", "works.doi"),
        ("found", "refused", NO_DOI, "ids", "doi pending", "", "ingest.toml"),
    ]
    for options in ([], ["--replay"], ["--replay"], []):
        site.night(*options)
        assert [tuple(row.values()) for row in site.sheet("problems")] == expected
        assert site.json("status")["problems"] == 2
        assert NO_DOI in site.pending("summary.md") and NO_RECORD in site.pending("summary.md")
    assert [row["suggested_fix"][:14] for row in site.sheet("feedback-found")] == ["Correct the id"] * 2
    assert f'"doi pending": {NO_DOI}' in site.run("check")

    site.settings["works"] = site.settings["works"].replace(', "doi pending"', "")
    site.change("works", UNKNOWN, A).night()
    assert (site.dropped(), site.status["problems"]) == ({}, 0)


def test_rows_stand_while_the_source_is_held(nights):
    site = nights(Crossref(), "crossref", ids=[A, UNKNOWN], query="type:book")
    site.night()
    site.server.answer = lambda _: (503, "")
    site.harvesting(site.server, "crossref", ids=[A, UNKNOWN, "n/b"], query="type:book")
    assert "HTTP 503" in site.held()
    assert site.dropped() == {UNKNOWN: NO_RECORD, "n/b": NO_DOI}
    site.night("--replay", expect=3)
    assert site.dropped() == {UNKNOWN: NO_RECORD, "n/b": NO_DOI}


def test_rows_are_listed_at_a_site_that_suppresses_someone(nights):
    site = nights(Crossref(), "crossref", {"staff": "id,name\n1,Mirela Quaye\n"}, ids=[A, "n/b"])
    site.night()
    site.run("suppress", "staff:1")
    site.night()
    assert site.dropped() == {"n/b": NO_DOI}


def test_ids_from_takes_a_sources_keys_and_refuses_a_field_that_none_has(nights):
    site = nights(Crossref(), "crossref", {"works": f"id,title\n{A},Fen mosses\nW2,Peat cores\n"}, ids_from="works.id")
    site.night()
    site.night()  # the works stand later in the file, so theirs are last night's ids
    assert (site.status["sources"]["found"]["read"], site.dropped()) == (1, {"W2": NO_DOI})
    assert 'has no "doy". Did you mean "doi"?' in site.harvesting(site.server, "crossref", ids_from="works.doy").held()


def openalex(request):
    if request.path != "/works":
        return 404, "Not Found"
    if "W0" in request.query["filter"]:
        return 400, {"error": "Invalid query parameters error."}
    work = {
        "id": "https://openalex.org/W1",
        "title": "Moss",
        "doi": f"https://doi.org/{A.upper()}",
        "ids": {"pmid": "https://pubmed.ncbi.nlm.nih.gov/7"},
        "authorships": [{"author": {"display_name": "Osric Pell", "orcid": f"https://orcid.org/{PELL}"}}],
    }
    return {"meta": {"count": 1}, "results": [work]}


def crossref(request):
    return (400, {"status": "failed"}) if "10.5555.1/" in request.path + str(request.query) else Crossref()(request)


def nih(request):
    is_known = "R01GM000001" in request.query["criteria"]["project_nums"]
    return reporter(request) if is_known else {"meta": {"total": 0}, "results": []}


def nsf(request):
    awards = {"1000001": {"award": [{"id": "1000001", "title": "Moss"}]}, "1000002": {"award": []}}
    return {"response": awards.get(request.query["id"], {})}


def repository(request):
    errors = {"b": "idDoesNotExist", "c c": "badArgument", "d": "cannotDisseminateFormat"}
    if (key := request.query["identifier"]) in errors:
        return reply(f'<error code="{errors[key]}"/>')
    return listing(key) if key == "a" else listing(deleted=key)


def directory(request):
    answers = {"1": {"rows": [{"id": "1", "name": "Mirela Quaye"}]}, "3": (400, "Not a number"), "4": {"rows": []}}
    return answers.get(request.path.rpartition("/")[2], (404, ""))


NONE = "has no record with the id"
HTTP = {"path": "/people/{id}", "items": "rows", "source": 'kind = "people"\nmapping.each = "rows"'}
# Each service's answers and settings, the ids that it has, and the others with the end of their problem.
SERVICES = {
    "pubmed": (PubMed(2), {}, ["1", "10.5555/2"], {"3": NONE, UNKNOWN: NONE, "PMC3": "is not a PubMed id"}),
    "crossref": (crossref, {}, [A], {UNKNOWN: NONE, "10.5555.1/a": "refuses the id", "10.5555/..": "is not a DOI"}),
    "datacite": (datacite([A]), {}, [A], {UNKNOWN.upper(): NONE, "a": "is not a DOI", " ": "is empty"}),
    "openalex": (
        openalex,
        {},
        ["W1", A, "7", PELL],
        {"W2": NONE, UNKNOWN: NONE, "8": NONE, MA: NONE, "W0": "refuses the id", "10.5555/a,b": "or a PubMed id"},
    ),
    "orcid": (Orcid(), {}, [PELL], {"0000-0002-1694-233X": "deactivated", PELL[:-1] + "8": "check digit is wrong"}),
    "nih-reporter": (nih, {}, ["5R01GM000001-02"], {"R01GM000002": NONE, "GM2": "is not an NIH project number"}),
    "nsf-awards": (nsf, {}, ["1000001"], {"1000002": NONE, "1000003": NONE, "12": "is not an NSF award number"}),
    "oai-pmh": (repository, {}, ["a"], {"b": NONE, "c c": "refuses the id", "d": "as oai_dc", "e": "the record"}),
    "json": (directory, HTTP, ["1"], {"2": NONE, "3": "refuses the id", "4": "the id", "..": "another address"}),
}


@pytest.mark.parametrize("format", SERVICES)
def test_each_service_names_the_ids_that_bring_nothing(nights, format):
    answer, settings, good, bad = SERVICES[format]
    site = nights(answer, format, ids=[*good, *bad], **settings)
    site.night()
    first = site.dropped()
    assert site.status["sources"]["found"]["read"] > 0
    assert {key: problem[-len(bad.get(key, "")) :] for key, problem in first.items()} == bad
    site.night()
    assert site.dropped() == first


def test_a_row_goes_when_the_record_turns_up(site):
    service = Crossref()
    source = site(service, "crossref", ids=[UNKNOWN, "10.5555/later"], query="type:book")
    source.night()
    service.works |= {UNKNOWN: "2026-03-11", "10.5555/later": "2026-03-11"}
    service.elsewhere = {"10.5555/later"}
    source.night(then_days=7)
    assert source.dropped() == {"10.5555/later": NO_RECORD}
    source.night()
    assert source.dropped() == {}


def test_a_locked_record_is_a_problem_though_its_works_stay(site):
    service = Orcid()
    source = site(service, "orcid", ids=MA, full_every=1)
    source.night()
    service.works, service.refusal = {}, 9018
    assert (source.night(), source.dropped()) == ({MA, f"{MA}/work/3"}, {MA: "the ORCID record is locked"})


def test_a_deletion_that_a_set_reports_is_a_problem_for_a_wanted_id(site, in_turn):
    answers = in_turn(identify(), listing("a", "b"), identify(), listing(deleted="a"))
    source = site(answers, "oai-pmh", sets="theses", ids="a")
    source.night()
    assert (source.night(), source.dropped()) == ({"b"}, {"a": "the repository has deleted the record"})


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda _: (404, ""), "nothing for any of the ids"),
        (lambda request: (400, "Oops") if request.path == "/2" else {"rows": [1]}, "HTTP 400"),
        (lambda request: {"rows": [] if request.path == "/2" else [1]}, "no records at `items`"),
    ],
)
def test_a_listing_does_not_lose_records_to_a_fault_that_is_not_the_ids(site, answer, message):
    source = site(lambda _: {"rows": [1]}, "json", path="/{id}", items="rows", ids=["1", "2"])
    source.harvest()
    source.server.answer = answer
    with pytest.raises(InputError, match=message):
        source.harvest()


def test_marks_that_were_saved_without_dropped_ids_are_taken_up(site):
    source = site(Crossref(), "crossref", ids=A)
    source.night()
    marks = json.loads((source.folder / "marks.json").read_text())
    del marks["dropped"]
    (source.folder / "marks.json").write_text(json.dumps(marks))
    assert (source.harvest(), source.server.requests, source.dropped()) == ([], [], {})
