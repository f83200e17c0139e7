"""What the bibliographic services leave out, guess at, or give several times."""

import json

import pytest
from support import STAFF, Site

ORCID = "0000-0002-1825-0097"
TITLE = "Carbon storage by mosses"


def with_first_source(site, format, text):
    (site.folder / "first").write_text(text)
    config = site.folder / "ingest.toml"
    source = f'[sources.first]\nformat = "{format}"\npath = "first"\n'
    before, mark, after = config.read_text().partition("[sources.works]")
    config.write_text(f"{before}\n{source}{mark}{after}")
    site.settle()
    return site


def authors(site):
    """Rank and family name, and a star for one of our people."""
    return site.select("""
        ?a a vivo:Authorship ; vivo:relates ?who . OPTIONAL { ?a vivo:rank ?rank }
        { ?who vcard:hasName/vcard:familyName ?name }
        UNION { ?who obo:ARG_2000028/vcard:hasName/vcard:familyName ?name BIND ("*" AS ?ours) }
        BIND (CONCAT(COALESCE(STR(?rank), "?"), " ", STR(?name), COALESCE(?ours, "")) AS ?x)""")


def test_a_guessed_orcid_is_only_evidence(tmp_path):
    def work(number, name, place="Other College, Peru", **more):
        author = {"raw_author_name": name, "raw_affiliation_strings": [place], "author": {"orcid": ORCID}, **more}
        return json.dumps({"id": f"W{number}", "title": f"{name} on {place}", "authorships": [author]})

    site = Site(tmp_path / "site", staff=f"id,given_name,family_name,orcid\n1,Jianhui,Tao,{ORCID}\n")
    works = [work(1, "Jianmei Tao"), work(2, "J. Tao"), work(3, "Jianhui Tao", "Fen School", raw_orcid=ORCID)]
    with_first_source(site, "openalex", "\n".join(works))
    assert authors(site) == ["1 Tao", "1 Tao", "1 Tao*"]
    (question,) = site.questions
    assert "the source guesses that it is theirs" in site.run("show", question["id"])


def test_a_cut_author_list_gives_way_to_a_longer_one(tmp_path):
    works = f'id,title,authors,author_ids,doi\nW1,{TITLE},"Brandt, Ilse|Quaye, Mirela",|1,10.5555/w1\n'
    article = f"""<PubmedArticle><MedlineCitation><PMID>1</PMID><Article><ArticleTitle>{TITLE}</ArticleTitle>
        <ELocationID EIdType="doi">10.5555/w1</ELocationID>
        <AuthorList CompleteYN="N"><Author><LastName>Brandt</LastName></Author></AuthorList>
        </Article></MedlineCitation></PubmedArticle>"""
    site = with_first_source(Site(tmp_path / "site", staff=STAFF, works=works), "pubmed", article)
    assert authors(site) == ["1 Brandt", "2 Quaye*"]


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("bibtex", f"@article{{a, title={{{TITLE}}}, doi={{10.5555/w1}}, author={{Brandt, I and Eke, T and others}}}}"),
        (
            "openalex",
            json.dumps(
                {
                    "id": "W1",
                    "title": TITLE,
                    "doi": "10.5555/w1",
                    "is_authors_truncated": True,
                    "authorships": [{"raw_author_name": name} for name in ("I Brandt", "T Eke")],
                }
            ),
        ),
    ],
    ids=["bibtex", "openalex"],
)
def test_a_claim_is_added_to_a_cut_author_list(tmp_path, format, text):
    works = f'id,title,authors,author_ids,doi\nW1,{TITLE},"Quaye, Mirela",1,10.5555/w1\n'
    site = with_first_source(Site(tmp_path / "site", staff=STAFF, works=works), format, text)
    assert authors(site) == ["1 Brandt", "2 Eke", "? Quaye*"]


def test_datacite_versions_are_one_work(tmp_path):
    def record(doi, concept=None):
        related = [{"relationType": "IsVersionOf", "relatedIdentifier": concept}] * bool(concept)
        title = TITLE if "fen" in doi else f"Peat depth survey {doi}"
        return json.dumps({"doi": doi, "titles": [{"title": title}], "creators": [], "relatedIdentifiers": related})

    records = [record("10.5555/fen.1"), *(record(f"10.5555/fen.{n}", "10.5555/fen.1") for n in (2, 3))]
    records += [record("10.5555/alone.2", "10.5555/alone.1")]
    site = with_first_source(Site(tmp_path / "site"), "datacite", "\n".join(records))
    assert site.select("?work bibo:doi ?x") == ["10.5555/alone.2", "10.5555/fen.1"]
