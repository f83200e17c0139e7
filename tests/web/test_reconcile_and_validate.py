import json
import re

import pytest


def reconcile(visitor, **queries):
    reply = visitor.client.post("/reconcile", data={"queries": json.dumps(queries)})
    assert reply.status_code == 200, reply.text
    assert reply.headers["Access-Control-Allow-Origin"] == "*"
    return {key: found["result"] for key, found in reply.json.items()}


def test_the_manifest_leads_to_working_services(reader, morning_site):
    manifest, iri = reader.get("/reconcile").json, morning_site.iri("Quaye, Mirela")
    assert manifest["versions"] == ["0.2"] and manifest["name"]
    assert iri.startswith(manifest["identifierSpace"]) and manifest["schemaSpace"].startswith("http")
    for service in ("view", "preview"):
        assert "Quaye, Mirela" in reader.get(manifest[service]["url"].replace("{{id}}", iri)).text
    for what, prefix, first in (("entity", "qua", iri), ("type", "jour", "journals"), ("property", "orc", "orcid")):
        url = "{service_url}{service_path}?prefix=".format(**manifest["suggest"][what]) + prefix
        assert reader.get(url, headers={"Origin": "http://127.0.0.1:3333"}).json["result"][0]["id"] == first
        assert reader.get(url + "&cursor=1").json["result"] == []


def test_a_batch(reader, morning_site):
    found = reconcile(
        reader,
        name={"query": "Mirela Quaye", "type": "people"},
        misspelt={"query": "Mirela Quay"},
        unit={"query": "chemistry", "type": ["organizations"]},
        issn={"type": "journals", "properties": [{"pid": "issn", "v": "1234-5679"}]},
        mail={
            "query": "J Tao",
            "type": "people",
            "limit": 1,
            "properties": [{"pid": "email", "v": ["jm@example.edu"]}],
        },
        iri={"query": morning_site.iri("Botany")},
        doubt={"query": "J Tao", "type": "people"},
        hire={"query": "Lind, Ada"},
        nobody={"query": "Xerxes Wolfram"},
        blank={"query": ""},
    )
    best = {key: (rows[0]["name"], rows[0]["match"]) for key, rows in found.items() if rows and key != "doubt"}
    assert best == {
        "name": ("Quaye, Mirela", True),
        "misspelt": ("Quaye, Mirela", False),
        "unit": ("Chemistry", True),
        "issn": ("Field Notes", True),
        "mail": ("Tao, Jianmei", True),
        "iri": ("Botany", True),
        "hire": ("Lind, Ada", True),
    }
    assert [row["match"] for row in found["doubt"]] == [False, False] and len(found["mail"]) == 1
    assert found["hire"][0]["description"].endswith("not yet in VIVO")
    assert found["name"][0]["type"] == [{"id": "people", "name": "Person"}]
    for rows in found.values():
        scores = [row["score"] for row in rows]
        assert scores == sorted(scores, reverse=True) and all(0 < score <= 100 for score in scores)


def test_queries_do_not_affect_each_other(reader):
    queries = {
        key: {"query": name, "type": "people"}
        for key, name in zip("abc", ("Mirela Quaye", "Quaye, Mirela", "J Tao"), strict=True)
    }
    assert reconcile(reader, **queries) == {key: reconcile(reader, q=query)["q"] for key, query in queries.items()}


@pytest.mark.parametrize(
    "queries", ["{", "[]", '{"q": {}}', '{"q": {"query": "a", "limit": 0}}', '{"q": {"query": "a", "type": "cats"}}']
)
def test_bad_batches(reader, queries):
    assert reader.get("/reconcile", query_string={"queries": queries}).status_code == 400


def test_empty_and_large_batches(reader):
    assert reconcile(reader) == {}
    queries = json.dumps({n: {"query": "a"} for n in range(51)})
    assert reader.client.post("/reconcile", data={"queries": queries}).status_code == 413


def test_one_record_is_cleaned_and_checked(reader):
    record = {"id": "9", "family_name": " Quaye ", "given_name": "Mirela", "email": "mq at example.edu"}
    verdict = reader.client.post("/validate/staff", json=record).json
    assert not verdict["ok"] and verdict["values"]["family_name"] == "Quaye"
    assert [finding["field"] for finding in verdict["findings"]] == ["email"]
    for body in ("[]", "{}", '{"id": {}}', '{"id": "\\ud800"}', "[" * 10_000):
        assert reader.client.post("/validate/staff", data=body).status_code == 400
    assert 'Did you mean "staff"' in reader.client.post("/validate/staf", json=record).json["error"]


def test_openapi_describes_every_interface(reader):
    described = {
        (path, method.upper()) for path, item in reader.get("/openapi.json").json["paths"].items() for method in item
    }
    assert described == {
        (re.sub(r"<(?:.*:)?(\w+)>", r"{\1}", rule.rule), method)
        for rule in reader.app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if rule.endpoint.startswith("api_") and not rule.rule.startswith(("/token", "/openapi"))
    }
