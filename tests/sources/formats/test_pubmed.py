import csv

import pytest

from ingest.errors import InputError
from ingest.sources.formats import pubmed
from ingest.sources.record import Deleted, Record, Rejected


def article(inside="", date="<Year>2019</Year>", pmid="<PMID>1</PMID>"):
    journal = f"<Journal><JournalIssue><PubDate>{date}</PubDate></JournalIssue></Journal>"
    return (
        f"<PubmedArticle><MedlineCitation>{pmid}<Article>{journal}{inside}</Article></MedlineCitation></PubmedArticle>"
    )


@pytest.fixture
def read(tmp_path):
    def items(*content):
        (tmp_path / "a.xml").write_text(f"<PubmedArticleSet>{''.join(content)}</PubmedArticleSet>", encoding="utf-8")
        return list(pubmed.read(tmp_path / "a.xml"))

    return items


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("Growth of <i>Bryum</i> in CO<sub>2</sub>.", "Growth of Bryum in CO2"),
        ("[Uptake of [3H]thymidine].", "Uptake of [3H]thymidine"),
        ("[3H]thymidine uptake [letter].", "[3H]thymidine uptake [letter]"),
        ("[Peat (author's transl)]", "Peat"),
        ("Reply to Pell et al.", "Reply to Pell et al."),
        ("Fens of the U.S.", "Fens of the U.S."),
        ("Vitamin D.", "Vitamin D"),
        ("", "Tourbe"),
        ("[Not Available].", "Tourbe"),
    ],
)
def test_titles(read, written, title):
    [record] = read(article(f"<ArticleTitle>{written}</ArticleTitle><VernacularTitle>Tourbe.</VernacularTitle>"))
    assert record.fields["title"] == title


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("<Year>2019</Year><Month>May</Month><Day>3</Day>", "2019-05-03"),
        ("<Year>2019</Year><Month>11</Month>", "2019-11"),
        ("<Year>2019</Year><Season>Spring</Season>", "2019"),
        ("<MedlineDate>1998 Dec-1999 Jan</MedlineDate>", "1998-12"),
        ("<MedlineDate>2000 Dec 23-30</MedlineDate>", "2000-12-23"),
        ("<MedlineDate>1999-2000</MedlineDate>", "1999"),
        ("<MedlineDate>2001 2nd Quarter</MedlineDate>", "2001"),
        ("<MedlineDate>Winter 2017</MedlineDate>", "2017"),
        ("", None),
    ],
)
def test_dates_keep_their_precision(read, written, date):
    assert read(article(date=written))[0].fields["date"] == date


@pytest.mark.parametrize(
    ("types", "vivo_type"),
    [
        (["Letter"], "AcademicArticle"),
        (["Journal Article", "Review"], "Review"),
        (["Comment", "Editorial"], "EditorialArticle"),
        (["Published Erratum"], "Erratum"),
        (["Journal Article", "Preprint"], "WorkingPaper"),
    ],
)
def test_types(read, types, vivo_type):
    listed = "".join(f"<PublicationType>{name}</PublicationType>" for name in types)
    assert read(article(f"<PublicationTypeList>{listed}</PublicationTypeList>"))[0].fields["type"] == vivo_type


def test_a_group_keeps_its_place_among_the_authors(read):
    authors = """<AuthorList>
        <Author><LastName>Pell</LastName><ForeName>Osric</ForeName><Initials>O</Initials><Suffix>Jr</Suffix>
          <Identifier Source="ORCID">0000-0002-1825-0097</Identifier>
          <AffiliationInfo><Affiliation>Fen Lab</Affiliation><Identifier Source="ROR">x</Identifier></AffiliationInfo>
          <AffiliationInfo><Affiliation>Bog <i>Unit</i></Affiliation></AffiliationInfo></Author>
        <Author><CollectiveName>Fenland Sleep Group</CollectiveName></Author>
        <Author ValidYN="N"><LastName>Quay</LastName></Author>
        <Author><LastName>Quaye</LastName><Initials>MR</Initials></Author></AuthorList>"""
    pell = {"family_name": "Pell", "given_name": "Osric", "suffix": "Jr", "orcid": "0000-0002-1825-0097"}
    assert read(article(authors))[0].fields["authors"] == [
        {**pell, "affiliation": "Fen Lab; Bog Unit"},
        {"group": "Fenland Sleep Group"},
        {"family_name": "Quaye", "given_name": "M R", "suffix": None, "orcid": None, "affiliation": None},
    ]


