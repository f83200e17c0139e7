import pytest
from source_items import counted, items_of, records, written

from ingest.errors import InputError
from ingest.sources.record import Deleted


def test_pure_samples(shared):
    folder = shared / "data/sources/pure"
    work = records(items_of("pure", folder / "publications.json"), "publications")[
        "bfc570c3-10d8-451e-9145-c370d6f01c64"
    ]
    assert (work["doi"], work["pages"], work["issue"]) == ("10.1080/02724631003758060", "665-680", "3")
    assert work["abstract"] == "This is the third abstract."
    assert [author.get("id") for author in work["authors"][:2]] == [None, "82195bc6-c5cd-479e-b6f8-545f0f0555ba"]
    users = items_of("pure", folder / "users.json")
    assert [person["family_name"] for person in records(users, "people").values()] == ["Tester", "Testuser"]
    assert records(users, "positions")["21279128"]["end"] == "1990-08-14"
    assert {each["person"]["id"] for each in records(users, "positions").values()} == set(records(users, "people"))
    unit = records(items_of("pure", folder / "organizations.json"), "organizations")["pure-uuid-001"]
    assert (unit["name"], unit["parent"]) == ("Biology", {"id": "pure-uuid-002"})


def test_pure_older_web_service(tmp_path):
    output = {
        "uuid": "w",
        "title": {"formatted": True, "value": "Growth of <i>Bryum</i>"},
        "abstract": {"text": [{"locale": "da_DK", "value": "Mos"}, {"locale": "en_GB", "value": "Moss"}]},
        "type": {"uri": "/dk/atira/pure/researchoutput/researchoutputtypes/contributiontobookanthology/chapter"},
        "hostPublicationTitle": {"value": "Fens"},
        "publicationStatuses": [
            {"publicationDate": {"year": 2019}},
            {"current": True, "publicationDate": {"year": 2020, "month": 3}},
        ],
        "personAssociations": [
            {"name": {"lastName": "Quaye"}, "person": {"uuid": "p"}},
            {"name": {"lastName": "Hidden"}, "hidden": True},
            {"name": {"lastName": "Pell"}, "personRole": {"uri": "/roles/contributiontobookanthology/editor"}},
        ],
    }
    items = items_of(
        "pure", written(tmp_path, {"count": 2, "items": [output, output | {"uuid": "x", "confidential": True}]})
    )
    (work,) = records(items, "publications").values()
    assert (work["title"], work["abstract"], work["type"], work["date"]) == (
        "Growth of Bryum",
        "Moss",
        "Chapter",
        "2020-03",
    )
    assert (work["authors"], work["editors"]) == ([{"family_name": "Quaye", "id": "p"}], [{"family_name": "Pell"}])
    assert [item.key for item in items if isinstance(item, Deleted)] == ["x"]


def test_pure_awards_and_prizes(tmp_path):
    holder = {"name": {"lastName": "Quaye"}, "person": {"uuid": "p"}, "role": {"uri": "/roles/award/pi"}}
    funding = {"funder": {"uuid": "f"}, "awardedAmount": {"value": "1200.5", "currency": "EUR"}}
    award = {
        "systemName": "Award",
        "uuid": "a",
        "title": {"en_GB": "Fens"},
        "awardHolders": [holder],
        "fundings": [funding],
    }
    prize = {
        "systemName": "Prize",
        "uuid": "z",
        "title": {"en_GB": "Medal"},
        "receivers": [holder, {"person": {"uuid": "q"}}],
    }
    items = items_of("pure", written(tmp_path, {"count": 2, "items": [award, prize]}))
    grant = records(items, "grants")["a"]
    assert (grant["amount"], grant["principal_investigators"][0]["id"]) == ("1200.5 EUR", "p")
    assert set(records(items, "awards")) == {"z|p", "z|q"}
    assert counted(items) == ["Record", "Record"]


def elements_feed(tmp_path, content, address="publications"):
    namespaces = 'xmlns="http://www.w3.org/2005/Atom" xmlns:api="http://www.symplectic.co.uk/publications/api"'
    return items_of("elements", written(tmp_path, f"<feed {namespaces}><id>tag:/v5.5/{address}</id>{content}</feed>"))


def elements_record(source, title, more=""):
    field = f'<api:field name="title"><api:text>{title}</api:text></api:field>'
    return f'<api:record source-name="{source}" {more}><api:native>{field}</api:native></api:record>'


def elements_work(*sources):
    return f'<api:object category="publication" id="1"><api:records>{"".join(sources)}</api:records></api:object>'


def test_elements_samples(shared):
    folder = shared / "data/sources/elements"
    work = records(items_of("elements", folder / "publication.xml"), "publications")["12345"]
    assert (work["title"], work["volume"], work["first_page"]) == ("I am the Title of a Publication", "95", "35")
    assert [author["id"] for author in work["authors"]] == ["user/54321", "user/98765"]
    works = records(items_of("elements", folder / "cambridge-publications.xml.gz"), "publications")
    assert works["648581"]["doi"] == "10.1088/2041-8205/790/2/L18"
    assert counted(items_of("elements", folder / "author.xml")) == ["Skipped"]


