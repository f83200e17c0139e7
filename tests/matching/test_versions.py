"""The versions of one deposit are one work, with one DOI."""

import json

import pytest
from matching_people import outcomes
from support import Site

TITLE = "Moss cover in drained fens"
WORK = {"title": TITLE, "authors": "Ames, Ro", "year": "2013"}
FIGSHARE = "10.6084/m9.figshare.1001"

VERSIONS = [
    (FIGSHARE, f"{FIGSHARE}.V2"),
    ("10.25375/uct.7143210.v1", "10.25375/uct.7143210.v12"),
    ("10.48550/arXiv.2101.00001", "10.48550/arXiv.2101.00001v3"),
    ("10.1101/2020.01.02.123456", "10.1101/2020.01.02.123456v2"),
    ("10.12688/f1000research.5878.1", "10.12688/f1000research.5878.2"),
    ("10.12688/f1000research.2-191.v1", "10.12688/f1000research.2-191.v2"),
    ("10.21203/rs.3.rs-1234/v1", "10.21203/rs.3.rs-1234/v2"),
    ("10.20944/preprints202001.0123.v1", "10.20944/preprints202001.0123.v2"),
    ("10.26434/chemrxiv-2021-ab1cd", "10.26434/chemrxiv-2021-ab1cd-v2"),
    ("10.31235/osf.io/abcv2", "10.31235/osf.io/abcv2_v1"),
    ("10.17632/csz5dzp7nv.1", "10.17632/csz5dzp7nv.3"),
    ("10.7554/eLife.97769", "10.7554/eLife.97769.1"),
    ("10.1002/14651858.CD000123", "10.1002/14651858.CD000123.pub2"),
    ("10.5061/dryad.1234", "10.5061/dryad.1234.2"),
    ("10.7287/peerj.preprints.16v1", "10.7287/peerj.preprints.16v2"),
    ("10.3886/E100144V1", "10.3886/E100144V5"),
]
NOT_VERSIONS = [
    ("10.1016/j.fen.2019.01.001", "10.1016/j.fen.2019.01.002"),
    ("10.1007/978-3-030-00000-0_1", "10.1007/978-3-030-00000-0_2"),
    ("10.5555/fen.12.1", "10.5555/fen.12.2"),
    ("10.1371/journal.pone.0000001", "10.1371/journal.pone.0000001.s001"),
    ("10.7554/eLife.00013", "10.7554/eLife.00013.003"),
    ("10.7554/eLife.98867.1", "10.7554/eLife.98867.1.sa1"),
    ("10.5061/dryad.12", "10.5061/dryad.13"),
    ("10.5061/dryad.1234/1", "10.5061/dryad.1234/2"),
    ("10.6084/m9.figshare.2001.v1", "10.6084/m9.figshare.2002.v1"),
]


def outcome(db, one, other):
    return outcomes(db, "publications", [{**WORK, **one, "id": "x"}], [{**WORK, **other, "id": "k"}])["x"]


@pytest.mark.parametrize("identifiers_only", [False, True])
def test_a_version_joins_its_work_though_all_else_has_changed(db, identifiers_only):
    known = [{**WORK, "id": f"k{n}", "doi": doi, "pmid": str(100 + n)} for n, (doi, _) in enumerate(VERSIONS)]
    revised = {"title": "Sphagnum after rewetting", "authors": "Pell, O", "year": "2019", "pmid": None}
    incoming = [{**revised, "id": f"x{n}", "doi": doi, "pmid": str(200 + n)} for n, (_, doi) in enumerate(VERSIONS)]
    found = outcomes(db, "publications", incoming, known, identifiers_only=identifiers_only)
    assert found == {f"x{n}": f"k{n}" for n in range(len(VERSIONS))}


def test_a_last_number_is_no_version(db):
    incoming = [{**WORK, "id": doi, "doi": doi} for pair in NOT_VERSIONS for doi in pair]
    assert outcomes(db, "publications", incoming, []) == {row["id"]: row["id"] for row in incoming}


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ({"year": "2019"}, {}, "k"),
        ({"doi": "10.5555/7s0da-05p39"}, {"doi": "10.5555/chc5z-w0r30"}, "k"),
        ({"doi": "10.5555/fen.v2"}, {"doi": "10.5555/fen"}, "k"),
        ({"authors": None, "doi": "10.5281/zenodo.101"}, {}, "k"),
        ({"authors": None}, {}, ["k"]),
        ({"authors": "Pell, Osric"}, {}, "x"),
        ({"title": f"{TITLE}: the data"}, {}, "x"),
        ({"title": "Supplementary data files"}, {"title": "Supplementary data files"}, "x"),
        ({"type": "Dataset"}, {"type": "Slideshow"}, "x"),
        ({"doi": FIGSHARE}, {}, "x"),
        ({"doi": "10.5555/fen.v2", "volume": "2"}, {"doi": "10.5555/fen.v1", "volume": "1"}, "x"),
    ],
)
def test_unrelated_dois_need_one_repository_title_and_byline(db, one, other, expected):
    assert outcome(db, {"doi": "10.5281/zenodo.900", **one}, {"doi": "10.5281/zenodo.100", **other}) == expected


