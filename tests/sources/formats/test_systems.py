"""What holds for every research information system and registry."""

import csv
import json
import random

import pytest
from lxml import etree
from source_items import counted, items_of, written

from ingest.errors import InputError
from ingest.model.shapes.compile import load_shapes
from ingest.model.shapes.inputs import inputs_of
from ingest.sources.record import Record

FORMATS = ["orcid", "nih-reporter", "nsf-awards", "ror", "cerif", "pure", "elements", "activity-insight"]
FOREIGN = [
    "",
    "{}",
    '{"error": "Too many requests"}',
    '{"status": "ok", "message": {"items": [{"DOI": "10.5555/a"}]}}',
    "<html><body><h1>Service unavailable</h1></body></html>",
    "<PubmedArticleSet><PubmedArticle><PMID>1</PMID></PubmedArticle></PubmedArticleSet>",
    "id,name\n1,Moss\n",
]


def samples(shared, format):
    with (shared / "data/sources/manifest.csv").open(encoding="utf-8") as manifest:
        rows = [row for row in csv.DictReader(manifest) if row["format"] == format]
    return [(shared / "data/sources" / row["path"], row) for row in rows]


def is_refused(row):
    return row["counted_as"] in ("error reply", "elements cfClass")


@pytest.mark.parametrize("format", FORMATS)
def test_every_sample_is_counted_and_gives_only_fields_of_its_kinds(shared, format):
    shapes = load_shapes()
    inputs = {kind.name: inputs_of(shapes, kind) for kind in shapes.whole_kinds}
    for path, row in samples(shared, format):
        if is_refused(row):
            with pytest.raises(InputError, match=r"error reply|vocabulary"):
                items_of(format, path)
            continue
        items = items_of(format, path)
        assert len(counted(items)) == int(row["records"]), path
        for record in (item for item in items if isinstance(item, Record)):
            for field, value in record.fields.items():
                assert inputs[record.kind][field].field == field
                holders = [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]
                assert {f"{field}.{detail}" for each in holders for detail in each} <= inputs[record.kind].keys()


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("content", FOREIGN)
def test_a_file_of_another_format_is_refused(tmp_path, format, content):
    with pytest.raises(InputError):
        items_of(format, written(tmp_path, content))


def damaged_json(value, chance):
    if chance.random() < 0.04:
        return chance.choice([None, [], {}, "", "x", "²", 7, True, [None], [[]], {"value": {}}, [{"value": []}]])
    if isinstance(value, dict):
        return {key: damaged_json(each, chance) for key, each in value.items() if chance.random() > 0.02}
    return [damaged_json(each, chance) for each in value[:4]] if isinstance(value, list) else value


def damaged_xml(path, chance):
    root = etree.parse(path).getroot()
    every = list(root.iterdescendants("{*}*"))
    for element in chance.sample(every, len(every) // 12 + 1):
        match chance.randrange(4):
            case 0 if element.getparent() is not None:
                element.getparent().remove(element)
            case 1:
                element.clear()
            case 2:
                element.tag = chance.choice(every).tag
            case _:
                element.text = chance.choice(["", "²", "x", "-1"])
    return etree.tostring(root, encoding=str)


@pytest.mark.parametrize("format", FORMATS)
def test_damaged_samples_are_read_or_refused_but_never_crash(shared, tmp_path, format, rounds=4):
    chance, outcomes = random.Random(5), []
    for path, _ in samples(shared, format):
        for _ in range(rounds if path.suffix != ".gz" else 0):
            if path.suffix == ".xml":
                content = damaged_xml(path, chance)
            else:
                content = json.dumps(damaged_json(json.loads(path.read_bytes()), chance))
            try:
                outcomes += counted(items_of(format, written(tmp_path, content)))
            except InputError:
                outcomes.append("refused")
    assert "Record" in outcomes
