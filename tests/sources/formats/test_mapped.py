import pytest
from source_items import counted, items_of, records, written

from ingest.errors import InputError, UsageError
from ingest.sources.formats import xml_trees

STAFF_XML = """<hr xmlns="urn:hr"><staff>
<person no="007"><last>Quaye</last><post><unit>U1</unit><as>Reader</as></post><post><unit>U2</unit></post></person>
<person no="8" private="yes"><last>Pell</last></person>
<person><last>Nobody</last></person>
</staff></hr>"""
STAFF_JSON = {
    "staff": [
        {"no": "007", "last": "Quaye", "post": [{"unit": "U1", "as": "Reader"}, {"unit": "U2"}]},
        {"no": 8, "private": "yes", "last": "Pell"},
        {"last": "Nobody"},
    ]
}
WORK = {
    "title": "Growth of Bryum",
    "keywords": ["moss", "peat"],
    "venue": {"title": "Fens", "issn": ["1234-5679"]},
    "authors": [{"family_name": "Quaye"}, {"family_name": "Pell", "orcid": "0000-0002-1825-0097"}],
}


def staff_mapping(format):
    xml = format == "xml"
    number = "@no" if xml else "no"
    people = {
        "kind": "people",
        "each": "person" if xml else "$.staff[*]",
        "where": "not(@private)" if xml else "!private",
        "fields": {"id": number, "last_name": "last"},
    }
    positions = {
        "kind": "positions",
        "each": ["staff/person" if xml else "staff", "post"],
        "fields": {"id": "unit", "person_id": f"../{number}", "title": "as"},
        "codes": {"title": {"READER": "Associate Professor"}},
    }
    return {"records": {"people": people, "positions": positions}}


@pytest.mark.parametrize(("format", "content"), [("xml", STAFF_XML), ("json", STAFF_JSON)])
def test_several_kinds_in_one_file(tmp_path, format, content):
    items = items_of(format, written(tmp_path, content), mapping=staff_mapping(format))
    assert records(items, "people") == {"007": {"family_name": "Quaye"}}
    assert records(items, "positions") == {
        "U1": {"title": "Associate Professor", "person": {"id": "007"}},
        "U2": {"title": None, "person": {"id": "007"}},
    }
    assert sorted(counted(items)) == ["Record"] * 3 + ["Rejected", "Skipped"]


@pytest.mark.parametrize(
    ("format", "content"),
    [
        ("xml", "<r><w><t>Growth of <i>Bryum</i></t><k>moss</k><k>peat</k><j>Fens</j><s>1234-5679</s>"
                "<a><n>Quaye</n></a><a><n>Pell</n><o>0000-0002-1825-0097</o></a><id>1</id></w></r>"),
        ("json", {"w": [{"id": 1, "t": "Growth of Bryum", "k": "moss | peat", "j": "Fens", "s": "1234-5679",
                         "a": [{"n": "Quaye"}, {"n": "Pell", "o": "0000-0002-1825-0097"}]}]}),
    ],
)  # fmt: skip
def test_the_details_of_a_list_stay_with_their_item(tmp_path, format, content):
    fields = {"id": "id", "title": "t", "keywords": "k", "journal": "j", "issn": "s"}
    mapping = {
        "each": "w",
        "lists": {"authors": "a"},
        "fields": fields | {"authors": {"family_name": "n", "orcid": "o"}},
    }
    assert records(items_of(format, written(tmp_path, content), "publications", mapping), "publications") == {"1": WORK}


@pytest.mark.parametrize(
    ("format", "content"),
    [
        ("json", [{"id": 1, **WORK}]),
        ("json", {"count": 1, "title": "Export", "data": [{"ID": "1", **WORK}]}),
        ("json", {"result": {"rows": [{"id": "1", **WORK}]}}),
        ("json", {"id": 1.0, **WORK}),
        ("xml", '<export><made>today</made><works><work id="1"><Title>Growth of <i>Bryum</i></Title>'
                "<keywords><k>moss</k><k>peat</k></keywords><venue><title>Fens</title><issn>1234-5679</issn></venue>"
                "<authors><author><family_name>Quaye</family_name></author><author><family_name>Pell</family_name>"
                "<orcid>0000-0002-1825-0097</orcid></author></authors></work></works></export>"),
    ],
)  # fmt: skip
def test_records_named_like_inputs_need_no_mapping(tmp_path, format, content):
    assert records(items_of(format, written(tmp_path, content), "publications"), "publications") == {"1": WORK}


@pytest.mark.parametrize(
    ("format", "content"),
    [
        ("json", '{"id": "1", "family_name": "Quaye"}\n{"id": "2", "email": "p@example.org"}\n{"family_name": "X"}'),
        ("xml", '<r><p id="1" family_name="Quaye"/><guest id="2" email="p@example.org"/><p family_name="X"/></r>'),
    ],
)
def test_a_key_that_one_flat_record_lacks_is_empty_there(tmp_path, format, content):
    items = items_of(format, written(tmp_path, content), "people")
    assert records(items, "people")["1"] == {"family_name": "Quaye", "email": None}
    assert counted(items) == ["Record", "Record", "Rejected"]


