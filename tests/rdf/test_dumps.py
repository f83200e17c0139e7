import gzip

import pyoxigraph
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.errors import InputError
from ingest.pipeline.tables import Tables
from ingest.rdf.dumps import conventional_tags, read_rdf

XSD = "http://www.w3.org/2001/XMLSchema#"
RDF = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="e:"'


@pytest.fixture
def read(db, tmp_path):
    def statements(name, content):
        content = content.encode() if isinstance(content, str) else content
        (tmp_path / name).write_bytes(content)
        read_rdf(db, tmp_path / name, "found")
        return sorted(db.tuples("select g, s, p, o from found"))

    return statements


OBJECTS = ['"Moss"@en-US', '"Moss"@en-us', f'"02"^^<{XSD}int>', f'"1.50"^^<{XSD}decimal>', '"@Home \\"é\\"\\n"', "e:o"]
TERMS = [*OBJECTS[:4], f'"@Home \\"\\u00E9\\"\\n"^^<{XSD}string>', "<e:o>"]
DOCUMENTS = {
    "a.nt": "".join(f"<e:s> <e:p> {term} .\n" for term in TERMS),
    "a.nq": "".join(f"<e:s> <e:p> {term} <e:g> .\n" for term in TERMS),
    "a.ttl": f"@prefix e: <e:> . e:s e:p {', '.join(TERMS)} .",
    "a.n3": f"\ufeff@prefix e: <e:> .\r\ne:s e:p {', '.join(TERMS)} .",
    "a.trig": f"<e:g> {{ <e:s> <e:p> {', '.join(TERMS)} }}",
    "a.OWL": f"""<!DOCTYPE r [<!ENTITY xsd "{XSD}">]><rdf:RDF {RDF} xml:lang='en-US'><rdf:Description rdf:about="e:s">
        <e:p>Moss</e:p><e:p xml:lang="en-us">Moss</e:p><e:p rdf:datatype="&xsd;int">02</e:p>
        <e:p rdf:datatype="&xsd;decimal">1.50</e:p><e:p rdf:datatype="&xsd;string">@Home "é"\n</e:p>
        <e:p rdf:resource="e:o"/></rdf:Description></rdf:RDF>""",
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_every_syntax_gives_the_exact_terms_also_when_gzipped(read, name):
    graph = "e:g" if name in ("a.nq", "a.trig") else ""
    expected = sorted((graph, "e:s", "e:p", term) for term in OBJECTS)
    assert read(name, DOCUMENTS[name]) == expected
    assert read(name + ".gz", gzip.compress(DOCUMENTS[name].encode())) == expected


@pytest.mark.parametrize("name", DOCUMENTS)
def test_an_empty_file_is_an_empty_table(read, name):
    assert read(name, "") == []


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_cut_off_file_is_refused(read, name):
    with pytest.raises(InputError, match=rf"{name}, line \d+: .*cut off"):
        read(name, DOCUMENTS[name][:-5])
    with pytest.raises(InputError, match="cut-off or damaged gzip"):
        read(name + ".gz", gzip.compress(DOCUMENTS[name].encode())[:-6])


@pytest.mark.parametrize(
    ("line", "statement"),
    [
        ('<s> <p> "a <b> ." .', ("", "s", "p", '"a <b> ."')),
        ('<s> <p> "é  <b"^^<t> <g> .', ("g", "s", "p", '"é  <b"^^<t>')),
        ("_:a.1\t<p>\t_:b _:g. # note", ("_:g", "_:a.1", "p", "_:b")),
        ('  <s><p>"x"@en-GB.', ("", "s", "p", '"x"@en-GB')),
        ('<s> <p> "\x00\x01\t\u2028" .', ("", "s", "p", '"\x00\x01\t\u2028"')),
        (r'<s> <p> "\t\'\u0022\u005C\\u0041\u000A" .', ("", "s", "p", '"\t\'\\"\\\\\\\\u0041\\n"')),
        (r'<s\u00E9> <p> "\uD83D\uDE00\U0001F600" .', ("", "sé", "p", '"😀😀"')),
        ('<http://a/b c> <p> <http://a/{"x"}|^> .', ("", "http://a/b c", "p", 'http://a/{"x"}|^')),
        ("<s> <p> <doi:43:3<281::AID>3.0> .", ("", "s", "p", "doi:43:3<281::AID>3.0")),
    ],
)
def test_odd_lines(read, line, statement):
    assert read("a.nq", f"# comment\n\n{line}\n") == [statement]


@pytest.mark.parametrize("ends", ["\n\n\n", "\r\n\r\n\r\n", "\r\r\r", "\n\r\n\n", "\r\n\n\r\n"])
def test_line_ends_and_a_byte_order_mark(read, ends):
    lines = zip("abc", ends.splitlines(keepends=True), strict=True)
    found = read("a.nt", "\ufeff" + "".join(f"<{s}> <p> <o> .{end}" for s, end in lines))
    assert [row[1] for row in found] == ["a", "b", "c"]


@pytest.mark.parametrize(
    "line",
    [
        b"<s> <p> <o>",
        b"<s> <p> .",
        b'<s> <p> "open .',
        b'"s" <p> <o> .',
        b'<s> <p> "\\q" .',
        b'<s> <p> "caf\xe9" .',
        b"<cut<s> <p> <o> .",
        b"<s> <p> <o> . <s> <p> <o> .",
        b"<html><body>Log in</body></html>",
        b"\x00\x00\x00",
    ],
)
def test_a_bad_line_is_named(read, line):
    with pytest.raises(InputError, match=r"a\.nt, line 3: "):
        read("a.nt", b"<s> <p> <o> .\n\n" + line + b"\n<s> <p> <o> .\n")


def test_line_ends_that_cannot_be_read_together_are_blamed(read):
    with pytest.raises(InputError, match="lines end alike"):
        read("a.nt", "<a> <p> <o> .\r\n<b> <p> <o> .\r<c> <p> <o> .\n")


def test_sloppy_iris_in_turtle(read):
    assert read("a.ttl", "<http://a/b c> <e:p> <http://a/%zz|> .") == [("", "http://a/b c", "e:p", "http://a/%zz|")]


def test_unnamed_blank_nodes_get_the_same_labels_at_every_reading(read):
    label = "_:" + "ab12" * 8
    turtle = f"<e:s> <e:p> [ <e:q> (1 2) ], {label} ."
    assert read("a.ttl", turtle) == read("a.ttl", turtle)
    assert ("", "e:s", "e:p", label) in read("a.ttl", turtle)


def test_a_file_name_is_not_a_pattern(read):
    read("dump1.nt", "<other> <p> <o> .")
    assert read("dump[1].nt", "<s> <p> <o> .") == read("it's *.nt", "<s> <p> <o> .") == [("", "s", "p", "o")]


def test_a_file_name_may_hold_a_backslash_and_brackets(read):
    assert read("b\\[c].nt", "<s> <p> <o> .") == [("", "s", "p", "o")]


def test_unknown_and_missing_files(db, tmp_path):
    with pytest.raises(InputError, match="does not tell the RDF syntax"):
        read_rdf(db, tmp_path / "a.txt", "found")
    with pytest.raises(InputError, match="cannot be read"):
        read_rdf(db, tmp_path / "a.nt", "found")


def description(doctype, text):
    return f'{doctype}<rdf:RDF {RDF}><rdf:Description rdf:about="e:s"><e:p>{text}</e:p></rdf:Description></rdf:RDF>'


def test_rdf_xml_expands_entities_only_within_bounds(read):
    entities = '<!ENTITY a0 "ha">' + "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(12))
    assert read("a.rdf", description(f"<!DOCTYPE r [{entities}]>", "&a0;"))[0][3] == '"ha"'
    with pytest.raises(InputError, match="amplification"):
        read("a.rdf", description(f"<!DOCTYPE r [{entities}]>", "&a12;"))


def test_rdf_xml_reads_no_other_file(read, tmp_path):
    (other := tmp_path / "other.txt").write_text("private")
    with pytest.raises(InputError, match="outside the file"):
        read("a.rdf", description(f'<!DOCTYPE r [<!ENTITY x SYSTEM "{other.as_uri()}">]>', "&x;"))


@pytest.mark.parametrize("encoding", ["iso-8859-1", "utf-16"])
def test_rdf_xml_in_its_declared_encoding(read, encoding):
    document = description(f'<?xml version="1.0" encoding="{encoding}"?>', "é &amp; <![CDATA[<b>]]>")
    assert read("a.rdf", document.encode(encoding))[0][3] == '"é & <b>"'


def test_deeply_nested_rdf_xml(read):
    nested = "<rdf:Description><e:p>" * 3000 + "x" + "</e:p></rdf:Description>" * 3000
    assert len(read("a.rdf", f"<rdf:RDF {RDF}>{nested}</rdf:RDF>")) == 3000


def test_other_xml_is_not_taken_for_rdf(read):
    with pytest.raises(InputError, match="not RDF/XML"):
        read("a.xml", "<html><body/></html>")


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.lists(st.text(st.sampled_from('"\\ <>.#@^_:\n\r\t\x00é😀aun')) | st.text(), min_size=10, unique=True))
def test_any_text_that_another_library_writes_comes_back(tmp_path_factory, texts):
    path, node = tmp_path_factory.mktemp("texts") / "a.nq", pyoxigraph.NamedNode("e:n")
    pyoxigraph.serialize([pyoxigraph.Quad(node, node, pyoxigraph.Literal(text), node) for text in texts], path)
    with Tables() as db:
        read_rdf(db, path, "found")
        assert sorted(db.column("select lexical(o) from found where g = 'e:n'")) == sorted(texts)


def test_conventional_tags(db):
    tags = ["en", "en-US", "sr-Latn-RS", "es-419", "de-CH-1996", "en-US-x-ab-abcd", "x-ab"]
    others = ['"a@en-us"', "mailto:a@en-us", '"a"^^<e:a@en-us>']
    db.load("terms", "o varchar", [(f'"é@en-us"@{tag.lower()}',) for tag in tags] + [(term,) for term in others])
    conventional_tags(db, "terms")
    assert sorted(db.column("from terms")) == sorted([f'"é@en-us"@{tag}' for tag in tags] + others)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("name", ["sample/sample-data.n3", "ontology/vivo.owl"])
def test_vivo_files_hold_the_statements_that_rdflib_finds(db, shared, name):
    import rdflib

    path = shared / "data/vivo" / name
    graph = rdflib.Graph().parse(path)
    read_rdf(db, path, "found")
    labels = db.tuples(f"select lexical(o), literal_suffix(o)[2:] from found where p = '{rdflib.RDFS.label}'")
    tagged = {(str(label), label.language) for label in graph.objects(None, rdflib.RDFS.label) if label.language}
    assert tagged <= set(labels)
    assert db.value("select count(distinct (s, p, o)) from found") == len(graph)