def rows(*dois):
    return "id,title,year,authors,doi\n" + "".join(f'{n},{TITLE},2013,"Ames, Ro",{doi}\n' for n, doi in enumerate(dois))


def dois_in(site):
    assert site.iri(TITLE)
    return site.select("?work bibo:doi ?x")


@pytest.mark.parametrize(
    ("best", "others"),
    [
        (f"{FIGSHARE}.v10", [f"{FIGSHARE}.v1", f"{FIGSHARE}.v9"]),
        ("10.5281/zenodo.999", ["10.5281/zenodo.1000", "10.5281/zenodo.2500"]),
    ],
)
def test_the_best_doi_is_kept_in_any_row_order(tmp_path, best, others):
    site = Site(tmp_path, works=rows(*others, best)).settle()
    assert dois_in(site) == [best]
    assert site.feed(works=rows(best, *others)).is_quiet()


def test_later_versions_join_the_work_and_the_doi_only_improves(tmp_path):
    first, second = f"{FIGSHARE}.v1", f"{FIGSHARE}.v2"
    site = Site(tmp_path, works=rows(first)).settle()
    assert dois_in(site.feed(works=rows(first, second)).settle()) == [second]
    assert site.feed(deposits=rows(first)).is_quiet()
    assert dois_in(site.feed(works=rows(first, second, FIGSHARE)).settle()) == [FIGSHARE]
    assert site.feed(works=rows(first, second, f"{FIGSHARE}.v3")).is_quiet()


def test_the_best_version_may_come_from_a_less_trusted_source(tmp_path):
    site = Site(tmp_path, works=rows(f"{FIGSHARE}.v1"), deposits=rows(FIGSHARE)).settle()
    assert dois_in(site) == [FIGSHARE] and site.is_quiet()


@pytest.mark.parametrize(
    ("typed", "given"), [(f"{FIGSHARE}.v1", f"{FIGSHARE}.v2"), ("10.5281/zenodo.900", "10.5281/zenodo.100")]
)
def test_a_version_entered_in_vivo_is_no_conflict(tmp_path, typed, given):
    seed = f""":w a bibo:AcademicArticle ; rdfs:label "{TITLE}"@en-US ; bibo:doi "{typed}" ; vivo:relatedBy :a .
        :a a vivo:Authorship ; vivo:relates :w , :p ; vivo:rank 1 .
        :p a foaf:Person ; rdfs:label "Ames, Ro"@en-US ."""
    site = Site(tmp_path, seed=seed, works=rows(given))
    site.night()
    assert not [question for question in site.questions if question["kind"] == "publications"]
    assert dois_in(site.apply()) == [typed]


def orcid_work(number, own, version_of):
    ids = [
        {"external-id-type": "doi", "external-id-value": doi, "external-id-relationship": relationship}
        for relationship, doi in (("self", own), ("version-of", version_of))
    ]
    title = {"title": {"value": f"{TITLE}, release {number}"}}
    return {"bulk": [{"work": {"put-code": number, "title": title, "external-ids": {"external-id": ids}}}]}


def datacite_work(number, own, version_of):
    related = [{"relationType": "IsVersionOf", "relatedIdentifier": version_of}]
    titles = [{"title": f"{TITLE}, release {number}"}]
    return {"doi": own, "titles": titles, "creators": [], "relatedIdentifiers": related}


@pytest.mark.parametrize(("format", "work"), [("orcid", orcid_work), ("datacite", datacite_work)])
def test_a_stated_relation_gives_the_doi_of_all_versions(tmp_path, format, work):
    works = [work(n, f"10.5281/zenodo.{n}00", "10.5281/zenodo.99") for n in (1, 2)]
    works.append(work(3, "10.1101/000455", "10.5555/article"))
    site = Site(tmp_path, settings={"": f'[sources.first]\nformat = "{format}"\npath = "first"'})
    (tmp_path / "first").write_text("\n".join(map(json.dumps, works)))
    assert site.settle().select("?work bibo:doi ?x") == ["10.1101/000455", "10.5281/zenodo.99"]
    assert site.is_quiet()
