"""Citations as people type them in activity reports."""

import csv
import io

import pytest
from support import command

TITLE = "Carbon exchange of restored peatland under summer drought"
PAPER = {"title": TITLE, "authors": "Quaye, Mirela|Pell, Osric", "venue": "Journal of Fen Ecology", "year": "2020"}
PRINTED = {**PAPER, "volume": "12", "issue": "3", "pages": "101-118", "doi": "10.5555/a1"}
APA = "Quaye, M., & Pell, O. (2020). {}. Journal of Fen Ecology, 12(3), 101-118."


def matched(tmp_path, incoming, known):
    """The incoming records that the command links to the one known work."""
    for name, rows in (("incoming", incoming), ("known", [known])):
        with (tmp_path / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, ["id", *PRINTED])
            writer.writeheader()
            writer.writerows({**row, "id": f"{name}{n}"} for n, row in enumerate(rows))
    result = command("match", "publications", tmp_path / "incoming.csv", "--known", tmp_path / "known.csv")
    linked = {
        row["id"]
        for row in csv.DictReader(io.StringIO(result.out))
        if row["decision"] == "match" and row["match"] == "known0"
    }
    return [row for n, row in enumerate(incoming) if f"incoming{n}" in linked]


@pytest.mark.parametrize(
    "typed",
    [
        {"title": APA.format(TITLE)},
        {"title": APA.format(TITLE).lower()},
        {"title": f"Quaye M, Pell O. {TITLE}. J Fen Ecol. 2020 Mar;12(3):101-18."},
        {"title": f'[4] M. Quaye and O. Pell, "{TITLE}," J. Fen Ecol., vol. 12, no. 3, pp. 101-118, 2020.'},
        {"title": f"Quaye et al. (2020) {TITLE} (in press)"},
        {"title": f"Osric Pell. {TITLE}", "authors": "M Quaye"},
        {"title": "Carbon exchangeof restoredpeatland under summer drought", "authors": "M Quaye"},
        {"title": "â€œCarbon exchange of restoring peatlands under summer droughtsâ€", "authors": "M Quaye"},
        {**PAPER, "authors": "Q Mirela|P Osric", "year": ""},
    ],
)
def test_a_typed_citation_finds_its_work(tmp_path, typed):
    assert matched(tmp_path, [typed], PRINTED) == [typed]


def test_a_cut_off_venue_fits_its_acronym(tmp_path):
    typed = {"title": TITLE[:-10], "authors": "M Quaye", "venue": "Proc. Intl. Conference on Wetland Restoration …"}
    assert matched(tmp_path, [typed], {**PAPER, "venue": "WRAM"}) == [typed]


@pytest.mark.parametrize(
    "text",
    [
        APA.format(f"Erratum to: {TITLE}").replace("101-118", "300-301"),
        f"Quaye M, Pell O. {TITLE}. Erratum. J Fen Ecol. 2020;12(4):300-1.",
        f"Quaye M, Pell O. {TITLE}. II. J Fen Ecol. 2020;12(4):300-21.",
        f"Quaye, M., & Pell, O. (2020). {TITLE}. In Proceedings of the Wetland Conference.",
        f"Quaye, M., & Pell, O. (2020). {TITLE}. Proc. Intl. Conference on Wetland …",
        f"Quaye M, Pell O. Response by Quaye et al to Letter Regarding Article, {TITLE}",
        f"Do, H., & Tao, J. (2020). {TITLE}.",
        f"Quaye, M., & Pell, O. (2011). {TITLE}. Moss Letters, 4(1), 7-19.",
        APA.format(TITLE.replace("summer", "winter")).replace("101-118", "119-130"),
    ],
)
def test_a_typed_citation_of_a_look_alike_does_not(tmp_path, text):
    assert not matched(tmp_path, [{"title": text}], PRINTED)


@pytest.mark.parametrize(
    ("template", "one", "other"),
    [
        ("{} and S. aureus: growth in drained fens", "E. coli", "B. cereus"),
        ("Hepatitis {} (2019): burden in the northern fens", "B", "C"),
        ("Peatland statistics of the northern counties, {}", "2019", "2020"),
        ("Handbook of fen ecology. Volume {}", "1", "2"),
        ("Gaps in fen ecology, {} conference speakers", "female", "male"),
        ("Quaye marsh in {}: carbon exchange under drought", "spring", "autumn"),
        ("{} school reform and its many critics", "Washington, D.C.", "Chicago"),
    ],
)
def test_what_only_looks_like_a_citation_stays_in_the_title(tmp_path, template, one, other):
    assert not matched(tmp_path, [{**PAPER, "title": template.format(one)}], {**PAPER, "title": template.format(other)})
