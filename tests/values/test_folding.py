"""Which differences in spelling make another word."""

import pytest
from support import command


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("Müller-Ødegård, Nguyễn", "muller odegard nguyen"),
        ("Ἀθήνα Ёлка", "αθηνα елка"),
        ("مُحَمَّد שָׁלוֹם", "محمد שלום"),
        ("कोमल। ข้าว", "कोमल ข้าว"),
        ("Café・カ\u3099ラス", "cafe ガラス"),
        ("—", None),
    ],
)
def test_accents_go_but_vowel_signs_tones_and_voicing_stay(db, text, folded):
    assert db.value("select fold($text)", text=text) == folded


def test_words_that_differ_in_one_mark_are_separate_concepts(tmp_path):
    words = ["ガラス", "カラス", "कमल", "कोमल", "ข้าว", "ข่าว"]
    rows = "".join(f"{n},Ada,Lind{n},{word}\n" for n, word in enumerate(words))
    (tmp_path / "people.csv").write_text("id,given_name,family_name,research_areas\n" + rows, encoding="utf-8")
    triples = command("convert", tmp_path / "people.csv").out
    assert [word for word in words if f'"{word}"' in triples] == words
