"""What `check` says of a site's own shapes."""

import re
from pathlib import Path

import pytest
from support import STAFF, TURTLE_PREFIXES, Site

from ingest.errors import UsageError
from ingest.merge.claims.deriving import DERIVATIONS
from ingest.model.shapes import mistakes
from ingest.model.shapes.mistakes import PLACE_OF, find_mistakes
from ingest.model.shipped import shipped
from ingest.sources.starting import LOCAL_SHAPES

DOCS = Path(__file__).parents[2] / "docs"
PREFIXES = TURTLE_PREFIXES + "@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix local: <urn:local:> .\n"
KIND = 'local:gear ingest:kind "gear" ; ingest:noun "tool" ; sh:targetClass local:Gear ; sh:property ingest:name'


def office(more):
    return f'ingest:people sh:property [ sh:name "office" ; sh:path local:office ; {more} ] .'


def write(folder, turtle):
    (folder / "ontology").mkdir(exist_ok=True)
    (folder / "ontology/local.ttl").write_text(PREFIXES + turtle, encoding="utf-8")
    return folder / "ontology"


@pytest.fixture
def found(tmp_path):
    return lambda turtle: find_mistakes(write(tmp_path, turtle), DERIVATIONS)


@pytest.mark.parametrize(
    ("turtle", "message"),
    [
        (office("sh:maxcount 1"), 'ingest:people > "office": sh:maxcount is unknown. Did you mean sh:maxCount?'),
        (office('ingest:refersto "people"'), "ingest:refersto is unknown. Did you mean ingest:refersTo?"),
        (office('sh:refersTo "people"'), "sh:refersTo is unknown. Did you mean ingest:refersTo?"),
        (office("<https://www.w3.org/ns/shacl#maxCount> 1"), "Did you mean the namespace <http://www.w3.org/ns/shacl#>?"),
        (office('ingest:keeps "office"'), "ingest:keeps has no effect here. It belongs on a kind"),
        (office("ingest:mentionType vivo:School"), "It belongs on a field with ingest:refersTo"),
        (office('ingest:defaultFrom "title"'), "It belongs on a field with sh:defaultValue."),
        (office("ingest:inverse local:officeOf"), "It belongs on a field whose values are IRIs"),
        (office('ingest:owns "room"'), "ingest:owns has no effect here"),
        (office('ingest:oneOf local:Room ; ingest:value "code"'), "ingest:oneOf has no effect beside ingest:value"),
        ('ingest:people sh:property [ sh:path local:a ; ingest:group "name" ] .', '"urn:local:a": ingest:group has no effect'),
        (KIND + " ; sh:maxCount 1 .", "sh:maxCount has no effect here. It belongs on a property"),
        (KIND + " ; ingest:defaultType local:Gear .", "It belongs on a kind that has the property ingest:type."),
        ('ingest:people ingest:keeps "emial" .', 'ingest:keeps "emial" is not a field of people. Did you mean "email"?'),
        (office('ingest:alsoIn "phones"'), 'ingest:alsoIn "phones" is not a field of people. Did you mean "phone"?'),
        (office('ingest:derive "person_lable"'), 'is not a derive function. Did you mean "person_label"?'),
        (KIND + ' , ingest:holder ; ingest:joins "person" , "name" .', 'ingest:joins "name" is not a reference of gear.'),
        (KIND + ' , ingest:holder ; ingest:joins "person" .', "ingest:joins takes two references"),
        ('ingest:people ingest:alias "mail = emial" .', 'is not an input of people. Did you mean "email"?'),
        ('ingest:people ingest:alias "mail: email" .', 'must have the form "header = field"'),
        (KIND + ' ; ingest:madeByMention "yes" .', "is not true or false"),
        (KIND + " , ingest:overveiw .", "is described nowhere. Did you mean ingest:overview?"),
        (office("sh:path local:room"), 'only the first sh:path is read, which is "urn:local:office", not "urn:local:room"'),
        ('ingest:people ingest:noun "member" .', 'which is "person", not "member". A shipped value cannot be replaced.'),
        ('ingest:date sh:node [ sh:property [ sh:name "era" ; sh:path local:era ] ] .', "only the first sh:node gives fields"),
        (office('ingest:value "code"').replace("people", "peple"), "nothing reaches this shape. Did you mean ingest:people?"),
        ('local:room sh:name "room" ; sh:path local:room .', "urn:local:room: nothing reaches this shape. Make it an"),
        ('ingest:peple ingest:keeps "email" .', "ingest:keeps has no effect here. Did you mean ingest:people?"),
        ("ingest:people ingest:subclass local:Fellow .", "ingest:subclass belongs on a class"),
        ('ingest:people sh:property [ sh:path local:a ; sh:defaultValue "b" ] .', "It belongs on a property with sh:name."),
        (office('sh:datatype "date"'), "Did you mean xsd:date?"),
        (office("") + office("sh:maxCount 1"), 'a later field of people is also "office"'),
    ],
)  # fmt: skip
def test_what_would_be_ignored_is_named_once(found, turtle, message):
    (said,) = found(turtle)
    assert said.startswith("ontology/local.ttl, ") and message in said


