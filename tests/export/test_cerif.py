"""The CERIF export keeps to its profile, whatever production holds."""

from pathlib import Path

import pytest
from cerif_rules import LANG, breaches, name_of
from lxml import etree
from source_items import items_of
from support import NAMESPACE, Site

from ingest.staging.export.cerif_values import as_uri, fits, period

LONG = "unit-" + "x" * 130
DAYS = {"year": "2019-01-01", "yearMonth": "2019-06-01", "yearMonthDay": "2020-02-29"}
ODD = "".join(
    f""":{name}-date a vivo:DateTimeValue ; vivo:dateTime "{day}T00:00:00"^^xsd:dateTime ;
        vivo:dateTimePrecision vivo:{name}Precision ."""
    for name, day in DAYS.items()
)
ODD += rf"""
:no-date a vivo:DateTimeValue ; vivo:dateTime "2019-02-30" .
:partly a vivo:DateTimeInterval ; vivo:start :year-date ; vivo:end :yearMonthDay-date .
:monthly a vivo:DateTimeInterval ; vivo:start :yearMonthDay-date ; vivo:end :yearMonth-date .
:project vivo:dateTimeInterval :partly ; vivo:description "Peat < moss & \"fen\"\u0001\uFFFE" ;
    vivo:freetextKeyword "peat" ; vivo:hasFundingVehicle :gone .
:second a vivo:Project ; rdfs:label "Bogs" ; vivo:dateTimeInterval :monthly .
:grant vivo:dateTimeInterval :partly ; bibo:abstract "Wet." .
:gift a vivo:Grant , vivo:Project ; rdfs:label "Gift" ; vivo:assignedBy :quaye ; vivo:dateTimeInterval :monthly .
:patent vivo:dateFiled :yearMonth-date ; vivo:dateIssued :yearMonthDay-date ; bibo:abstract "It presses." ;
    vivo:freetextKeyword "press" ; vivo:assignee :gone .
:i1 a vivo:Authorship ; vivo:relates :patent , :quaye .
:i2 a vivo:Authorship ; vivo:relates :patent , :science .
:data a vivo:Dataset ; rdfs:label "Depths" ; vivo:dateTimeValue :yearMonth-date ; bibo:abstract "Deep." ;
    bibo:doi "10.5555/d" ; vivo:publisher :science ; vivo:freetextKeyword "depth" .
:i3 a vivo:Authorship ; vivo:relates :data , :quaye .
:map a bibo:Map ; rdfs:label "Fenland" ; vivo:dateTimeValue :no-date .
:book a bibo:Book ; rdfs:label "Mosses" ; vivo:dateTimeValue :no-date ; bibo:isbn13 "9780306406157" ;
    bibo:abstract "All of them." ; vivo:publisher :gone .
:e1 a vivo:Editorship ; vivo:relates :book , :quaye .
:chapter a bibo:Chapter ; rdfs:label "Sphagnum" ; vivo:hasPublicationVenue :book ; bibo:pageStart "3" ; bibo:pageEnd "9" .
:journal vivo:abbreviation "F. Notes" ; vivo:publisher :science .
:{LONG} a foaf:Organization ; rdfs:label "Long" ; vivo:abbreviation "L" ; obo:BFO_0000050 :gone ;
    vivo:rorId "https://ror.org/02y3ad647" .
:visit a vivo:Position ; vivo:relates :quaye , :{LONG} ; vivo:dateTimeInterval :monthly .
:quaye vivo:orcidId <https://orcid.org/0009-0001-6071-9418> ; vivo:researcherId "?" , "A-1234-2010" .
:card vcard:hasURL :link . :link a vcard:URL ; vcard:url "https://example.edu/100% [a]#b#c" .
"""


def exported(site):
    site.night()
    site.run("export", site.folder / "50% [all].xml", "--format", "cerif")
    return etree.fromstring((site.folder / "50% [all].xml").read_bytes())


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    seed = Path(__file__).with_name("site.ttl").read_text(encoding="utf-8").replace("en-US", "en-GB") + ODD
    return exported(Site(tmp_path_factory.mktemp("odd"), seed=seed, settings={"": 'language = "en-GB"'}))


def entity(root, name):
    return root.find(f".//{{*}}metadata/*[@id='{NAMESPACE}{name}']")


def texts(element, *names):
    return {name_of(child): child.text for child in element if name_of(child) in names}


