"""The real files of the bibliographic formats."""

import csv
import json
import re
from collections import Counter

import pytest
from source_items import counted

from ingest.errors import InputError
from ingest.model.shapes.compile import load_shapes
from ingest.model.shapes.inputs import inputs_of
from ingest.sources.formats import FORMATS
from ingest.sources.record import Record, Rejected

NAMES = ("crossref", "openalex", "datacite", "oai-pmh", "wos", "scopus", "bibtex", "ris")
REFUSED = {
    "crossref/error-bad-cursor.json": "Cursor specified but it is invalid",
    "crossref/error-not-found.txt": "Resource not found",
    "openalex/error-bad-filter.json": "DOESNTEXIST",
    "openalex/error-bad-key.json": "API key",
    "oai-pmh/zenodo-bad-token.xml": "badResumptionToken",
    "ris/not-ris-medline-tags.ris": "MEDLINE",
}
ONE_OF_EACH = (
    "crossref/work-1.json",
    "openalex/works-complete-list-4.json",
    "datacite/dois-2020-page.json",
    "oai-pmh/mit-set.xml",
    "wos/plaintext-bibliometrix.txt",
    "scopus/export-full-names.csv",
    "bibtex/uf-wos-week-2015.bib",
    "ris/scopus.ris",
    "pubmed/efetch-biopython-1.xml",
    "ror/api-list.json",
    "nih-reporter/v2-invented.json",
    "pure/publications.json",
)


@pytest.fixture
def samples(shared):
    return shared / "data/sources"


@pytest.fixture
def works(samples):
    def read(name):
        items = FORMATS[name.partition("/")[0]].read(samples / name)
        return {item.key: item.fields for item in items if isinstance(item, Record)}

    return read


def names_in(fields):
    for name, value in fields.items():
        yield name
        for item in value if isinstance(value, list) else [value]:
            yield from (f"{name}.{detail}" for detail in (item if isinstance(item, dict) else ()))


@pytest.mark.parametrize("format", NAMES)
def test_every_record_is_counted_and_has_only_the_kinds_fields(samples, format):
    shapes = load_shapes()
    inputs = set(inputs_of(shapes, shapes.kinds["publications"]))
    manifest = csv.DictReader((samples / "manifest.csv").read_text().splitlines())
    counts = {row["path"]: int(row["records"]) for row in manifest if row["format"] == format}
    assert counts
    for name in counts.keys() - REFUSED:
        items = list(FORMATS[format].read(samples / name))
        assert len(counted(items)) == counts[name], name
        assert not any(isinstance(item, Rejected) for item in items), name
        assert {each for item in items if isinstance(item, Record) for each in names_in(item.fields)} <= inputs


