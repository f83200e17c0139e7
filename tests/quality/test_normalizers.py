import pytest

from ingest.model.values import normalizers


@pytest.mark.parametrize(
    ("way", "text", "expected"),
    [
        ("name", "VAN DER BERG-O'NEILL", "van der Berg-O'Neill"),
        ("name", "VAN", "Van"),
        ("name", "NG", "Ng"),
        ("name", "PR", "PR"),
        ("name", "deVries", "deVries"),
        ("title", "THE ROLE OF CO2 IN FENS: A PHASE II STUDY", "The Role of CO2 in Fens: A Phase II Study"),
        ("title", "The role of DNA", "The role of DNA"),
        ("phone", "352.392.3261 x12", "+1 352-392-3261 ext. 12"),
        ("phone", "+44 (0)20 7946 0958", "+44 20 7946 0958"),
        ("phone", "392-3261", "392-3261"),
        ("country", "U.S.A.", "United States"),
        ("country", "uk", "United Kingdom"),
        ("country", "Atlantis", "Atlantis"),
        ("address", "12 FEN RD ;GAINESVILLE,FL 32611 , USA", "12 Fen Rd, Gainesville, FL 32611, United States"),
        ("address", "Davis, CA", "Davis, CA"),
    ],
)
def test_a_normalizer_gives_one_spelling_and_keeps_it(way, text, expected):
    normalize = normalizers.normalizers("US")[way]
    assert normalize(text) == expected == normalize(expected)


@pytest.mark.parametrize(("text", "expected"), [("MÃ¼llerâ€™s", "Müller’s"), ("SÃO JOSÉ’S", "SÃO JOSÉ’S")])
def test_only_broken_encodings_are_repaired(text, expected):
    assert normalizers.encoding(text) == expected