def links(element, role):
    return [(name_of(each), each.get("id").removeprefix(NAMESPACE)) for each in element.iterfind(f".//{{*}}{role}/*")]


def test_every_kind_keeps_to_the_profile(odd):
    assert list(breaches(odd)) == []
    kinds = {name_of(each) for each in odd.iterfind(".//{*}metadata/*")}
    assert kinds == {"Person", "OrgUnit", "Publication", "Product", "Patent", "Funding", "Project"}


def test_vivos_sample_site_keeps_to_the_profile(new_site, shared):
    root = exported(new_site(seed=(shared / "data/vivo/sample/sample-data.n3").read_text(encoding="utf-8")))
    assert list(breaches(root)) == []
    assert len(root.findall(".//{*}record")) > 20


def test_a_partial_date_is_kept_where_it_is_allowed_and_never_padded(odd):
    assert texts(entity(odd, "project"), "StartDate", "EndDate") == {"EndDate": "2020-02-29"}
    assert texts(entity(odd, "second"), "StartDate", "EndDate") == {"StartDate": "2020-02-29"}
    assert texts(entity(odd, "patent"), "RegistrationDate", "ApprovalDate") == {"ApprovalDate": "2020-02-29"}
    assert texts(entity(odd, "work"), "PublicationDate") == {"PublicationDate": "2019"}
    assert entity(odd, "grant").find("{*}Duration").attrib == {"startDate": "2019", "endDate": "2020-02-29"}
    assert entity(odd, "data").find("{*}Dates/{*}Issued").attrib == {"startDate": "2019-06"}


def test_impossible_dates_are_left_out(odd):
    assert texts(entity(odd, "book"), "PublicationDate") == texts(entity(odd, "map"), "Dates") == {}
    assert texts(entity(odd, "gift"), "Duration") == {}


def test_text_has_the_sites_language_and_only_what_xml_can_hold(odd):
    abstract = entity(odd, "project").find("{*}Abstract")
    assert (abstract.text, abstract.get(LANG)) == ('Peat < moss & "fen"', "en-GB")
    assert texts(entity(odd, "quaye"), "ORCID", "ResearcherID", "ElectronicAddress") == {
        "ORCID": "https://orcid.org/0009-0001-6071-9418",
        "ResearcherID": "A-1234-2010",
        "ElectronicAddress": "https://example.edu/100%25%20%5Ba%5D#b%23c",
    }


def test_links_lead_to_records_of_a_kind_that_their_role_allows(odd):
    assert links(entity(odd, "patent"), "Inventor") == [("Person", "quaye")]
    assert links(entity(odd, "patent"), "Holder") == [("OrgUnit", "science")]
    assert links(entity(odd, "gift"), "Funder") == [("Person", "quaye")]
    assert links(entity(odd, "project"), "As") == [("Funding", "grant")]
    assert [key[:7] for _, key in links(entity(odd, "quaye"), "Affiliation")] == ["botany", "sha256:"]


def test_an_entity_of_two_kinds_has_two_ids(odd):
    assert [name_of(entity(odd, name)) for name in ("gift", "gift#Project")] == ["Funding", "Project"]


def test_an_empty_site_is_the_protocols_answer_for_no_records(new_site):
    site = new_site()
    root = exported(site)
    assert (list(breaches(root)), root.find("{*}error").get("code")) == ([], "noRecordsMatch")
    assert items_of("cerif", site.folder / "50% [all].xml") == []


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("ORCID", "https://orcid.org/0000-0002-1825-0097", "https://orcid.org/0000-0000-0000-0001"),
        ("RORID", "https://ror.org/02y3ad647", "https://ror.org/0illegal1"),
        ("ISBN", "9791090636071", "9790260000438"),
        ("ScopusAuthorID", "1234567890", "١٢٣٤٥٦٧٨٩٠"),
        ("PublicationDate", "2019-12", "2019-13"),
        ("PublicationDate", "0999", "0000"),
        ("ElectronicAddress", "http://example.edu:8080/a", "http://example.edu:port/a"),
        ("ElectronicAddress", "www.example.edu", as_uri("see also: example.edu")),
    ],
)
def test_forms(name, good, bad):
    assert fits(name, good) and not fits(name, bad)


def test_a_period_may_end_in_the_year_of_its_start():
    assert period("2019-06-01", "2019") == {"startDate": "2019-06-01", "endDate": "2019"}
    assert period("2019", "2019-01") == {"startDate": "2019", "endDate": "2019-01"}
    assert period("2020", "2019-12") == {}
