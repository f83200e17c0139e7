"""JSON input, and Crossref, OpenAlex, DataCite and Dublin Core on small inputs."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ingest import blocks
from ingest.errors import InputError
from ingest.sources.formats import FORMATS, json_input
from ingest.sources.record import Record, Rejected, Skipped

FUZZ = settings(
    derandomize=True, max_examples=60, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
KEYS = {"crossref": {"DOI": "10.5555/a"}, "openalex": {"id": "W1"}, "datacite": {"doi": "10.5555/a", "creators": []}}
NAMES = st.sampled_from(
    [
        "type",
        "title",
        "author",
        "authorships",
        "issued",
        "date-parts",
        "name",
        "family",
        "primary_location",
        "source",
        "titles",
        "types",
        "container",
        "abstract_inverted_index",
        "contributors",
        "affiliation",
        "dates",
        "issn-type",
        "update-to",
        "subtitle",
    ]
)
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=4),
    max_leaves=12,
)


@pytest.fixture
def saved(tmp_path):
    def save(content, encoding="utf-8"):
        (tmp_path / "reply").write_text(content if isinstance(content, str) else json.dumps(content), encoding)
        return tmp_path / "reply"

    return save


@pytest.fixture
def read(saved):
    return lambda format, content: list(FORMATS[format].read(saved(content)))


@FUZZ
@given(st.lists(ANY_JSON, max_size=4), st.integers(4, 9), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_json_is_the_same_wherever_blocks_end(saved, monkeypatch, values, size, encoding):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", size)
    text = json.dumps([*values, 12345.678e20], ensure_ascii=False, indent=1)
    assert list(json_input.documents(saved(text, encoding))) == [*values, "1.2345678e+24"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ('{"a": 1}\n{"a": ', "line 2"),
        ("[1, 2", "cut off"),
        ('{"a": 1}\n"Mo', "line 2.*cut off"),
        ('[{"a": 1},\n\n{"a": x}]', "line 3.*at 'x}]'"),
        ("[" * 100_000, "nested"),
        ('"' + "x" * 999_000, "limit"),
    ],
    ids=range(7),
)
def test_bad_json_is_refused(saved, monkeypatch, text, message):
    monkeypatch.setattr(json_input, "MAX_DOCUMENT_SIZE", 500_000)
    with pytest.raises(InputError, match=message):
        list(json_input.documents(saved(text)))


@pytest.mark.parametrize("number", ["1.10", "1e5", "0.0000001", "-0", "1" * 5000], ids=lambda number: number[:9])
def test_a_number_stays_as_it_was_written(saved, number):
    assert list(json_input.documents(saved(f'[{{"a": {number}}}]'))) == [{"a": number}]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ('[{"a": NaN}, {"a": -Infinity}]', [None, None]),
        ('{"a": "Moss\tand\nfen"}', ["Moss\tand\nfen"]),
        ('\ufeff{"a": "Moss"}\n\ufeff[{"a": "Fen"}]', ["Moss", "Fen"]),
    ],
    ids=["not a number", "bare control characters", "joined files"],
)
def test_what_careless_exports_write_is_read(saved, text, values):
    assert [document["a"] for document in json_input.documents(saved(text))] == values


def test_half_a_surrogate_pair_is_dropped(saved):
    assert json_input.text_at(next(json_input.documents(saved(r'{"a": "Moss \ud83d"}'))), "a") == "Moss"


@pytest.mark.parametrize("format", KEYS)
@FUZZ
@given(st.dictionaries(NAMES, ANY_JSON, max_size=6))
def test_values_of_any_shape_still_give_the_record(read, format, values):
    assert [type(item) for item in read(format, values | KEYS[format])] == [Record]


@pytest.mark.parametrize("format", KEYS)
def test_one_bad_record_is_rejected_alone(read, format):
    assert [type(item) for item in read(format, [{"x": 1}, KEYS[format], 7])] == [Rejected, Record, Rejected]


@pytest.mark.parametrize(
    ("subtitle", "title"),
    [("A survey", "Moss of fens: A survey"), ("FEN MOSS", "Moss of fens"), ("Fens moss", "Moss of fens")],
)
def test_crossref_subtitles_but_not_running_heads(read, subtitle, title):
    (item,) = read("crossref", KEYS["crossref"] | {"title": ["Moss of fens"], "subtitle": [subtitle]})
    assert item.fields["title"] == title


def test_crossref_chapter_and_correction(read):
    chapter = {"type": "book-chapter", "container-title": ["Series", "Fens"], "issued": {"date-parts": [[None]]}}
    notice = {"type": "journal-article", "update-to": [{"DOI": "10.5555/b", "type": "correction"}]}
    one, other = read("crossref", {"items": [KEYS["crossref"] | chapter, KEYS["crossref"] | notice]})
    assert (one.fields["venue"], one.fields["date"]) == ({"title": "Fens", "type": "Book"}, None)
    assert other.fields["type"] == "Erratum"


@pytest.mark.parametrize(
    ("given", "date"), [("2020-01-01", "2020"), ("2020-05-01", "2020-05"), ("2020-01-02", "2020-01-02")]
)
def test_openalex_dates_and_abstract(read, given, date):
    (item,) = read(
        "openalex", {"id": "W1", "publication_date": given, "abstract_inverted_index": {"on": [2], "moss": [10, 0]}}
    )
    assert (item.fields["date"], item.fields["abstract"]) == (date, "moss on moss")


def test_datacite_drafts_stay_out(read):
    assert [type(item) for item in read("datacite", KEYS["datacite"] | {"state": "draft"})] == [Skipped]


def repository_reply(metadata):
    return f"""<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/" xmlns:dc="http://purl.org/dc/elements/1.1/">
        <GetRecord><record><header><identifier>oai:1</identifier></header><metadata>{metadata}</metadata></record>
        </GetRecord></OAI-PMH>"""


def test_dublin_core_of_a_journal(read):
    values = """<dc><dc:title>Moss</dc:title><dc:creator>Pell, Osric, 1950-</dc:creator><dc:date>2020-05-03</dc:date>
        <dc:date>2022</dc:date><dc:source>Field Notes; Vol. 3 No. 2 (2020); 11-19</dc:source>
        <dc:source>1234-5679</dc:source><dc:relation>https://doi.org/10.5555/another</dc:relation></dc>"""
    fields = read("oai-pmh", repository_reply(values))[0].fields
    assert [fields[name] for name in ("date", "volume", "issue", "pages", "doi")] == [
        "2020-05-03",
        "3",
        "2",
        "11-19",
        None,
    ]
    assert (fields["venue"]["issn"], fields["authors"]) == (["1234-5679"], [{"name": "Pell, Osric"}])


def test_other_metadata_than_dublin_core_is_refused(read):
    with pytest.raises(InputError, match="<mods> records"):
        read("oai-pmh", repository_reply("<mods/>"))
