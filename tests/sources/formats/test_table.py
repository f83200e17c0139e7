import csv
import datetime
import gzip
import io
import zipfile
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.errors import InputError, UsageError
from ingest.pipeline.tables import Tables
from ingest.sources.formats.table import header_key, read_table

HEADERS = ["id", "Family Name", "units"]
ROWS = [("007", "Ødegård, Å", "a|b|c|d"), ("8", 'The "Bo"\nsecond; line', None)]


def as_csv(separator=",", end="\n", rows=(HEADERS, *ROWS)):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\r\n").writerows(rows)
    return text.getvalue().replace("\r\n", end)


@pytest.fixture
def read(db, tmp_path):
    def layout_and_rows(content, **options):
        path = tmp_path / "feed.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(db, path, "cells", **options), db.tuples("from cells order by line")

    return layout_and_rows


SAVED = {
    "commas": as_csv(),
    "semicolons": as_csv(";", "\r\n"),
    "tabs": as_csv("\t", "\r"),
    "pipes": as_csv("|"),
    "no last line end": as_csv().rstrip(),
    "declared separator": "sep=;\r\n" + as_csv(";"),
    "byte-order mark": as_csv().encode("utf-8-sig"),
    "utf-16": as_csv("\t").encode("utf-16"),
    "windows-1252": as_csv().encode("cp1252"),
    "gzip": gzip.compress(as_csv().encode()),
    "empty columns": as_csv(end=",,\n"),
    "empty rows": as_csv() + ",,\n\n , ,\n",
}


@pytest.mark.parametrize("expected", [(), ["ID", "family_name"]])
@pytest.mark.parametrize("form", SAVED)
def test_however_it_was_saved(read, form, expected):
    layout, rows = read(SAVED[form], expected=expected)
    assert (layout.headers, layout.broken, rows) == (HEADERS, [], [(2, *ROWS[0]), (3, *ROWS[1])])


@pytest.mark.parametrize("expected", [(), ["id"]])
@pytest.mark.parametrize("title", ["Staff list", "Staff list;;", "Staff, by unit, 2024", "Printed;today"])
def test_lines_count_title_rows_and_empty_rows(read, title, expected):
    layout, rows = read(f"{title}\n\nid;name;unit\n1;A;x\n\n2;B;y\nid;name;unit\n3;C;z\n", expected=expected)
    assert layout.headers == ["id", "name", "unit"]
    assert [row[:2] for row in rows] == [(4, "1"), (6, "2"), (8, "3")]


@pytest.mark.parametrize("expected", [(), ["units"]])
def test_lists_in_a_single_column_are_not_columns(read, expected):
    layout, rows = read("units\na|b\nc|d\ne\n", expected=expected)
    assert (layout.headers, rows) == (["units"], [(2, "a|b"), (3, "c|d"), (4, "e")])


def test_a_header_alone_is_an_empty_table(read):
    layout, rows = read("id;name")
    assert (layout.headers, rows) == (["id", "name"], [])


def test_rows_that_cannot_be_trusted(read):
    layout, rows = read("id,name,unit\n1,Pell, Jr,x\n2,B,y,,\n3,C")
    assert [line for line, _ in layout.broken] == [2, 4]
    assert "4 cells under 3 headers" in layout.broken[0][1]
    assert "cut off" in layout.broken[1][1]
    assert len(rows) == 3


def test_a_shifted_row_is_noticed_when_lines_end_in_a_separator(read):
    assert [line for line, _ in read("id,name,\n1,Pell, Jr,\n2,B,\n")[0].broken] == [2]


def test_a_shifted_row_is_noticed_when_its_last_cell_is_empty(read):
    assert [line for line, _ in read("id,name,unit\n1,Pell, Jr,\n2,B,x\n3,C,y\n")[0].broken] == [2]


def test_a_closing_total_is_no_record(read):
    assert [line for line, _ in read("sponsor,n,amount\nTotal,1,5\nFen Fund,2,7\nTotal:,,$12.00\n,,\n")[0].broken] == [
        4
    ]


