"""What we write shows on VIVO's pages as the source meant it, and never as markup."""

import csv
import io
import json
import os
import random
import shutil
from html.parser import HTMLParser
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import Site, command

from ingest.model.shapes.compile import load_shapes
from ingest.model.values.markup import EDITOR_TAGS, decode, encode, formatted, shows_wrongly

SCRAPS = [
    *("<", ">", "&", '"', "'", "=", ";", "/", "\\", "#", " ", " ", "é", "李", "a", "Tc", "5", "R&D", "&amp;", "&lt;", "&copy"),
    *("&#60;", "&notit;", "<!--", "-->", "<?", "</", "<b>", "</b>", "<p>", "</p>", "<li>", "<br/>", "<h2>", "</a>", "<script>"),
    *("</script>", "<svg onload=alert(1)>", "<img src=x onerror=alert(1)>", '<a href="javascript:alert(1)">', ' only="y"'),
    '<a href="https://example.org/?a=1&amp;copy=2" onclick="x()">',
]  # fmt: skip
TEXTS = st.lists(st.sampled_from(SCRAPS), max_size=8).map(lambda scraps: " ".join("".join(scraps).split()))


class Page(HTMLParser):
    """A literal, as it stands in a page."""

    def __init__(self, literal):
        super().__init__()
        self.text, self.elements, self.attributes = "", [], []
        self.feed(f"{literal}<hr>")
        assert self.elements.pop() == "hr"

    def handle_data(self, data):
        self.text += data

    def handle_starttag(self, tag, attributes):
        self.elements.append(tag)
        self.attributes += attributes


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.sampled_from(["text", "prose", "name", "code"]), TEXTS)
def test_any_text_shows_as_it_is_and_is_read_back(value_type, text):
    literal = encode(value_type, text)
    page = Page(literal)
    assert (page.text, page.elements, decode(value_type, literal)) == (text, [], text)
    assert literal != text or not shows_wrongly(value_type, text)  # or it would be repaired every night
    assert ' only="' not in literal and (value_type in ("text", "prose") or '"' not in literal)


@settings(max_examples=800, derandomize=True, deadline=None)
@given(TEXTS)
def test_any_overview_holds_only_the_editors_tags_and_is_read_back(text):
    value = formatted(text)
    page = Page(literal := encode("formatted", value))
    assert set(page.elements) <= EDITOR_TAGS and decode("formatted", literal) == value
    assert set(page.attributes) <= {("href", "https://example.org/?a=1&copy=2")}


@pytest.mark.parametrize(
    ("value_type", "text", "literal"),
    [
        ("text", 'R&D at p < 5, T<5 and "x" > y', 'R&D at p < 5, T<5 and "x" > y'),
        ("text", "T<Tc &copy", "T&lt;Tc &amp;copy"),
        ("prose", "R&D at p < 5", "R&amp;D at p &lt; 5"),
        ("name", 'Jo "Bo"', "Jo &quot;Bo&quot;"),
        ("formatted", "T<Tc, and at T>Tc <b>fast", "T&lt;Tc, and at T&gt;Tc <b>fast</b>"),
        ("formatted", "a<b or c>d, <jo@example.edu>", "a&lt;b or c&gt;d, &lt;jo@example.edu&gt;"),
        ("formatted", "<h2>Me</h2><div>Fens<script>x()</script></div>", "<p>Me</p> <p>Fens</p>"),
        ("formatted", "I teach the <script> tag", "I teach the &lt;script&gt; tag"),
        ("formatted", '<a href="ftp://example.org" style="x">it</a>', "<a>it</a>"),
    ],
)
def test_only_what_would_be_misread_is_escaped(value_type, text, literal):
    assert encode(value_type, text) == literal


