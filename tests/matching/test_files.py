import csv
import io

import pytest

from ingest.errors import InputError, UsageError
from ingest.matching.files import match_files

KNOWN = "id,given_name,family_name,born\nk1,Pia,Halloway,1970-01-02\nk2,Pia,Halloway,1985-11-30\n"


def matched(tmp_path, incoming, kind="people", encoding="utf-8"):
    (tmp_path / "incoming.csv").write_text(incoming, encoding=encoding)
    (tmp_path / "known.csv").write_text(KNOWN)
    out = io.StringIO()
    match_files(kind, tmp_path / "incoming.csv", tmp_path / "known.csv", out)
    return [(row["id"], row["match"], row["decision"]) for row in csv.DictReader(io.StringIO(out.getvalue()))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_other_spellings_of_headers_and_further_columns_are_used(tmp_path, encoding):
    incoming = "ID;First Name;Surname;Born\n007;Pia;Halloway;1985-11-30\n008;Tom;Eke;\n"
    assert matched(tmp_path, incoming, encoding=encoding) == [("007", "k2", "match"), ("008", "", "new")]


def test_a_table_with_only_a_header_gives_no_answers(tmp_path):
    assert matched(tmp_path, "id,name\n") == []


@pytest.mark.parametrize(
    ("incoming", "message"),
    [
        ("name,email\nPia Halloway,\n", "no id column"),
        ("id,colour\n1,red\n", "no column to match on"),
        ("id,name\n1,Pia Halloway\n,Tom Eke\n", "row 3 has no id"),
        ("id,name\n1,Pia Halloway\n1,Tom Eke\n", "'1' more than once"),
        ("id,name,Name\n1,Pia,Tom\n", "two columns for name"),
    ],
)
def test_unusable_tables_are_refused_with_the_cause(tmp_path, incoming, message):
    with pytest.raises(InputError, match=message):
        matched(tmp_path, incoming, kind="authors")


def test_wrong_calls(tmp_path):
    with pytest.raises(UsageError, match="Choose one of"):
        matched(tmp_path, KNOWN, kind="robots")
    with pytest.raises(UsageError, match="--known"):
        match_files("people", tmp_path / "incoming.csv", None, io.StringIO())


def test_journals_are_grouped_when_none_are_known(tmp_path):
    (tmp_path / "titles.csv").write_text("id,title\na,Journal of Peat Research\nb,J. Peat Res.\nc,Fen Letters\n")
    out = io.StringIO()
    match_files("journals", tmp_path / "titles.csv", None, out)
    assert [row["match"] for row in csv.DictReader(io.StringIO(out.getvalue()))] == ["a", "a", "c"]


def test_an_id_that_looks_like_a_formula_stays_text(tmp_path):
    assert [row[0] for row in matched(tmp_path, "id,name\n=1+1,Tom Eke\n-7,Ann Do\n")] == ["-7", "'=1+1"]
