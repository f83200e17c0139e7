import pytest
from source_items import counted, items_of, records, written

from ingest.errors import InputError
from ingest.sources.record import Deleted

PROFILE = 'xmlns="https://www.openaire.eu/cerif-profile/1.1/"'


def sample(shared, name):
    return items_of("cerif", shared / f"data/sources/cerif/{name}.xml")


def harvest(tmp_path, content):
    return items_of(
        "cerif", written(tmp_path, f'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">{content}</OAI-PMH>')
    )


def test_openaire_publications(shared):
    items = sample(shared, "openaire-1.2-publications")
    article = records(items, "publications")["Publications/812348"]
    assert (article["doi"], article["date"], article["last_page"]) == ("10.2218/ijdc.v8i1.257", "2013-06-14", "254")
    assert article["venue"]["issn"] == ["1746-8256"]
    assert article["authors"][1] == {"id": "Persons/2123456", "family_name": "Lösch", "given_name": "Mathias"}
    assert "Publications/894490" in records(items, "journals")
    assert {item.key for item in items if isinstance(item, Deleted)} == {"Publications/899999"}
    assert not records(items, "people")


def test_openaire_people_projects_and_patents(shared):
    person = records(sample(shared, "openaire-1.2-persons"), "people")["Persons/2123451"]
    assert (person["email"], person["fax"]) == ("email1@example.org", "+301234567891")
    items = sample(shared, "openaire-1.2-projects")
    assert records(items, "projects")["Projects/112348"]["grants"] == [{"id": "Fundings/620005"}]
    assert records(items, "grants")["Fundings/620005"]["funder"] == {"id": "OrgUnits/310001"}
    assert records(items, "organizations")["OrgUnits/310001"]["name"] == "European Commission"
    patent = records(sample(shared, "openaire-1.2-patents"), "patents")["Patents/712178"]
    assert (patent["number"], patent["filed"]) == ("BR20161110203", "2013-11-14")


def test_kdsf_samples(shared):
    works = records(sample(shared, "kdsf-publication"), "publications")
    assert (works["publication_2"]["type"], works["publication_2"]["date"]) == ("AcademicArticle", "2018")
    assert works["publication_2"]["authors"][0] == {
        "id": "person_2605",
        "family_name": "Krüger",
        "given_name": "Gudrun",
    }
    assert works["publication_50"]["publisher"] == {"id": "publisher_7"}
    grant = records(sample(shared, "kdsf-project"), "grants")["project_2|2"]
    assert (grant["amount"], grant["award_number"]) == ("6480000.00 EUR", "VWS EGC 1526/4-3")
    assert records(sample(shared, "kdsf-patent"), "patents")["patent_2"]["number"] == "2018121805"


def test_a_deletion_finds_its_record_however_the_id_is_spelled(tmp_path):
    header = "<identifier>oai:cris.example:persons/7</identifier>"
    record, deletion = harvest(
        tmp_path,
        f'<ListRecords><record><header>{header}</header><metadata><Person {PROFILE} id="7"/></metadata></record>'
        f'<record><header status="deleted">{header}</header></record></ListRecords>',
    )
    assert (deletion.kind, deletion.key) == (record.kind, record.key) == ("people", "Persons/7")


def test_oai_errors_and_other_metadata(tmp_path):
    assert harvest(tmp_path, '<error code="noRecordsMatch"/>') == []
    with pytest.raises(InputError, match="badResumptionToken"):
        harvest(tmp_path, '<error code="badResumptionToken"/>')
    with pytest.raises(InputError, match="not OpenAIRE CERIF"):
        harvest(tmp_path, "<ListRecords><record><metadata><dc/></metadata></record></ListRecords>")


def test_a_bare_entity_keeps_what_comes_before_a_nested_one(tmp_path):
    parent = '<PartOf><OrgUnit id="2"><Name>Science</Name></OrgUnit></PartOf>'
    unit = f'<OrgUnit {PROFILE} id="1"><Name>Botany</Name>{parent}</OrgUnit>'
    items = items_of("cerif", written(tmp_path, unit))
    units = records(items, "organizations")
    assert (units["OrgUnits/1"]["name"], units["OrgUnits/1"]["parent"]) == ("Botany", {"id": "OrgUnits/2"})
    assert counted(items) == ["Record"]


def test_plain_cerif_gives_profiles_only_to_staff(tmp_path):
    def person(key, more=""):
        name = f"<cfPersName_Pers><cfFamilyNames>{key}</cfFamilyNames></cfPersName_Pers>"
        return f"<cfPers><cfPersId>{key}</cfPersId>{name}{more}</cfPers>"

    links = (
        "<cfPers_OrgUnit><cfOrgUnitId>u</cfOrgUnitId><cfEndDate>2099-12-31T00:00:00</cfEndDate></cfPers_OrgUnit>"
        "<cfPers_Prize><cfPrizeId>z</cfPrizeId></cfPers_Prize>"
    )
    authors = "".join(f"<cfPers_ResPubl><cfPersId>{key}</cfPersId></cfPers_ResPubl>" for key in ("Guest", "Staff"))
    content = (
        f'<CERIF xmlns="urn:xmlns:org:eurocris:cerif-1.6-2">'
        f"<cfResPubl><cfResPublId>w</cfResPublId>{authors}</cfResPubl>"
        f"{person('Guest')}{person('Staff', links)}"
        "<cfPrize><cfPrizeId>z</cfPrizeId><cfName>Medal</cfName></cfPrize></CERIF>"
    )
    items = items_of("cerif", written(tmp_path, content))
    assert list(records(items, "people")) == ["Staff"]
    assert [author["family_name"] for author in records(items, "publications")["w"]["authors"]] == ["Guest", "Staff"]
    assert records(items, "positions")["Staff|u|"]["end"] is None
    assert records(items, "awards")["Staff|z|"]["award"] == {"id": "z"}
    assert records(items, "prizes") == {"z": {"name": "Medal"}}