LOCAL_SHAPES = """
@prefix ingest: <urn:vivo-ingest:> . @prefix sh: <http://www.w3.org/ns/shacl#> . @prefix local: <urn:local:> .
ingest:people sh:property [ sh:name "server_state" ; sh:path local:state ; sh:maxCount 1 ] .
ingest:gear a sh:NodeShape ; ingest:kind "gear" ; ingest:noun "instrument" ; sh:targetClass local:Gear ;
    ingest:base local:Gear ; sh:property ingest:name ,
        [ sh:name "manual" ; sh:path local:manual ; sh:datatype <http://www.w3.org/2001/XMLSchema#anyURI> ] .
"""
# How a field's type lets any text in.
CARRIERS = dict.fromkeys(["text", "prose", "name", "surname", "code", "exact"], lambda text: text) | {
    "phone": lambda text: f"1 {text}",
    "doi": lambda text: "10.5555/" + text.lower().replace(" ", ""),
    "email": lambda text: "".join(letter for letter in text if letter not in " <>,;:") + "@example.edu",
}


def table(row):
    writer = csv.writer(out := io.StringIO(), quoting=csv.QUOTE_ALL)
    writer.writerows([row, row.values()])
    return out.getvalue()


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_NIGHTS", 1))))
def test_any_text_in_any_field_of_any_kind_stays_text_and_the_second_night_is_empty(tmp_path, seed):
    chance, folder = random.Random(seed), tmp_path
    (folder / "ontology").mkdir()
    (folder / "ontology" / "local.ttl").write_text(LOCAL_SHAPES)
    shapes, meant, feeds = load_shapes(folder / "ontology"), set(), {}

    def any_text(value_type):
        scraps = " ".join("".join(chance.choices(SCRAPS, k=6)).split())
        meant.add(text := CARRIERS[value_type](f"w{len(meant)}<i{scraps}z"))
        return text

    for kind in shapes.whole_kinds:
        row = {"id": "1"}
        for name, field in kind.fields.items():
            if field.value_type in CARRIERS and not field.derive:
                row[name] = any_text(field.value_type)
            elif field.value_type == "formatted":
                row[name] = "".join(chance.choices(SCRAPS, k=12))
            elif field.refers_to and field.required:
                row[f"{name}.id"] = "1"
        for name, listing in kind.listings.items():
            if "family_name" in shapes.kinds[listing.kind].fields:
                row |= {f"{name}.{part}": any_text("name") for part in ("family_name", "given_name")}
        feeds[kind.name] = table(row)
    site = Site(folder, **feeds).settle()

    shown = set()
    for quad in site.store():
        if literal := getattr(quad.object, "datatype", None) and quad.object.value:
            page = Page(literal)
            assert set(page.elements) <= (EDITOR_TAGS if quad.predicate.value.endswith("#overview") else set())
            shown.add(page.text)
    assert meant - shown == set()
    assert site.is_quiet() and not site.sheet("feedback")
    site.run("export", folder / "tables", "--format", "csv", "--production")
    exported = [list(csv.reader(path.open(encoding="utf-8-sig"))) for path in (folder / "tables").iterdir()]
    assert meant - {item for rows in exported for cell in rows[-1] for item in cell.split("|")} == set()


def test_overviews_overrides_links_and_harvested_titles(new_site):
    site = new_site(
        staff='id,name,overview,urls\n1,Ada Oduya,"Peat & fens.\n\nAlso CO<sub>2</sub>.",ftp://example.org|www.example.org\n'
    )
    work = {"DOI": "10.5555/a", "type": "journal-article", "title": ["Moss <svg onload=alert(1)> at T&lt;Tc"]}
    (site.folder / "works.json").write_text(json.dumps(work))
    site.settings["staff"] = '[sources.crossref]\nformat = "crossref"\npath = "works.json"'
    assert "Oduya, Ada | overview: Peat & fens. Also CO2." in site.feed().night()
    assert [row["value"] for row in site.sheet("problems")] == ["ftp://example.org"]
    site.run("override", "staff", "1", "title", "<b>Dean</b>")
    site.settle()
    assert site.select("?p vivo:overview ?x") == ["<p>Peat &amp; fens.</p> <p>Also CO<sub>2</sub>.</p>"]
    assert site.select("?n vcard:url|vcard:title ?x") == ["&lt;b>Dean&lt;/b>", "https://www.example.org"]
    assert site.select("?w bibo:doi ?d ; rdfs:label ?x") == ["Moss &lt;svg onload&#61;alert(1)> at T&lt;Tc"]