@pytest.mark.parametrize(
    ("row", "broken"),
    [
        ("-,,,USD", [2]),
        ("(number),text,yyyy-mm-dd,[USD]", [2]),
        ("Award no,Title of the award,Start date,Amount in dollars", [2]),
        ("ROOT,Title deeds,,unknown", []),
        ("7,[untitled],,", []),
    ],
)
def test_units_or_descriptions_under_the_header_are_no_record(read, row, broken):
    layout, _ = read(f"id,title,start,amount\n{row}\n1,Fens,2019-09-01,100\n2,Moss,2020,$2500.50\n")
    assert [line for line, _ in layout.broken] == broken


def test_short_rows_are_no_cut_where_they_are_usual(read):
    layout, rows = read("id,name,unit\n1,A\n2,B")
    assert (layout.broken, rows) == ([], [(2, "1", "A", None), (3, "2", "B", None)])


def test_quotes_that_are_only_text(read):
    layout, rows = read('id\ttitle\n1\t"Moss" again\n2\t5" disks\n3\t"a\tb" c\n')
    assert rows[:2] == [(2, "1", '"Moss" again'), (3, "2", '5" disks')]
    assert [line for line, _ in layout.broken] == [4]


def test_spaces_around_quoted_cells(read):
    layout, rows = read('id, name, unit\n1, "Pell, O", x\n2,"Quaye, M" ,y\n')
    assert layout.broken == []
    assert [row[2] for row in rows] == ["Pell, O", "Quaye, M"]


def test_a_very_long_cell(read):
    assert len(read("id,authors\n1," + "x" * 500_000)[1][0][2]) == 500_000


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no header"),
        ("\n , \n", "no header"),
        ('id,name\n1,"open\n2,B\n', "line 2: a quote"),
        ('id,name\n1,"open\n2,"B"\n', "line 2: a quote"),
        ('id,name\n1,"cut', "line 2: a quote"),
        ("\n<!DOCTYPE html><title>502</title>", "HTML page"),
        ('{"error": "denied"}', "JSON"),
        (gzip.compress(as_csv().encode())[:-9], "cut-off"),
        (b"PK\x03\x04 and no more", "workbook"),
        (b"PAR1\x15 and no more", "Parquet"),
        (b"%PDF-1.7\n%\xe2\xe3\x81\x00", "a PDF"),
        (b"\x01\x02\0\0\0\x03", "binary"),
        ("id,name\n1,Noé\n2,Noé".encode()[:-1], "damaged"),
        ("id,name\n1,Noé Müller".encode("cp850"), "`encoding`"),
        ("," * 3000 + "x", "columns"),
    ],
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_stated_separator_and_encoding(read):
    assert read("a^b\nŁ,1^2".encode("cp1250"), separator="^", encoding="cp1250")[1] == [(2, "Ł,1", "2")]
    with pytest.raises(InputError, match="not in the encoding"):
        read(b"a\n\xe9", encoding="utf-8")
    for options in ({"encoding": "klingon"}, {"separator": "tab"}):
        with pytest.raises(UsageError):
            read("a", **options)


def test_a_gzip_bomb_is_refused(read):
    with pytest.raises(InputError, match="times its size"):
        read(gzip.compress(b"0" * (1 << 20)) * 100)


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def test_workbook_cells_read_as_they_show(read):
    cells = ["007", 12345678901.0, 0.1 + 0.2, datetime.date(2020, 3, 1), datetime.datetime(2020, 3, 1, 9, 30), True]
    layout, rows = read(workbook(staff=[[], ["Staff"], list("abcdefg"), [], [*cells, "#N/A"]]))
    assert layout.headers == list("abcdefg")
    assert rows == [(5, "007", "12345678901", "0.3", "2020-03-01", "2020-03-01T09:30:00", "TRUE", "#N/A")]


def test_the_sheet_is_named_or_found_by_its_headers(read):
    content = workbook(notes=[["about", "this"]], staff=[["id", "name"], [1, "A"]])
    assert read(content, expected=["id"])[1] == read(content, sheet="Staff")[1] == [(2, "1", "A")]
    with pytest.raises(InputError, match="notes, staff"):
        read(content, sheet="people")


def test_a_stray_cell_in_a_far_corner_is_refused(read):
    with pytest.raises(InputError, match="Cell limit"):
        read(with_sheet_text('r="B2"', 'r="XFD1048576"'))


def test_a_workbook_bomb_is_refused(read):
    with pytest.raises(InputError, match="limit"):
        read(with_sheet_text("<sheetData>", "<sheetData>" + " " * (70 << 20)))