@pytest.mark.parametrize(("name", "cause"), REFUSED.items())
def test_errors_are_refused_by_name(works, name, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        works(name)


@pytest.mark.parametrize("format", NAMES)
def test_other_formats_are_refused(samples, format):
    for name in ONE_OF_EACH:
        if not name.startswith(format):
            with pytest.raises(InputError, match=name):
                list(FORMATS[format].read(samples / name))


def test_six_ris_files_hold_thirty_works(works):
    files = [
        works(f"ris/{name}.ris") for name in ("scopus", "webofscience", "endnote", "zotero", "mendeley", "refworks")
    ]
    assert Counter(Counter(key for file in files for key in file).values()) == {1: 20, 4: 10}
    for key, work in files[2].items():
        for other in files[3:]:
            for field in ("doi", "title", "type", "date", "volume"):
                assert other[key][field] == work[field]
    assert sum(work["type"] == "Erratum" for work in files[2].values()) == 2


def test_ris_values(works):
    work = works("ris/scopus.ris")["10.1002/ar.25209"]
    assert (work["pmid"], work["pages"], work["venue"]["issn"]) == ("36971057", "1084-1092", ["19328486"])
    work = works("ris/webofscience.ris")["10.1371/journal.pone.0012292"]
    assert (work["date"], work["pages"], len(work["authors"])) == ("2010-09-22", "e12292", 7)
    assert works("ris/zotero.ris")["10.1002/ar.25520"]["issue"] is None


def test_crossref_values(samples, works):
    name = "crossref/member-98-cursor-page2.json"
    read = works(name)
    articles = [raw for raw in json.loads((samples / name).read_bytes())["message"]["items"] if "volume" in raw]
    assert len(articles) > 50
    for raw in articles:
        work = read[raw["DOI"].lower()]
        assert (work["volume"], work["issue"]) == (raw["volume"], raw.get("issue"))
        assert {*work["venue"]["issn"], *work["venue"]["eissn"]} == set(raw["ISSN"])
        assert work["date"][:4] == str(raw.get("published-print", raw["issued"])["date-parts"][0][0])
        assert [each.get("orcid") for each in work["authors"]] == [each.get("ORCID") for each in raw.get("author", [])]
        assert not re.search(r"</|<jats", f"{work['title']} {work['abstract']}")


def test_openalex_values(works):
    work = works("openalex/works-complete-list-2.json")["W2136087731"]
    assert work["title"] == "Practices of assemblage and community forest management"
    assert (work["date"], work["volume"], work["issue"], work["pages"]) == ("2007-03-30", "36", "2", "263-293")
    assert (work["venue"]["title"], work["authors"][0]["name"]) == ("Economy and Society", "Tania Murray Li")
    assert works("openalex/single-works.jsonl")["W3174427814"]["type"] == "ConferencePaper"


def test_datacite_values(works):
    work = works("datacite/dois-sample.json")["10.5281/zenodo.10916569"]
    assert (work["title"], work["date"], work["publisher"]) == ("Salix purpurea L.", "2021-12-31", {"name": "Zenodo"})
    (author, *_) = works("datacite/dois-orcid-affiliation.json")["10.0133/32238"]["authors"]
    assert (author["family_name"], author["affiliation"]) == ("FamilyName", "Affiliation (only for people)")


def test_dublin_core_values(works):
    read = works("oai-pmh/mit-set.xml")
    work = read["oai:dspace.mit.edu:1721.1/140717"]
    assert (work["title"], work["date"], work["authors"]) == ("Doubles", "1984-10", [{"name": "Brody, Martin"}])
    assert read["oai:dspace.mit.edu:1721.1/140745"]["date"] is None
    work = works("oai-pmh/zenodo-page.xml")["oai:zenodo.org:19355137"]
    assert (work["doi"], work["abstract"][:20]) == ("10.5281/zenodo.19355137", "O trabalho culinário")


def test_web_of_science_forms_agree(works):
    tagged = works("wos/plaintext.txt")
    assert tagged == works("wos/tab-utf8.txt") == works("wos/tab-utf16.txt")
    work = tagged["WOS:000220015600001"]
    assert work["title"].endswith("The effects of spillovers in the Boston biotechnology community")
    assert (work["date"], work["pages"], work["doi"]) == ("2004-01", "5-21", "10.1287/orsc.1030.0054")


def test_web_of_science_details_go_to_their_authors(works):
    authors = {
        each["name"]: each for work in works("wos/plaintext-bibliometrix.txt").values() for each in work["authors"]
    }
    assert authors["Cuccurullo, Corrado"] == {
        "name": "Cuccurullo, Corrado",
        "affiliation": "Univ Campania Luigi Vanvitelli, Dept Econ & Management, Capua, CE, Italy",
        "orcid": "0000-0002-7401-8575",
        "email": "corrado.cuccurullo@unicampania.it",
    }
    assert authors["Aria, Massimo"]["orcid"] == "0000-0002-8517-9411"


def test_scopus_rows_with_a_cell_too_many(works):
    read = works("scopus/export-litstudy.csv")
    assert len(read) == 58
    work = read["2-s2.0-85123480963"]
    assert {each["family_name"] for each in work["authors"] if each.get("corresponding")} == {"Gutowska", "Kogut"}
    assert work["authors"][0]["email"] == "kaja.gutowska@cs.put.poznan.pl"
    assert (work["pmid"], work["venue"]["issn"], work["venue"]["abbreviation"]) == (
        "35064163",
        ["20452322"],
        "Sci. Rep.",
    )


def test_scopus_authors_in_each_layout(works):
    author = works("scopus/export-full-names.csv")["2-s2.0-85189760133"]["authors"][0]
    assert (author["name"], author["scopus_id"], author["email"]) == (
        "Wilson, Lauren N.",
        "58975547800",
        "lnkeller@alaska.edu",
    )
    author = works("scopus/export-litstudy.csv")["2-s2.0-27344436659"]["authors"][0]
    assert (author["family_name"], author["given_name"], author["scopus_id"]) == ("Phillips", "J.C.", "57202138757")
    author = works("scopus/export-oldest-layout.csv")["2-s2.0-84937605616"]["authors"][5]
    assert (author["family_name"], author["affiliation"]) == ("Tu", "Tibet Plateau Institute of Biology, Lhasa, China")


def test_bibtex_values(works):
    work = works("bibtex/uf-wos-week-2015.bib")["WOS:000356127400008"]
    assert (work["date"], work["pages"], work["doi"]) == ("2015-09-15", "55-62", "10.1016/j.jhazmat.2015.03.061")
    assert "(0.46-29% and 7.0-26%)" in work["abstract"]
    assert work["authors"][2]["affiliation"] == "British Geol Survey, Keyworth NG12 5GG, Notts, England"
    assert [each["name"] for each in work["authors"] if each.get("corresponding")] == ["Li, Hong-Bo"]
