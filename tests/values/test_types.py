import pytest

from ingest.model.values import VALUE_TYPES
from ingest.model.values.refusal import Refused


@pytest.mark.parametrize(
    ("value_type", "text", "expected"),
    [
        ("date", "2019", "2019"),
        ("date", "2013.0", "2013"),
        ("date", "2019/5", "2019-05"),
        ("date", "2019-05-03 14:00:00", "2019-05-03"),
        ("date", "20190503", "2019-05-03"),
        ("date", "Sep 2020", "2020-09"),
        ("date", "03-May-68", "1968-05-03"),
        ("date", "1.2.2020", "2020-02-01"),
        ("date", "9999-12-31", ""),
        ("amount", "99530.00", "99530"),
        ("amount", "$1,234.5", "1234.50 $"),
        ("amount", "1.234.567,89 EUR", "1234567.89 EUR"),
        ("doi", "https://doi.org/10.5555/A%2Fb", "10.5555/a/b"),
        ("issn", "2434561x", "2434-561X"),
        ("orcid", "https://orcid.org/0000-0002-1694-233x", "http://orcid.org/0000-0002-1694-233X"),
        ("ror", "02y3ad647", "https://ror.org/02y3ad647"),
        ("pmcid", "pmc123", "PMC123"),
        ("email", "Ann Do <ann@example.edu>", "ann@example.edu"),
        ("email", "ann@उदाहरण.भारत", "ann@उदाहरण.भारत"),
        ("url", "https://ตัวอย่าง.ไทย/", "https://ตัวอย่าง.ไทย/"),
        ("url", "www.example.org/a b", "https://www.example.org/a%20b"),
    ],
)
def test_values_get_their_normal_form(value_type, text, expected):
    assert VALUE_TYPES[value_type].clean(text) == expected


@pytest.mark.parametrize(
    ("value_type", "text"),
    [
        ("date", "2019-02-30"),
        ("date", "01/02/2024"),
        ("date", "May"),
        ("date", "12"),
        ("amount", "1,23,4"),
        ("issn", "1234-5678"),
        ("orcid", "0000-0002-1825-0098"),
        ("ror", "02y3ad648"),
        ("email", "a@b@example.edu"),
        ("url", "javascript:alert(1)"),
        ("phone", "n/a"),
    ],
)
def test_what_is_not_such_a_value_is_refused(value_type, text):
    with pytest.raises(Refused):
        VALUE_TYPES[value_type].clean(text)
