import json

import pytest
from source_items import counted, items_of, records, written

from ingest.errors import InputError
from ingest.sources.record import Deleted


def nih_grants(tmp_path, *rows):
    items = items_of("nih-reporter", written(tmp_path, {"meta": {"total": len(rows)}, "results": rows}))
    return records(items, "grants"), counted(items)


def year(number, amount, **more):
    return {"project_num": number, "award_amount": amount, "project_title": f"Title {number}", **more}


def test_nih_years_become_one_grant_in_any_order(tmp_path):
    rows = [
        year("1R01DA000001-01A1", 100, project_start_date="2019-04-01T00:00:00", project_end_date="2021-03-31"),
        year("5R01DA000001-02", 200, project_end_date="2022-03-31T00:00:00"),
        year("3R01DA000001-02S1", 30),
        year("5R01DA000001-02", 50, subproject_id="6001"),
    ]
    grants, outcomes = nih_grants(tmp_path, *rows)
    assert grants == {
        "R01DA000001": {
            "award_number": "R01DA000001",
            "title": "Title 5R01DA000001-02",
            "start": "2019-04-01",
            "end": "2022-03-31",
            "amount": "330 USD",
        }
    }
    assert sorted(outcomes) == ["Record", "Skipped", "Skipped", "Skipped"]
    assert nih_grants(tmp_path, *reversed(rows))[0] == grants


def test_nih_amount_is_unknown_when_a_year_is_missing(tmp_path):
    grants, _ = nih_grants(tmp_path, year("1R01DA000001-01", 100), year("5R01DA000001-03", 200))
    assert "amount" not in grants["R01DA000001"]


def test_nih_amount_is_unknown_when_the_last_years_are_missing(tmp_path):
    first = year("1R01DA000001-01", 100, budget_end="2020-03-31", project_end_date="2024-03-31")
    assert "amount" not in nih_grants(tmp_path, first)[0]["R01DA000001"]
    assert nih_grants(tmp_path, first | {"is_active": True})[0]["R01DA000001"]["amount"] == "100 USD"


def test_nih_sample(shared):
    items = items_of("nih-reporter", shared / "data/sources/nih-reporter/v2-full-project.json")
    grant = records(items, "grants")["R15DE032063"]
    assert (grant["amount"], grant["direct_costs"], grant["end"]) == ("444000 USD", "300000 USD", "2026-07-31")
    assert grant["funder"] == {"name": "National Institute of Dental and Craniofacial Research"}
    assert [person["family_name"] for person in grant["principal_investigators"]] == ["Amin"]


def test_nsf_sample(shared):
    items = items_of("nsf-awards", shared / "data/sources/nsf-awards/award-2026-full.json")
    grant = records(items, "grants")["2132549"]
    assert (grant["start"], grant["end"], grant["amount"]) == ("2021-07-01", "2024-06-30", "296234 USD")
    assert grant["principal_investigators"][0]["email"] == "john.chodacki@ucop.edu"
    assert grant["co_investigators"][1] == {"name": "Erin M Robinson", "email": "erin@metadatagamechangers.com"}


def test_nsf_puts_the_month_first_and_marks_beside_names(tmp_path):
    award = {"id": "1", "startDate": "02/03/2020", "coPDPI": ["Ana Ruiz ~000123", "Bo Lind (Former)"]}
    items = items_of("nsf-awards", written(tmp_path, {"response": {"award": [award, {"title": "No id"}]}}))
    grant = records(items, "grants")["1"]
    assert grant["start"] == "2020-02-03"
    assert [person["name"] for person in grant["co_investigators"]] == ["Ana Ruiz", "Bo Lind"]
    assert "title" not in grant
    assert counted(items) == ["Record", "Rejected"]


def test_nsf_reply_without_hits_is_empty(tmp_path):
    assert items_of("nsf-awards", written(tmp_path, {"response": {"metadata": {"totalCount": 0}}})) == []


def test_ror_samples(shared):
    path = shared / "data/sources/ror/api-single.json"
    shown = next(name["value"] for name in json.loads(path.read_bytes())["names"] if "ror_display" in name["types"])
    unit = records(items_of("ror", path), "organizations")["02437s643"]
    assert (unit["name"], unit["abbreviation"]) == (shown, "UICOMR")
    assert unit["parent"] == {"name": "University of Illinois Chicago", "ror": "https://ror.org/02mpq6x41"}
    release = items_of("ror", path.with_name("release-v2.9-records.json.gz"))
    assert sum(isinstance(item, Deleted) for item in release) == 11


def test_ror_schema_1_and_two_parents(tmp_path):
    parents = [{"type": "Parent", "label": name, "id": f"https://ror.org/0{name}"} for name in "ab"]
    entry = {"id": "https://ror.org/0c", "name": "Fen Ltd", "types": ["Company"], "links": ["https://fen.example"]}
    units = records(items_of("ror", written(tmp_path, [entry | {"relationships": parents}])), "organizations")
    assert (units["0c"]["name"], units["0c"]["type"], units["0c"]["urls"]) == ("Fen Ltd", "Company", entry["links"])
    assert "parent" not in units["0c"]


def test_ror_error(tmp_path):
    with pytest.raises(InputError, match="error reply from ROR: page"):
        items_of("ror", written(tmp_path, {"errors": ["page '501' outside of range"]}))
