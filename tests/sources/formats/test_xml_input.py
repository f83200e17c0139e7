import pytest

from ingest.errors import InputError
from ingest.sources.formats.xml_input import elements, parts_of, text_of


@pytest.fixture
def texts(tmp_path):
    def of_items(document):
        (tmp_path / "a.xml").write_bytes(document.encode() if isinstance(document, str) else document)
        return [text_of(item) for item in elements(tmp_path / "a.xml", ["{*}item"])]

    return of_items


def test_mixed_content_keeps_all_its_text(texts):
    items = "<item>Growth of <i>Bryum</i> in<!-- a --> CO<sub>2</sub></item>tail<item> </item>"
    assert texts(f"<r xmlns='e:'>{items}</r>") == ["Growth of Bryum in CO2", None]


@pytest.mark.parametrize("encoding", ["utf-16", "iso-8859-1", "windows-1252"])
def test_the_declared_encoding_counts(texts, encoding):
    assert texts(f'<?xml version="1.0" encoding="{encoding}"?><r><item>é</item></r>'.encode(encoding)) == ["é"]


def test_elements_that_were_read_are_let_go(tmp_path):
    (tmp_path / "a.xml").write_text("<r>" + "<item><b>1</b><b>2</b></item>" * 100 + "</r>")
    for item in elements(tmp_path / "a.xml", ["item"]):
        assert text_of(parts_of(item)["b"]) == "1"
        assert item.getparent().index(item) <= 1


def test_nothing_outside_the_file_is_read(texts, tmp_path):
    (other := tmp_path / "other.dtd").write_text('<!ENTITY x "private">')
    assert texts(f'<!DOCTYPE r SYSTEM "{other.as_uri()}" [<!ENTITY y "own">]><r><item>&y;</item></r>') == ["own"]
    for doctype in (f'SYSTEM "{other.as_uri()}"', f'[<!ENTITY x SYSTEM "{other.as_uri()}">]'):
        with pytest.raises(InputError, match="Entity 'x'"):
            texts(f"<!DOCTYPE r {doctype}><r><item>&x;</item></r>")


ENTITIES = '<!ENTITY a0 "ha">' + "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(12))
REFUSED = {
    "empty": "",
    "cut off": "<r><item>a</item><item>",
    "deep": "<r>" * 300 + "</r>" * 300,
    "entity bomb": f"<!DOCTYPE r [{ENTITIES}]><r><item>&a12;</item></r>",
    "huge record": "<r><item>" + f"<b>{'x' * 1000}</b>" * 17_000 + "</item></r>",
}


@pytest.mark.parametrize("fault", REFUSED)
def test_refusals(texts, fault):
    with pytest.raises(InputError, match=r"a\.xml"):
        texts(REFUSED[fault])