def test_without_ids_the_content_is_the_key(tmp_path):
    people = [{"name": "Mirela Quaye"}, {"name": "Osric Pell"}]
    one, other = (
        records(items_of("json", written(tmp_path, each), "people"), "people") for each in (people, people[::-1])
    )
    assert one == other
    assert len(one) == 2


def test_a_record_with_a_list_of_its_own_is_not_an_envelope(tmp_path):
    people = [{"name": "Pell", "tags": []}, {"name": "Quaye", "title": "Dr", "posts": [{"title": "Reader"}]}]
    found = records(items_of("json", written(tmp_path, people), "people"), "people")
    assert [each["name"] for each in found.values()] == ["Pell", "Quaye"]


def test_records_inside_records_of_the_same_name(tmp_path):
    tree = '<r><unit id="1"><name>Science</name><unit id="2"><name>Botany</name></unit></unit></r>'
    for more in ({}, {"parent_id": "parent::unit/@id"}):
        mapping = {"each": "unit", "fields": {"id": "@id", "name": "name", **more}}
        units = records(items_of("xml", written(tmp_path, tree), "organizations", mapping), "organizations")
        assert [unit["name"] for unit in units.values()] == ["Science", "Botany"]
    assert units["2"]["parent"] == {"id": "1"}


def test_flat_records_inside_records_are_not_lost(tmp_path):
    tree = '<r><unit id="1"><name>Science</name><unit id="2"><name>Botany</name></unit></unit></r>'
    assert set(records(items_of("xml", written(tmp_path, tree), "organizations"), "organizations")) == {"1", "2"}


def test_a_path_with_steps_takes_only_its_own_elements(tmp_path):
    tree = '<r xmlns="urn:x"><now><p n="A"/></now><former><p n="B"/></former></r>'
    for each in ("now/p", "/r/now/p", "//now/p", "p[@n = 'A']"):
        mapping = {"each": each, "fields": {"id": "@n", "name": "@n"}}
        assert list(records(items_of("xml", written(tmp_path, tree), "people", mapping), "people")) == ["A"]


def test_only_a_file_that_cannot_stream_has_the_smaller_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(xml_trees, "MAX_WHOLE_BYTES", 10)
    path, mapping = written(tmp_path, STAFF_XML), staff_mapping("xml")
    assert records(items_of("xml", path, mapping=mapping["records"]["people"]), "people")
    with pytest.raises(InputError, match="`stream`"):
        items_of("xml", path, mapping=mapping)
    assert len(records(items_of("xml", path, mapping=mapping | {"stream": "person"}), "positions")) == 2


@pytest.mark.parametrize(
    ("format", "content"),
    [
        ("json", {"error": "Token expired"}),
        ("json", {"errors": [], "status": 500}),
        ("json", {"title": "Not Found", "status": 404}),
        ("json", {"id": "request-1", "message": "Denied"}),
        ("xml", "<Error>Token expired</Error>"),
        ("xml", '<fault code="7"/>'),
        ("xml", "<html><head><title>Log in</title></head><body>Please</body></html>"),
    ],
)
@pytest.mark.parametrize("mapping", [None, {"each": "staff", "fields": {"id": "no"}}])
def test_an_error_reply_is_not_an_empty_source(tmp_path, format, content, mapping):
    with pytest.raises(InputError):
        items_of(format, written(tmp_path, content), "people", mapping)


@pytest.mark.parametrize(("format", "content"), [("json", {"staff": []}), ("json", []), ("xml", "<r><people/></r>")])
@pytest.mark.parametrize("mapping", [None, {"each": "staff", "fields": {"id": "no"}}])
def test_an_empty_list_is_an_empty_source(tmp_path, format, content, mapping):
    assert items_of(format, written(tmp_path, content), "people", mapping) == []


@pytest.mark.parametrize(
    ("format", "mapping", "message"),
    [
        ("xml", {"fields": {"famly_name": "last"}}, 'mapping.fields.famly_name: .* Did you mean "family_name"'),
        ("xml", {"fields": {"name": "last["}}, "mapping.fields.name: last"),
        ("xml", {"fields": {"name": "hr:last"}}, "no namespace prefixes"),
        ("xml", {"fields": {"name": "upper-case(last)"}}, "XPath 1.0"),
        ("xml", {"each": "//@no", "fields": {"name": "."}}, "has to lead to elements"),
        ("xml", {"lists": {"email": "e"}, "fields": {"name": "last"}}, "only one email"),
        ("json", {"fields": {"name": "last-name"}}, "double quotes"),
        ("json", {"records": {"a": {"kind": "peple"}}}, 'mapping.records.a.kind: "peple" is unknown'),
    ],
)
def test_a_mistake_names_its_setting(tmp_path, format, mapping, message):
    with pytest.raises(UsageError, match=message):
        items_of(format, written(tmp_path, STAFF_XML if format == "xml" else STAFF_JSON), "people", mapping)


def test_no_external_entity_is_read(tmp_path):
    secret = written(tmp_path, "Secret", "secret")
    tree = f'<!DOCTYPE r [<!ENTITY e SYSTEM "{secret.as_uri()}">]><r><p><id>1</id><name>&e;</name></p></r>'
    with pytest.raises(InputError):
        items_of("xml", written(tmp_path, tree), "people", {"each": "p", "fields": {"name": "../p/name"}})