def with_sheet_text(old, new):
    changed = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(staff=[["id", "name"], [1, "A"]]))) as source,
        zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old.encode(), new.encode()))
    return changed.getvalue()


def test_open_document(read):
    def row(*cells):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        return f"<table:table-row>{''.join(map(cell.format, cells))}</table:table-row>"

    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        table = f'<table:table table:name="a">{row("id", "name")}{row("01", "Å")}</table:table>'
        book.writestr("content.xml", f"<office:document-content>{table}</office:document-content>")
    assert read(saved.getvalue())[1] == [(2, "01", "Å")]


def test_parquet(db, tmp_path):
    path = tmp_path / "feed.parquet"
    db.save(
        """select '007' as "it's", ['a', null, 'b'] as list, 2.0::double as n, timestamp '2020-03-01' as day""", path
    )
    assert read_table(db, path, "cells").headers == ["it's", "list", "n", "day"]
    assert db.tuples("from cells") == [(2, "007", "a||b", "2", "2020-03-01")]


@pytest.mark.parametrize(
    ("zone", "text"),
    [
        ("Europe/Berlin", "2024-01-01"),
        ("+01:00", "2024-01-01"),
        ("-03:30", "2023-12-31T19:30:00"),
        ("UTC", "2023-12-31T23:00:00"),
        (None, "2023-12-31T23:00:00"),
    ],
)
def test_parquet_times_are_read_in_their_own_zone(db, tmp_path, zone, text):
    instant, kind = datetime.datetime(2023, 12, 31, 23, tzinfo=datetime.UTC), pa.timestamp("ns", zone)
    columns = {"one": pa.array([instant], kind), "many": pa.array([[None, instant]], pa.list_(kind))}
    pq.write_table(pa.table(columns), path := tmp_path / "feed.parquet")
    read_table(db, path, "cells")
    assert db.tuples("from cells") == [(2, text, f"|{text}")]


@pytest.mark.parametrize(
    ("kind", "texts"),
    [
        (pa.decimal128(38, 10), ["1001", "100", "0", "-2.05"]),
        (pa.decimal128(5, 0), ["100"]),
        (pa.decimal128(2, 2), ["0.5", "-0.05", "0"]),
        (pa.decimal256(76, 38), ["12345678901234567891", "0.0000001", "0"]),
    ],
)
def test_parquet_decimals_keep_their_digits_and_lose_their_padding(db, tmp_path, kind, texts):
    numbers = list(map(Decimal, texts))
    columns = {"one": pa.array(numbers, kind), "many": pa.array([[None, n] for n in numbers], pa.list_(kind))}
    pq.write_table(pa.table(columns), path := tmp_path / "feed.parquet")
    read_table(db, path, "cells")
    assert db.tuples("select c0, c1 from cells order by line") == [(text, f"|{text}") for text in texts]


def test_header_key():
    assert header_key(" Family\u00a0Name") == header_key("family_name") == header_key("FAMILY-NAME") == "familyname"


CELLS = st.text(st.sampled_from('a1 ,;|\t"\né'), max_size=6)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(st.just("k"), CELLS, CELLS), max_size=8), st.sampled_from(",;\t|"))
def test_any_written_table_comes_back(tmp_path_factory, rows, separator):
    path = tmp_path_factory.mktemp("tables") / "feed.csv"
    path.write_bytes(as_csv(separator, rows=[HEADERS, *rows]).encode())
    with Tables() as db:
        assert read_table(db, path, "cells", expected=HEADERS).broken == []
        # Blanks after a separator are not part of a cell, and a file that looks typed by hand loses them here.
        found = db.tuples("select c0, ltrim(coalesce(c1, '')), ltrim(coalesce(c2, '')) from cells order by line")
        assert found == [tuple(cell.lstrip(" ") for cell in row) for row in rows]


def test_real_files_have_the_counts_of_their_manifest(db, shared):
    folder = shared / "data/sources"
    with (folder / "manifest.csv").open(encoding="utf-8") as manifest:
        files = [file for file in csv.DictReader(manifest) if file["format"] in ("spreadsheets", "scopus")]
    assert files
    for file in files:
        layout = read_table(db, folder / file["path"], "cells")
        assert db.column("select count(*) from cells") == [int(file["records"])], file["path"]
        assert len(layout.broken) == (56 if "litstudy" in file["path"] else 0), file["path"]
