"""Whatever the cache holds, a source is read as it would be without one."""

import csv
import os
import random
from dataclasses import replace

import pytest

from ingest.errors import InputError
from ingest.model.shapes.compile import load_shapes
from ingest.quality.bench import prepare_bench
from ingest.quality.intake import read_source
from ingest.site.loading import parse_config
from ingest.sources.caching import MAX_AGE
from ingest.sources.feed import Feed
from ingest.sources.raw_copies import RawCopies, find_files

TEXTS = {
    "id": ["1", "2", "3", "4", "5", "6", "7", "8", ""],
    "title": ["Mosses", " Reeds  of the fen", "PsicologÃ\xada", "Se\x07dges", "n/a", "#REF!", ""],
    "authors": ["Quaye, Mirela|Brandt, Ilse", "Ann Do; Per Lund", "Pell O", "Fen Study Group|#N/A", ""],
    "date": ["2021", "2021-03-14", "01/02/2021", "25/12/2020", "25/12/2020", "12/25/2020", "soon", ""],
    "pages": ["101-18", "7", "#N/A", ""],
    "doi": ["10.5555/A", "doi:10.5555/b", "none", ""],
    "type": ["Book", "journal article", "Poem?", ""],
}
SETTINGS = [{}, {"files": "updates", "null": ["n/a"], "constants": {"volume": "3"}, "where": "id <> '8'"}]


class Source:
    """Reads a folder's files night after night."""

    def __init__(self, db, folder, **settings):
        self.db, self.folder, self.shapes = db, folder, load_shapes()
        sources = {"works": settings}
        config = parse_config({"namespace": "https://example.edu/individual/", "sources": sources}, self.shapes, "test")
        self.source, self.cache = config.sources["works"], folder / "cache"
        prepare_bench(db, self.shapes)

    def feed(self):
        files = [RawCopies(self.folder / "raw").keep(file) for file in find_files(self.folder, self.source)]
        return Feed("works", self.source, self.shapes, files, cache=self.cache)

    def read(self, feed):
        tables = ("read_records", "read_cells", "read_findings", "extraction_measures")
        self.db.run("; ".join(f"delete from {table}" for table in tables))
        try:
            reading = read_source(self.db, feed, "2026-03-01")
        except InputError as error:
            return str(error)
        return {"reading": reading} | {table: self.db.tuples(f"from {table} order by all") for table in tables}

    def check(self):
        feed = self.feed()
        found = self.read(feed)
        assert found == self.read(replace(feed, cache=None))
        return found


def any_row(chance):
    return {header: chance.choice(texts) for header, texts in TEXTS.items()}


def change(chance, files):
    rows = files.setdefault(chance.choice("abc"), [any_row(chance)])
    match chance.choice(["cell", "cell", "add", "drop", "shuffle", "copy", "drop file", "nothing"]):
        case "cell":
            header = chance.choice(list(TEXTS))
            chance.choice(rows)[header] = chance.choice(TEXTS[header])
        case "add":
            rows.insert(0, any_row(chance))
        case "drop" if len(rows) > 1:
            rows.pop(chance.randrange(len(rows)))
        case "shuffle":
            chance.shuffle(rows)
        case "copy":
            rows.append(dict(chance.choice(chance.choice(list(files.values())))))
        case "drop file" if len(files) > 1:
            del files[min(files)]


def write(folder, files):
    for path in folder.glob("*.csv"):
        path.unlink()
    for name, rows in files.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, TEXTS)
            writer.writeheader()
            writer.writerows(rows)


def damage(chance, path):
    content = bytearray(path.read_bytes() or b" ")
    content[chance.randrange(len(content))] ^= 1
    match chance.choice(["flip", "cut", "lose"]):
        case "flip":
            path.write_bytes(content)
        case "cut":
            path.write_bytes(content[: len(content) // 2])
        case "lose":
            path.unlink()


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_NIGHTS", "2"))))
def test_random_changes_and_damage(db, tmp_path, seed):
    chance = random.Random(seed)
    works = Source(db, tmp_path, kind="publications", path="*.csv", **SETTINGS[seed % 2])
    files = {"b": [any_row(chance) for _ in range(8)], "c": [any_row(chance) for _ in range(4)]}
    for night in range(MAX_AGE + 6):
        write(tmp_path, files)
        manifest = works.cache / "works" / "manifest"
        before = manifest.read_bytes() if manifest.exists() else b""
        works.check()
        if night > MAX_AGE + 1 and manifest.exists():
            if chance.random() < 0.3:  # as if the night had been killed before its last step
                manifest.write_bytes(before)
            else:
                damage(chance, chance.choice(sorted(manifest.parent.iterdir())))
        change(chance, files)


def test_another_row_changes_how_a_cached_date_is_read(db, tmp_path):
    works = Source(db, tmp_path, kind="publications", path="works.csv")
    for other, expected in (("25/12/2020", "2021-02-01"), ("12/25/2020", "2021-01-02"), ("2020", "date_order")):
        (tmp_path / "works.csv").write_text(f"id,title,date\n1,Mosses,01/02/2021\n2,Reeds,{other}\n")
        assert expected in str(works.check())


def test_the_cells_of_a_row_that_has_gone_leave_the_cache(db, tmp_path):
    works = Source(db, tmp_path, kind="people", path="staff.csv")
    for names in (["Quaye", "Pell"], *[["Pell"]] * (MAX_AGE + 1)):
        (tmp_path / "staff.csv").write_text("id,family_name\n" + "".join(f"{name},{name}\n" for name in names))
        works.read(works.feed())
    assert db.column(f"select value from '{works.cache}/works/cells-*.parquet'") == ["Pell"]


def test_only_a_new_file_is_parsed(db, tmp_path):
    def add(name, *titles):
        articles = "".join(
            f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleTitle>{title}</ArticleTitle>"
            "</Article></MedlineCitation></PubmedArticle>"
            for pmid, title in enumerate(titles, 1)
        )
        (tmp_path / name).write_text(f"<PubmedArticleSet>{articles}</PubmedArticleSet>")

    works = Source(db, tmp_path, format="pubmed", path="*.xml")
    add("2.xml", "Mosses", "Reeds")
    works.check()
    add("1.xml", "Moss", "Reeds", "Sedges")
    add("3.xml", "Peat mosses")
    feed = works.feed()
    expected = works.read(replace(feed, cache=None))
    feed.files[1].path.write_text("unreadable")
    assert works.read(feed) == expected
    assert db.column("select value from read_cells where field = 'title' order by all") == [
        "Peat mosses",
        "Reeds",
        "Sedges",
    ]


def test_a_print_follows_the_cells_and_not_their_order(db, tmp_path):
    works, fingerprints = Source(db, tmp_path, kind="publications", path="works.csv"), []
    for text in (
        "id,title,authors\n1,Moss,Do A|Li B",
        "authors,id,title\nDo A|Li B,1,Moss",
        "id,title,authors\n1,Moss,Li B|Do A",
    ):
        (tmp_path / "works.csv").write_text(text + "\n")
        works.read(works.feed())
        fingerprints.append(db.value("select fingerprint from read_records"))
    assert fingerprints[0] == fingerprints[1] != fingerprints[2]