def test_later_versions_and_deletions_come_last(read):
    versions = [article(date=f"<Year>200{n}</Year>", pmid=f'<PMID Version="{n}">7</PMID>') for n in (3, 2, 1)]
    *records, deleted = read(*versions, '<DeleteCitation><PMID>8</PMID><PMID Version="2">9</PMID></DeleteCitation>')
    assert [record.fields["date"] for record in records] == ["2001", "2002", "2003"]
    assert deleted == Deleted("publications", "8", "DeleteCitation", extra=True)


def test_a_record_without_a_pmid_is_rejected(read):
    assert read(article(), article(pmid=""))[1] == Rejected("article 2", "the record has no PMID")


def test_a_whole_book(read):
    book = """<Book><Publisher><PublisherName>Fen Press</PublisherName></Publisher><BookTitle>Moss</BookTitle>
        <AuthorList Type="authors"><Author><CollectiveName>Peat Board</CollectiveName></Author></AuthorList></Book>"""
    fields = read(f"<PubmedBookArticle><BookDocument><PMID>1</PMID>{book}</BookDocument></PubmedBookArticle>")[0].fields
    assert [fields[name] for name in ("type", "title", "venue")] == ["Book", "Moss", None]
    assert (fields["authors"], fields["publisher"]) == ([{"group": "Peat Board"}], {"name": "Fen Press"})


def test_an_error_among_the_records_fails_the_read(read):
    with pytest.raises(InputError, match="error reply from PubMed: Timeout"):
        read(article(), "<ERROR>Timeout</ERROR>")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("pubmed/epost-error.xml", "error reply.*Invalid db name"),
        ("pubmed/esearch-history.xml", "search reply"),
        ("pubmed/esearch-no-hits.xml", "search reply"),
        ("oai-pmh/mit-set.xml", "not PubMed XML.*OAI-PMH"),
    ],
)
def test_other_replies_are_refused_by_name(shared, name, message):
    with pytest.raises(InputError, match=message):
        list(pubmed.read(shared / "data/sources" / name))


def test_real_files_have_the_counts_of_their_manifest(shared):
    with (shared / "data/sources/manifest.csv").open(encoding="utf-8") as manifest:
        files = [file for file in csv.DictReader(manifest) if "PubmedArticle" in file["counted_as"]]
    assert files
    for file in files:
        items = [item for item in pubmed.read(shared / "data/sources" / file["path"]) if not item.extra]
        assert len(items) == int(file["records"]), file["path"]
        assert all(isinstance(item, Record) and item.fields["date"] for item in items), file["path"]


def test_a_real_chapter(shared):
    [record] = pubmed.read(shared / "data/sources/pubmed/efetch-book-20301577.xml")
    fields = record.fields
    assert (record.key, fields["type"], fields["title"]) == ("20301577", "Chapter", "CACNA1C-Related Disorders")
    assert (fields["venue"], fields["date"]) == ({"title": "GeneReviews®", "type": "Book"}, "2006-02-15")
    assert [author["family_name"] for author in fields["authors"]] == ["Napolitano", "Priori"]
    assert len(fields["editors"]) == 6


@pytest.mark.parametrize("name", ["update-2021-univ-florida.xml.gz", "efetch-32051057.xml", "efetch-biopython-2.xml"])
def test_real_articles_agree_with_plain_paths_into_their_xml(shared, name):
    from lxml import etree

    from ingest.blocks import blocks

    path = shared / "data/sources/pubmed" / name
    records = {record.key: record.fields for record in pubmed.read(path)}
    for raw in etree.fromstring(b"".join(blocks(path))).iter("PubmedArticle"):
        fields = records[raw.findtext("MedlineCitation/PMID")]
        assert fields["doi"] == raw.findtext("PubmedData/ArticleIdList/ArticleId[@IdType='doi']")
        assert fields["pmcid"] == raw.findtext("PubmedData/ArticleIdList/ArticleId[@IdType='pmc']")
        assert fields["volume"] == raw.findtext(".//JournalIssue/Volume")
        assert fields["issue"] == raw.findtext(".//JournalIssue/Issue")
        assert fields["pages"] == (raw.findtext(".//MedlinePgn") or None)
        assert fields["venue"]["title"] == raw.findtext(".//Journal/Title")
        assert fields["venue"]["eissn"] == raw.findtext(".//ISSN[@IssnType='Electronic']")
        assert raw.xpath("normalize-space(.//ArticleTitle)").split()[:3] == fields["title"].split()[:3]
        assert raw.xpath("string(.//AbstractText[last()])").strip() in (fields["abstract"] or "")
        assert [concept["name"] for concept in fields["concepts"]] == raw.xpath(".//DescriptorName/text()")
        assert set(fields["keywords"]) == {"".join(word.itertext()).strip() for word in raw.iter("Keyword")}
        assert [each["family_name"] for each in fields["authors"] if "group" not in each] == raw.xpath(
            ".//Author/LastName/text()"
        )
