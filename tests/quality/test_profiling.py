import json
import tomllib

import pytest
from support import NAMESPACE, command

from ingest.model.shapes.compile import load_shapes
from ingest.site.loading import parse_config

COLUMNS = ["Code", "title", "amount", "direct_costs", "start", "award_number", "unit", "college"]
PLANTED = {
    (10, "award_number"): "n/a",
    (20, "award_number"): "7/x",
    (30, "amount"): "9000000",
    (40, "title"): "STUDY, moss",
    (50, "college"): "Law",
    (60, "start"): "01/20/1901",
    (70, "direct_costs"): "",
}


def write(path, planted):
    rows = [COLUMNS]
    for row in range(2, 502):
        title, start = ["Moss study", "Fens"][row % 2], f"{row % 12 + 1:02}/{row % 28 + 1:02}/2020"
        cells = [f"G{row:03}", title, 1000 + row, 800 + row + row % 3, start, f"AB-{row:04}", row % 7, row % 7 // 4]
        rows.append([planted.get((row, name), str(cell)) for name, cell in zip(COLUMNS, cells, strict=True)])
    path.write_text("\n".join(map(";".join, rows)) + "\n")
    return path


def profile(*arguments):
    result = command("profile", *arguments, "--json")
    assert result.status == 0, result
    return json.loads(result.out)


def test_what_is_planted_is_found_and_the_proposal_can_be_pasted(tmp_path):
    found = profile(write(tmp_path / "grants.csv", PLANTED), "--kind", "grants")
    fields = {field["name"]: field for field in found["fields"]}

    def places(name):
        return [(field, row["place"]) for field in fields for row in fields[field][name]]

    assert [fields["direct_costs"][key] for key in ("fill_rate", "type", "min", "max")] == [
        0.998,
        "integer",
        "803",
        "1302",
    ]
    assert places("dummies") == [("award_number", "row 10")]
    assert places("outliers") == [("amount", "row 30"), ("start", "row 60")]
    assert ("award_number", "row 20") in places("rare_patterns")
    assert [cluster["spellings"] for cluster in fields["title"]["variants"]] == [["Moss study", "STUDY, moss"]]
    assert found["keys"][0] == {"fields": ["Code"], "repeats": 0}
    (dependency,) = [row for row in found["dependencies"] if (row["if"], row["then"]) == ("unit", "college")]
    assert dependency["examples"] == [{"value": "1", "has": "Law", "usual": "0", "place": "row 50"}]

    text = f'namespace = "{NAMESPACE}"\n[sources.NAME]\nkind = "grants"\npath = "grants.csv"\n{found["proposal"]}'
    source = parse_config(tomllib.loads(text), load_shapes(), "proposal").sources["NAME"]
    assert (source.null, source.key, source.lookups["title"].values) == (
        ["n/a"],
        ["Code"],
        {"study, moss": "Moss study"},
    )
    assert [
        (rule.field, rule.pattern or rule.values or rule.max) for rule in source.rules if rule.check != "required"
    ] == [
        ("title", ["Fens", "Moss study"]),
        ("amount", "1501"),
        ("award_number", r"[A-Z]{2}\-[0-9]{4}"),
    ]


def test_values_that_are_odd_only_together(tmp_path):
    assert profile(write(tmp_path / "clean.csv", {}))["joint_outliers"] == []
    odd = write(tmp_path / "odd.csv", {(9, "direct_costs"): "1290"})
    assert "amount with direct_costs: 1 outlier, such as row 9: 1009 and 1290" in command("profile", odd).out


@pytest.mark.parametrize("text", ["id,name\n", 'a,a,"b\'"\n1,,1e999\n1,x,NULL\n', "when\n2020-02-30\n2021-13-01\n"])
def test_odd_tables(tmp_path, text):
    (path := tmp_path / "odd.csv").write_text(text)
    assert command("profile", path).out.startswith(f"{text.count(chr(10)) - 1} rows.")


def test_a_source_and_another_format(site, tmp_path):
    assert "Key: id" in site.run("profile", "staff")
    assert 'Did you mean "staff"' in site.run("profile", "staf", expect=2)
    (path := tmp_path / "works.bib").write_text("@article{a, title={Moss}, year=2020}\n@article{b, title={n/a}}\n")
    fields = {field["name"]: field for field in profile(path, "--format", "bibtex")["fields"]}
    assert fields["date"]["fill_rate"] == 0.5 and "2" in fields["title"]["dummies"][0]["place"]
