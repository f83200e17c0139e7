"""RIS, BibTeX, Web of Science and Scopus on small inputs."""

from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ingest.errors import InputError
from ingest.sources.formats import FORMATS, text_input
from ingest.sources.formats.latex import printed
from ingest.sources.formats.works import iso_date, plain
from ingest.sources.record import Record, Rejected

SAMPLES = {
    "ris": "TY  - JOUR\nTI  - Moos in Köln\nAU  - Pell, O\nPY  - 2011/03/09/\nSN  - 1234-5679\nER  - \n",
    "bibtex": '@string{f = "Field"}\n@article{k,\n title={Moos in Köln}, author={Ma and {\\"O}z}, journal=f # {s}}\n',
    "wos": "FN Clarivate\nPT J\nAU Pell, O\nTI Moos in\n   Köln\nC1 [Pell, O] Fen Univ.\nPY 2011\nUT WOS:1\nER\nEF\n",
    "scopus": 'Authors,Title,Funding Text 1,EID\n"Pell O., Ma L.",Moos in Köln,,2-s2.0-1\n',
}


@pytest.fixture
def read(tmp_path):
    def items(format, content):
        (tmp_path / "export").write_bytes(content.encode() if isinstance(content, str) else content)
        return list(FORMATS[format].read(tmp_path / "export"))

    return items


@pytest.mark.parametrize("format", SAMPLES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_however_it_was_saved(read, format, encoding, line_end):
    items = read(format, SAMPLES[format].replace("\n", line_end).encode(encoding))
    assert items == read(format, SAMPLES[format])
    assert items[0].fields["title"] == "Moos in Köln"


@pytest.mark.parametrize("format", SAMPLES)
def test_exports_joined_into_one_file(read, format):
    assert [type(item) for item in read(format, SAMPLES[format].encode("utf-8-sig") * 2)] == [Record, Record]


@pytest.mark.parametrize("format", SAMPLES)
def test_an_empty_file_is_refused(read, format):
    with pytest.raises(InputError):
        read(format, "")


@pytest.mark.parametrize("format", SAMPLES)
def test_a_cut_off_record_is_rejected(read, format):
    (item,) = read(format, SAMPLES[format].partition("Köln")[0])
    assert isinstance(item, Rejected)


@pytest.mark.parametrize("format", ["ris", "wos", "bibtex"])
def test_a_record_past_the_limit_is_refused(read, format, monkeypatch):
    monkeypatch.setattr(text_input, "MAX_RECORD_SIZE", 1000)
    with pytest.raises(InputError, match="limit"):
        read(format, SAMPLES[format].replace("Köln", "x\n" * 1000))


@pytest.mark.parametrize("format", SAMPLES)
@settings(
    derandomize=True, max_examples=150, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(
    st.lists(
        st.tuples(st.integers(0, 120), st.integers(0, 4), st.text('{}"@,;#=\\$%[]\n\t -A1é', max_size=4)), max_size=4
    )
)
def test_damage_gives_items_or_a_message(read, format, edits):
    text = SAMPLES[format]
    for at, cut, new in edits:
        text = text[:at] + new + text[at + cut :]
    with suppress(InputError):
        assert all(item.key for item in read(format, text) if isinstance(item, Record))


def test_ris_with_older_tags_and_a_bare_end(read):
    (item,) = read("ris", "TY  - JOUR\r\nT1  - Moss\r\nY1  - 2011\r\nSN  - 1234-5679\r\nER  -")
    assert (item.fields["title"], item.fields["date"], item.fields["venue"]["issn"]) == ("Moss", "2011", ["1234-5679"])


def test_ris_chapters_that_carry_their_books_doi_stay_apart(read):
    chapter = (
        "TY  - CHAP\nTI  - {}\nT2  - Fens\nA2  - Ma, L\nAU  - Fen Trust,\nSN  - 1234-5679\nDO  - 10.5555/b\nER  - \n"
    )
    moss, peat = read("ris", chapter.format("Moss") + chapter.format("Peat"))
    assert moss.key != peat.key == read("ris", chapter.format("Peat"))[0].key
    assert moss.fields["venue"] == {"title": "Fens", "type": "Book"}
    assert (moss.fields["authors"], moss.fields["editors"]) == ([{"group": "Fen Trust"}], [{"name": "Ma, L"}])


def test_bibtex_bare_year_and_month(read):
    assert read("bibtex", "@article{k, title={Moss}, year=2020, month=sep}")[0].fields["date"] == "2020-09"


@pytest.mark.parametrize("between", ["\n", " "])
@pytest.mark.parametrize("broken", ["title={Peat, year=2020}", "title={Peat} year={2020}", 'title="Peat}'])
def test_bibtex_broken_entry_costs_only_itself(read, broken, between):
    first, second, third = read(
        "bibtex",
        f"@book{{a, title={{Moss}}}}\n@book{{b, {broken}{'}' * ('} ' in broken)}{between}@book{{c, title={{Fen}}}}",
    )
    assert (first.fields["title"], third.fields["title"]) == ("Moss", "Fen")
    assert (type(second), second.place) == (Rejected, "line 2 (b)")


def test_bibtex_strings_comments_and_cross_references(read):
    paper, book = read(
        "bibtex",
        """% @article{old, title={Gone}}
        @comment{nothing} @preamble{"x"}
        @STRING{fen = "Fen"}
        @InProceedings (p, TITLE = fen # " " # {Moss}, title = {Second},
            % note = {left out},
            crossref = {Conf}, pages = {1--9}, doi = {10.5555/a\\_b})
        @proceedings{conf, title = "The {"}Bog{"} Meeting", date = {2020-05}}""",
    )
    assert (paper.fields["title"], paper.fields["date"], paper.fields["doi"]) == ("Fen Moss", "2020-05", "10.5555/a_b")
    assert paper.fields["venue"] == {"title": 'The "Bog" Meeting', "type": "Proceedings"}
    assert book.fields["type"] == "Proceedings"


def test_bibtex_strings_that_multiply_are_refused(read):
    doubling = "".join(f"@string{{s{n + 1} = s{n} # s{n}}}\n" for n in range(30))
    assert "limit" in read("bibtex", "@string{s0 = {x}}\n" + doubling)[0].reason


def test_bibtex_names(read):
    names = r"M{\"u}ller, J. AND {Fen and Bog Trust} and Pell, Jr., Osric and Jan {van der Berg} and others"
    assert read("bibtex", f"@book{{k, author={{{names}}}}}")[0].fields["authors"] == [
        {"name": "Müller, J."},
        {"group": "Fen and Bog Trust"},
        {"family_name": "Pell", "given_name": "Osric", "suffix": "Jr."},
        {"family_name": "van der Berg", "given_name": "Jan"},
        {"name": "others"},
    ]


def test_bibtex_authors_in_double_braces_are_not_one_body(read):
    assert len(read("bibtex", "@book{k, author={{Pell, O. and Ma, L.}}}")[0].fields["authors"]) == 2


def test_bibtex_works_with_one_citation_key_stay_apart(read):
    moss, peat = read("bibtex", "@book{ref1, title={Moss}}\n@book{ref1, title={Peat}}")
    assert moss.key != peat.key


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"{\'E}tude of \emph{Bryum} \& CO$_2$", "Étude of Bryum & CO2"),
        (r"50% of $\alpha$-moss & peat", "50% of α-moss & peat"),
        (r"From $5 to $10 {DNA}", "From $5 to $10 DNA"),
        (r"Fig.~1 of ~5 \url{http://a.example/~b}", "Fig. 1 of ~5 http://a.example/~b"),
        (r"Stra\ss{}e Ji\v{r}\'{\i} 1990--95", "Straße Jiří 1990–95"),
    ],
)
def test_latex(latex, text):
    assert printed(latex) == text