def test_elements_takes_the_record_that_the_user_prefers(tmp_path):
    work = elements_work(
        elements_record("manual", "Typed"), elements_record("wos", "Chosen", 'is-preferred-record="true"')
    )
    assert records(elements_feed(tmp_path, f"<entry>{work}</entry>"), "publications")["1"]["title"] == "Chosen"


@pytest.mark.parametrize(("visible", "authors"), [("true", [[{"id": "user/9", "claimed": "true"}]]), ("false", [])])
def test_elements_claims_count_unless_hidden(tmp_path, visible, authors):
    entry = (
        f'<entry><api:relationship type="publication-user-authorship"><api:is-visible>{visible}</api:is-visible>'
        f"<api:related>{elements_work(elements_record('manual', 'Moss'))}</api:related></api:relationship></entry>"
    )
    works = records(elements_feed(tmp_path, entry, "users/9/relationships"), "publications")
    assert [work["authors"] for work in works.values()] == authors


def test_elements_user_keeps_private_details_out(tmp_path):
    degrees = "".join(
        f'<api:degree privacy="{privacy}"><api:name>{privacy}</api:name></api:degree>'
        for privacy in ("public", "internal")
    )
    items = elements_feed(
        tmp_path,
        '<entry><api:object category="user" id="9"><api:last-name>Quaye</api:last-name>'
        "<api:email-address>q@example.org</api:email-address>"
        "<api:institutional-email-is-public>false</api:institutional-email-is-public>"
        f'<api:records><api:record><api:native><api:field name="degrees"><api:degrees>{degrees}</api:degrees>'
        "</api:field></api:native></api:record></api:records></api:object></entry>",
    )
    assert records(items, "people")["user/9"]["email"] is None
    assert [each["note"] for each in records(items, "education").values()] == ["public"]


def test_elements_deletions_and_errors(tmp_path):
    deleted = elements_feed(tmp_path, '<entry><api:deleted-object category="publication" id="4"/></entry>')
    assert (counted(deleted), deleted[0].key) == (["Deleted"], "4")
    with pytest.raises(InputError, match="error reply from Elements: resource not found"):
        elements_feed(tmp_path, '<entry><api:error code="resource not found">No user</api:error></entry>')


def test_activity_insight_sample(shared):
    items = items_of("activity-insight", shared / "data/sources/activity-insight/user-record.xml")
    assert records(items, "people")["user/1649499"]["phone"] == "444-555-0666"
    assert records(items, "positions")["user/1649499"]["title"] == "Associate Professor"
    assert records(items, "education")["70766815232"]["end"] == "2009-12-18"
    work = records(items, "publications")["190706413568"]
    assert (work["date"], work["venue"]["title"], work["pages"]) == ("2019", "Test Journal 1", "1633-1646")
    assert [author.get("id") for author in work["authors"][:2]] == [None, "user/1649499"]


SCREENS = """<Data><Record userId="7">
<INTELLCONT id="1"><TITLE>Moss</TITLE><LOCAL>Peat</LOCAL><ABSTRACT>A</ABSTRACT><CONTYPE>Zine</CONTYPE></INTELLCONT>
<INTELLCONT id="2"><TITLE>Secret</TITLE><PUBLIC_VIEW>No</PUBLIC_VIEW></INTELLCONT>
<INTELLCONT id="3"><TITLE>Early</TITLE><STATUS>Revising to Resubmit</STATUS></INTELLCONT>
<CONGRANT id="4"><TITLE>Fens</TITLE><STATUS>Funded</STATUS><DTY_START>2020</DTY_START><DTM_START>Fall</DTM_START>
  <CONGRANT_INVEST><LNAME>Pell</LNAME><ROLE>Co-Principal</ROLE></CONGRANT_INVEST>
  <CONGRANT_INVEST><FACULTY_NAME>7</FACULTY_NAME><ROLE>Principal</ROLE></CONGRANT_INVEST></CONGRANT>
<CONGRANT id="5"><TITLE>Refused</TITLE><STATUS>Not Funded</STATUS></CONGRANT>
<MEMBER id="6"><NAME>Fen Society</NAME></MEMBER>
</Record></Data>"""


def test_activity_insight_leaves_out_what_is_private_or_only_hoped_for(tmp_path):
    items = items_of("activity-insight", written(tmp_path, SCREENS))
    assert list(records(items, "publications")) == ["1"]
    (grant,) = records(items, "grants").values()
    assert (grant["start"], grant["principal_investigators"]) == ("2020", [{"id": "user/7"}])
    assert (grant["co_investigators"], grant["investigators"]) == ([{"family_name": "Pell"}], [])


def test_a_site_adjusts_activity_insight_key_by_key(tmp_path):
    changes = {
        "INTELLCONT": {"fields": {"title": "LOCAL", "abstract": ""}, "codes": {"type": {"Zine": "Report"}}},
        "CONGRANT": {"enabled": False},
        "MEMBER": {"kind": "memberships", "each": "MEMBER", "fields": {"id": "@id", "organization": {"name": "NAME"}}},
    }
    items = items_of("activity-insight", written(tmp_path, SCREENS), mapping={"records": changes})
    (work,) = records(items, "publications").values()
    assert (work["title"], work["type"], "abstract" in work, "doi" in work) == ("Peat", "Report", False, True)
    assert not records(items, "grants")
    assert records(items, "memberships") == {"6": {"organization": {"name": "Fen Society"}}}
