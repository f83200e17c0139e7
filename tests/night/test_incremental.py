"""A night that builds on its cache looks at little, and comes to the same as one that starts from none."""

import os
import random

import pytest
from support import UNITS, Site

from ingest import Workspace

FAMILIES = ["Quaye", "Pell", "Brandt", "Oduya", "Halloway", "Marsh", "Lund", "Varga", "Okafor", "Tamm", "Ruiz", "Dahl"]
GIVEN = ["Mirela", "Osric", "Ilse", "Tunde", "Pia", "Tobias", "Per", "Edit", "Ngozi", "Kaja", "Inés", "Sverre"]
WORDS = [
    "moss",
    "peat",
    "fen",
    "spore",
    "ditch",
    "carbon",
    "sedge",
    "heron",
    "drainage",
    "methane",
    "pollen",
    "willow",
    "reed",
    "frost",
    "silt",
]
ORCIDS = ["0000-0002-1825-0097", "0000-0001-5109-3700", "0000-0002-1694-233X"]
HEADERS = {
    "staff": "id,given_name,family_name,email,orcid",
    "jobs": "id,person_id,organization_id,title",
    "works": "id,title,authors,venue,year",
    "awards": "id,person_id,award,date",
    "grants": "id,title,principal_investigator_id",
}
DUMP = 'kind = "dump"\npath = "production.nt"'


class Campus:
    """Seven of twelve authors are staff. Each method but `night` is one thing that can happen in a day."""

    def __init__(self, folder, seed):
        self.chance, self.serial, self.triples = random.Random(seed), 100, set()
        self.rows = {feed: {} for feed in HEADERS}
        for n in range(7):
            self.hire(n)
        for _ in range(10):
            self.publish()
        self.rows["awards"] = {n: [n, "Fen Medal", 2020 + n] for n in range(2)}
        self.rows["grants"] = {n: [f"Rewetting, part {n}".replace(",", ""), 1] for n in range(2)}
        self.site = Site(folder, production=DUMP, units=UNITS)
        self.site.checks_cache = True

    def night(self):
        for feed, rows in self.rows.items():
            lines = [",".join(map(str, [key, *row])) for key, row in rows.items()]
            self.site.feed(**{feed: "\n".join([HEADERS[feed], *self.chance.sample(lines, len(lines))])})
        lines = self.chance.sample(sorted(self.triples), len(self.triples))
        (self.site.folder / "production.nt").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        self.site.night()
        return Workspace(self.site.folder).folders.night().report["looked_at"]

    def load(self):
        self.triples -= set(self.site.pending("retract.nt").splitlines())
        self.triples |= set(self.site.pending("add.nt").splitlines())

    def any(self, feed):
        return self.chance.choice(list(self.rows[feed].values()))

    def hire(self, n=None):
        n = self.chance.randrange(12) if n is None else n
        self.rows["staff"][n] = [GIVEN[n], FAMILIES[n], f"p{n}@example.edu", ""]
        self.rows["jobs"][n] = [n, self.chance.choice(["BOT", "CHE"]), "Reader"]

    def publish(self):
        self.serial += 1
        names = [f"{FAMILIES[n]}, {GIVEN[n][: self.chance.choice([1, 9])]}" for n in self.chance.sample(range(12), 3)]
        venue = self.chance.choice(["Field Notes", "Acta Borealia", f"Letters on {self.chance.choice(WORDS)}"])
        self.rows["works"][self.serial] = [" ".join(self.chance.sample(WORDS, 7)), f'"{"|".join(names)}"', venue, 2021]

    def rename(self):
        self.any("staff")[1] += "-Berg"

    def register(self):
        self.any("staff")[3] = self.chance.choice(ORCIDS)

    def retitle(self):
        self.any("works")[0] += " again"

    def drop(self):
        for rows in self.chance.sample([rows for rows in self.rows.values() if len(rows) > 1], 2):
            del rows[self.chance.choice(list(rows))]

    def delete_a_triple(self):
        self.triples.remove(self.chance.choice(sorted(self.triples)))

    def delete_a_type(self):
        self.triples.remove(self.chance.choice(sorted(line for line in self.triples if "#type>" in line)))

    def delete_a_node(self):
        node = self.chance.choice(sorted(self.triples)).split()[0]
        self.triples = {line for line in self.triples if node not in line}

    def edit_a_text(self):
        line = self.chance.choice(sorted(line for line in self.triples if '"@' in line))
        self.triples = self.triples - {line} | {line.replace('"@', 'son"@')}

    def answer(self):
        for question in self.site.questions[:1]:
            self.site.run("decide", question["id"], self.chance.choice(question["answers"].split(", ")), expect=(0, 2))

    def reject(self):
        for change in self.site.sheet("changes")[:1]:
            self.site.run("reject", change["id"])

    def suppress(self):
        self.site.run("suppress", f"staff:{self.chance.choice(list(self.rows['staff']))}", expect=(0, 2))


IN_FEEDS = [Campus.hire, Campus.publish, Campus.rename, Campus.register, Campus.retitle, Campus.drop]
IN_VIVO = [Campus.delete_a_triple, Campus.delete_a_type, Campus.delete_a_node, Campus.edit_a_text]
EVENTS = [*IN_FEEDS * 3, *IN_VIVO * 2, Campus.answer, Campus.answer, Campus.reject, Campus.suppress]


def settled(folder, seed):
    campus = Campus(folder, seed)
    campus.site.checks_cache = False
    campus.night()
    campus.load()
    campus.night()
    campus.site.checks_cache = True
    return campus


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_NIGHTS", 1))))
def test_random_days_give_the_same_nights_with_and_without_the_cache(tmp_path, seed):
    campus = settled(tmp_path / "site", seed)
    for _ in range(6):
        for event in campus.chance.sample(EVENTS, 3):
            event(campus)
        campus.night()
        if campus.chance.random() < 0.8:
            campus.load()


def test_a_night_looks_only_at_what_has_changed_and_what_that_bears_on(tmp_path):
    campus = settled(tmp_path / "site", 0)
    asked = campus.night()
    assert len(campus.site.questions) <= asked < len(campus.rows["works"])  # only works with a byline in question
    campus.retitle()
    assert campus.night() <= asked + 1
    assert [said.split(" | ")[1].split(":")[0] for said in campus.site.said] == ["title"]
    campus.load()
    campus.rows["staff"][0][1] = "Quaye-Berg"
    campus.night()
    assert any(said.endswith("→ Fen Medal (Quaye-Berg, Mirela - 2020)") for said in campus.site.said)


def test_the_embedded_store_is_read_only_where_we_wrote_until_someone_else_writes(site):
    site.checks_cache = True
    site.night()
    site.change("staff", "555-0101", "555-0199").settle()
    assert site.night() == set()
    assert "555" not in (log := (site.folder / "state" / "production.log").read_text()) and "person-" in log
    site.edit("?x vcard:title 'Professor'@en-US", "?x vcard:title 'Dean'@en-US")
    site.night()
    assert [row["problem"] for row in site.sheet("feedback")] == ['changed in VIVO to "Dean"']


def test_a_damaged_mirror_is_not_built_on(site):
    site.night()
    (site.folder / "cache" / "production-2" / "facts.parquet").write_bytes(b"")
    assert site.change("staff", "555-0101", "555-0199").night() == {"Quaye, Mirela | phone: 555-0101 → 555-0199"}