def test_web_of_science_gives_no_detail_to_one_of_two_namesakes(read):
    (item,) = read(
        "wos", "PT J\nAF Tao, Jianhui\n   Tao, Jianmei\nOI Tao, J/0000-0002-1825-0097\nRI Tao, Jianmei/A-1\nER"
    )
    assert item.fields["authors"] == [{"name": "Tao, Jianhui"}, {"name": "Tao, Jianmei", "researcher_id": "A-1"}]


def test_scopus_saved_by_a_spreadsheet(read):
    (item,) = read("scopus", "Authors;Title;Source title;ISSN;EID\nPell O., Jr., Ma L.-R.;Moss;Notes;948373;2-s2.0-1\n")
    assert item.fields["venue"]["issn"] == ["00948373"]
    assert [tuple(each.values()) for each in item.fields["authors"]] == [("Pell", "O.", "Jr."), ("Ma", "L.-R.", None)]


@pytest.mark.parametrize(
    ("texts", "date"),
    [
        (["2011///Spring"], "2011"),
        (["2011/00/00"], "2011"),
        (["2011", "2011/03//"], "2011-03"),
        (["2011", "2010/12/30"], "2011"),
        (["2011", "Dec 30 2010"], "2011"),
        (["2011", "DEC-JAN"], "2011-12"),
        (["2011", "9 March 2011"], "2011-03-09"),
        (["1990-1995"], "1990"),
        (["2011-12"], "2011-12"),
        (["20110309"], "2011-03-09"),
        (["in press"], None),
    ],
)
def test_dates(texts, date):
    assert iso_date(*texts) == date


def test_markup_goes_and_comparisons_stay():
    assert plain(
        "<jats:title>Abstract</jats:title><p>If a <b and c> d, R&D &amp;amp; <i>CO</i><sub>2</sub></p><p>x"
    ) == ("If a <b and c> d, R&D & CO2 x")


def test_ris_that_went_through_a_word_processor(read):
    assert read("ris", SAMPLES["ris"].replace("  - ", "\xa0 – ")) == read("ris", SAMPLES["ris"])


def test_web_of_science_table_under_a_title_and_with_a_shifted_row(read):
    good, shifted = read("wos", "My export\nau\tti\tut\nPell, O\tMoss\tWOS:1\nMa,\tL\tPeat\tWOS:2\n")
    assert (good.key, good.fields["title"], type(shifted)) == ("WOS:1", "Moss", Rejected)