@pytest.mark.parametrize(
    ("turtle", "message"),
    [
        ('ingest:grants ingest:lists [ sh:name "staff" ; ingest:of "investigator" ] .', 'Did you mean "investigators"'),
        (office('ingest:refersTo "peple"'), 'is not a kind. Did you mean "people"'),
        (office('ingest:refersTo "people" ; ingest:value "url"'), "ingest:refersTo has no effect beside ingest:value"),
        (office('ingest:value "exakt"'), 'Did you mean "exact"'),
        (office('ingest:value "reference"'), "needs ingest:refersTo"),
        (office("").replace("local:office", "[ sh:inversePath local:of ]"), "sh:path must be one property"),
        (
            'ingest:people sh:property [ ingest:owns "twin" ; sh:path local:twin ; sh:node ingest:people ] .',
            "leads back",
        ),
        (office('sh:maxCount "one"'), "sh:maxCount must be a whole number"),
        (office("").replace("sh:path", "sh:pth"), r"Did you mean sh:path\?\n.*needs a value for sh:path"),
    ],
)
def test_shapes_that_cannot_be_used_stop_the_check(found, turtle, message):
    with pytest.raises(UsageError, match=f"ontology/local.ttl, .*{message}"):
        found(turtle)


def test_plain_shacl_and_replacing_a_shipped_field_are_allowed(found):
    assert found("""
        ingest:people sh:property [ sh:path local:badge ; sh:pattern "^B" ; sh:severity sh:Warning ] ,
            [ sh:name "overview" ; sh:path local:biography ; sh:maxCount 1 ; sh:description "Ours" ] .
        ingest:date sh:node [ sh:property [ sh:path local:era ; sh:maxCount 1 ] ] .
        local:rooms sh:targetClass local:Room ; sh:or ( local:numbered [ sh:path [ sh:inversePath local:in ] ; sh:minCount 1 ] ) .
        local:numbered sh:name "Number"@en , "Nummer"@de ; sh:path local:number ; sh:class local:A , local:B .
        local:Desk a rdfs:Class , sh:NodeShape ; sh:property [ sh:path local:legs ; sh:minCount 1 ] .
        vivo:Position ingest:subclass local:Chair .""") == []  # fmt: skip


def test_the_shipped_shapes_pass_as_a_sites_own(tmp_path, monkeypatch):
    monkeypatch.setattr(mistakes, "shipped", lambda _: tmp_path)
    assert find_mistakes(shipped("ontology"), DERIVATIONS) == []


def test_the_examples_pass(found):
    pages = [path.read_text(encoding="utf-8") for path in DOCS.glob("*.md")]
    blocks = [text for page in pages for text in re.findall(r"(?ms)^```turtle[^\n]*\n(.*?)^```", page) if "sh:" in text]
    assert len(blocks) >= 4
    for turtle in [*blocks, re.sub(r"(?m)^# (?=ingest:|local:|  )", "", LOCAL_SHAPES)]:
        assert found(turtle) == []


def test_every_term_that_the_manual_has_is_known():
    tables = (DOCS / "shapes.md").read_text(encoding="utf-8").partition("## On a kind")[2]
    assert {*re.findall(r"ingest:\w+", tables), "ingest:subclass"} == set(PLACE_OF)


def test_only_check_fails_and_only_a_site_with_shapes_has_the_row(tmp_path):
    site = Site(tmp_path, staff=STAFF)
    write(tmp_path, "")
    assert "ontology" not in site.run("check")
    write(tmp_path, office("sh:maxCount 1"))
    assert "ok     ontology: no mistakes" in site.run("check")
    write(tmp_path, office("sh:maxcount 1") + 'ingest:people ingest:keeps "ofice" .')
    shown = re.search(r"(?s)```text\n(.*?)```", (DOCS / "shapes.md").read_text(encoding="utf-8"))[1]
    assert shown + "ok     staff: 2 records" in site.run("check", expect=1)
    site.night()
