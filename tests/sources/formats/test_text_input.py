"""Bytes to text, and text to lines."""

from pathlib import Path

import pytest
from support import Site

from ingest.errors import InputError
from ingest.sources.formats import text_input
from ingest.sources.formats.text_input import decoded, lines

PATH = Path("staff.csv")
STAFF = "id,given_name,family_name\n1,Noé,Müller\n2,José,Muñoz\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "name", ["Pell", "Noé", "Ø", "O’Brien", "€5", "Žižek", "Þór", "“Moss” – fen", "+AGE-", "é\x01\x02"]
)
def test_a_small_file_is_read_rightly(encoding, name):
    for text in (f"id,name\n1,{name}", f"id,name\n1,{name}\n"):
        assert decoded(PATH, text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_come_late(encoding):
    assert decoded(PATH, ("1,Pell\n" * 1_000_000 + "2,Noé\n").encode(encoding)).endswith("2,Noé\n")


@pytest.mark.parametrize(
    "content",
    [STAFF.encode() + b"3,No\xc3", STAFF.encode() + b"3,No\x81,Ma\n", STAFF.encode("utf-16")[:-1]],
    ids=["cut in a letter", "a byte of neither encoding", "half of a UTF-16 unit"],
)
def test_damage_is_refused(content):
    with pytest.raises(InputError, match=r"staff\.csv is damaged or cut off"):
        decoded(PATH, content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_stray_byte_in_utf8_garbles_no_name_in_silence(tmp_path, encoding):
    site = Site(tmp_path, staff=STAFF)
    (tmp_path / "staff.csv").write_bytes(STAFF.encode(encoding) + b"3,Ren\xe9e,Pell\n")
    site.night()
    added = (tmp_path / "pending/add.nt").read_text(encoding="utf-8")
    assert all(f'"{label}"' in added for label in ("Müller, Noé", "Muñoz, José", "Pell, Renée"))
    assert [row["problem"] for row in site.sheet("problems")] == ["its encoding was broken"] * 4


def test_lines_end_in_any_way_and_a_file_has_a_limit(tmp_path, monkeypatch):
    (tmp_path / "export").write_bytes("a\r\n\r\n\ufeffb\rc\u2028d\n\ne".encode())
    assert list(lines(tmp_path / "export")) == ["a", "", "b", "c\u2028d", "", "e"]
    monkeypatch.setattr(text_input, "MAX_FILE_BYTES", 10)
    with pytest.raises(InputError, match="limit"):
        list(lines(tmp_path / "export"))