def test_angle_brackets_that_are_no_markup_stay_in_a_bibliography(tmp_path):
    title = r"The \textless{}script\textgreater{}, <table> and <u> of {\textless}i{\textgreater}Moss</i> <a>1</A>"
    (tmp_path / "a.bib").write_text(f"@book{{a, title = {{{title}}}}}")
    assert (
        '"The &lt;script>, &lt;table> and &lt;u> of Moss 1"'
        in command("convert", tmp_path / "a.bib", "--format", "bibtex").out
    )


def test_text_that_vivo_has_in_another_spelling_is_adopted(new_site):
    seed = """
    :n1 a foaf:Organization ; rdfs:label "Research &amp; Development"@en-US ; vivo:overview "<p>Peat &lt; fens</p>"@en-US .
    :n2 a bibo:Book ; rdfs:label "Growth of <i>Bryum</i> at T<Tc"@en-US ; bibo:doi "10.5555/a" .
    :n3 a bibo:Book ; rdfs:label "Spores of <i>Sphagnum</i>"@en-US ; bibo:doi "10.5555/b" ."""
    works = "id,title,doi\n1,Growth of Bryum at T<Tc,10.5555/a\n2,Spores of <i>Sphagnum</i>,10.5555/b\n"
    site = new_site(seed=seed, units="id,name,overview\n1,Research & Development,Peat < fens\n", works=works)
    assert site.is_quiet()
    assert [(row["key"], row["problem"]) for row in site.sheet("problems")] == [
        ("2", "the value holds HTML, which is shown as typed")
    ]
    site.settings["works"] = 'normalize = { title = "html" }'
    assert site.feed().night() == {"Spores of Sphagnum | title: Spores of <i>Sphagnum</i> → Spores of Sphagnum"}


def test_what_the_first_release_wrote_unsafely_is_proposed_for_repair(tmp_path):
    """The archive is a workspace of 0.1.0 whose run is in its dump. It also has an approved work with a live tag."""
    site = Site(tmp_path)
    shutil.unpack_archive(Path(__file__).with_name("unencoded.zip"), tmp_path)
    assert "take its text for markup" in site.run("apply", expect=3)

    said = site.night()
    assert {line for line in said if not line.startswith("Late")} == {
        "Botany | e-mail: bot@example.edu → bot@example.edu [repaired]",
        "Fen survey | family name of investigator Roe, Jan: Roe → Roe [repaired]",
        "Moss <svg onload=x()> | title: Moss <svg onload=x()> → Moss <svg onload=x()> [repaired]",
        "Moss <svg onload=x()> | abstract: At T<Tc, and at T>Tc → At T<Tc, and at T>Tc [repaired]",
        "Moss <svg onload=x()> | PMCID: pmc123 → PMC123 [repaired]",
        "Oduya, Ada | overview: Peat <img src=x onerror=x()> → Peat [repaired]",
        "Oduya, Ada | remove web page: ftp://example.org",
        "Oduya, Ada: Position, Botany | title: Position",
    }
    assert not site.questions and not site.sheet("feedback")
    assert site.night() == said
    site.apply()
    dump = tmp_path / "production.nt"
    before, add, retract = (
        set(path.read_text().splitlines(True))
        for path in (dump, tmp_path / "approved/2/add.nt", tmp_path / "approved/2/retract.nt")
    )
    dump.write_text(text := "".join(sorted(before - retract | add)))
    assert [sign for sign in ("<svg", "<img", "<Tc", '"pmc123', "ftp:", '"Roe"@') if sign in text] == []
    assert "p < 5" in text and "bot@example.edu" in text and text.count("ns#Work>") == 1
    assert site.is_quiet() and not site.sheet("feedback") and site.json("history")[0]["lost"] == 0
