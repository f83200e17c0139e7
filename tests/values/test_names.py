import pytest

from ingest.model.values.names import Name, parse_name


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Ma, Lirong", Name("Ma", "Lirong")),
        ("Do, Hanh", Name("Do", "Hanh")),
        ("Van Trinh", Name("Trinh", "Van")),
        ("Pell Jr., Osric", Name("Pell", "Osric", suffix="Jr.")),
        ("Jan van der Berg", Name("van der Berg", "Jan")),
        ("Pia R. Halloway", Name("Halloway", "Pia", "R.")),
        ("Halloway PR", Name("Halloway", "PR")),
        ("van der Berg J-P", Name("van der Berg", "J-P")),
        ("Pell OA Jr", Name("Pell", "OA", suffix="Jr")),
        ("Pell JR", Name("Pell", "JR")),
        ("Pell MD", Name("Pell", "MD")),
        ("Osric Pell MD", Name("Pell", "Osric", suffix="MD")),
        ("Osric Pell III", Name("Pell", "Osric", suffix="III")),
        ("Dr Osric Pell", Name("Pell", "Osric")),
        ("PELL O", Name("PELL", "O")),
        ("WEI LI", Name("LI", "WEI")),
        ("Rahman, Md", Name("Rahman", "Md")),
        ("王伟", Name("王", "伟")),
        ("Suharti", Name("Suharti")),
    ],
)
def test_parse_name(text, name):
    assert parse_name(text) == name
