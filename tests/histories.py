"""Random days on a small campus with every kind: feeds change, people edit VIVO, and a curator decides."""

import csv
import io
import random

from support import Site

from ingest import IngestError, Workspace

FAMILIES = ["Quaye", "Pell", "Brandt", "Oduya", "Halloway", "Marsh", "Lund", "Varga", "Okafor", "Tamm", "Ruiz", "Dahl"]
GIVEN = ["Mirela", "Osric", "Ilse", "Tunde", "Pia", "Tobias", "Per", "Edit", "Ngozi", "Kaja", "Inés", "Sverre"]
WORDS = "moss peat fen spore ditch carbon sedge heron drainage methane pollen willow reed frost silt T<Tc R&D".split()  # noqa: SIM905
ORCIDS = ["0000-0002-1825-0097", "0000-0001-5109-3700", "0000-0002-1694-233X"]
TITLES = ["Reader", "Lecturer", "Professor", ""]
HEADERS = {
    "units": "name,parent_id,email",
    "staff": "given_name,family_name,email,orcid,title,keywords,type",
    "directory": "given_name,family_name,email,title,phone",
    "jobs": "person_id,organization_id,title,start,end",
    "works": "title,authors,venue,year,doi,keywords",
    "deposits": "title,authors,authors.orcid,year,doi,volume",
    "awards": "person_id,award,date",
    "grants": "title,pi_id,co_investigators,funder,amount",
    "education": "person_id,school,degree,end",
    "teaching": "person_id,course,start,end",
    "memberships": "person_id,organization_id,title,start",
    "patents": "title,number,inventors,filed,issued",
    "projects": "title,participants,start,concepts",
}
ALWAYS = ["units", "staff", "jobs", "works"]
# A history has some of these settings.
SETTINGS = [
    ("", 'suppressed_bylines = "remove"'),
    ("", "max_authors = 2"),
    ("", 'disagree.people.title = "ask"'),
    ("", 'disagree.people.email = "all"'),
    ("", 'disagree.publications.date = "recent"'),
    ("", 'auto_approve = [{ sources = ["jobs"] }]'),
    ("staff", 'authoritative = ["title", "orcid"]'),
    ("jobs", 'absent = "end"'),
    ("works", "limit_records = 1"),
    ("deposits", 'absent = "keep"'),
    ("deposits", 'fill_with = { volume = "1" }'),
]
CONFIRMED = "<http://vivoweb.org/ontology/core#confirmedOrcidId>"


class Campus:
    """Seven of twelve authors are staff. Production is a dump. The methods in EVENTS are what can happen in a day."""

    def __init__(self, folder, seed, further_feeds=3):
        self.chance, self.serial, self.triples = random.Random(seed), 100, set()
        self.rows = {feed: {} for feed in HEADERS}
        self.rows["units"] = {"SCI": ["Science", "", ""], "BOT": ["Botany", "SCI", "b@example.edu"]}
        self.rows["units"]["CHE"] = ["Chemistry", "SCI", ""]
        for n in range(7):
            self.hire(n)
        for event in [*[Campus.publish] * 8, *[Campus.deposit, Campus.achieve] * 2]:
            event(self)
        self.feeds = [*ALWAYS, *self.chance.sample([feed for feed in HEADERS if feed not in ALWAYS], further_feeds)]
        settings = {feed: 'refers = { person = "staff" }' for feed, header in HEADERS.items() if "person_id" in header}
        settings |= {"": 'iri_key = "the same in every history"', "grants": 'refers = { pi_id = "staff" }'}
        for place, line in self.chance.sample(SETTINGS, self.chance.randrange(4)):
            settings[place] = f"{settings.get(place, '')}\n{line}"
        self.site = Site(folder, settings=settings, production='kind = "dump"\npath = "production.nt"')
        self.workspace, self.options, self.emptied = Workspace(folder, who="curator"), [], None

    def night(self):
        """Writes the feeds and the dump, each in a new order, and runs a night."""
        for feed in self.feeds:
            text, rows = io.StringIO(), self.rows[feed]
            shuffled = self.chance.sample([[key, *row] for key, row in rows.items()], len(rows))
            csv.writer(text).writerows([["id", *HEADERS[feed].split(",")], *shuffled * (feed != self.emptied)])
            self.site.feed(**{feed: text.getvalue()})
        self.write_dump()
        self.site.night(*self.options, expect=(0, 1, 3))
        if not self.site.status:  # too much had vanished
            self.site.night("--accept", "production", expect=(0, 3))
        self.options, self.emptied = [], None

    def write_dump(self):
        lines = self.chance.sample(sorted(self.triples), len(self.triples))
        (self.site.folder / "production.nt").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")

    def day(self):
        """Most of what is pending is loaded, and a few things happen."""
        for event in self.chance.sample(BEFORE_LOADING, self.chance.randrange(3)):
            self.attempt(event)
        self.attempt(self.chance.choice([Campus.apply] * 5 + [Campus.load] * 3 + [Campus.apply_some, Campus.rest]))
        for event in self.chance.sample(EVENTS, self.chance.choice([0, 2, 3, 4, 5])):
            self.attempt(event)

    def attempt(self, event):
        """A refusal changes nothing, and so is a day like any other."""
        try:
            event(self)
        except (IngestError, IndexError):  # the latter from choosing among nothing
            return

    # Production takes in our changes.

    def load(self, folder="pending"):
        for name, change in (("retract.nt", self.triples.difference_update), ("add.nt", self.triples.update)):
            change((self.site.folder / folder / name).read_text(encoding="utf-8").splitlines())

    def apply(self):
        self.site.run("approve", "--all")
        self.apply_some()

    def apply_some(self):
        self.workspace.approve(*[change["id"] for change in self.workspace.changes() if self.chance.random() < 0.6])
        if folder := self.workspace.apply().exported_to:
            self.load(folder)

    def rest(self):
        pass

    # The feeds change.

    def row(self, feed):
        return self.chance.choice(list(self.rows[feed].values()))

    def key(self, feed):
        return self.chance.choice(list(self.rows[feed]))

    def add(self, feed, *row):
        self.serial += 1
        self.rows[feed][self.serial] = list(row)

    def names(self, count):
        chosen = self.chance.sample(range(12), count)
        return "|".join(f"{FAMILIES[n]}, {GIVEN[n][: self.chance.choice([1, 9])]}" for n in chosen)

    def words(self, count, between=" "):
        return between.join(self.chance.sample(WORDS, count))

    def hire(self, n=None):
        n = self.chance.randrange(12) if n is None else n
        person = [GIVEN[n], FAMILIES[n], f"p{n}@example.edu"]
        self.rows["staff"][n] = [*person, "", self.chance.choice(TITLES), self.words(2, "|"), "FacultyMember"]
        self.rows["jobs"][n] = [n, self.key("units"), self.chance.choice(TITLES), 2010 + n, ""]
        if n % 3 == 0:
            self.rows["directory"][f"d{n}"] = [*person, self.chance.choice(TITLES), f"555-01{n:02}"]

    def publish(self):
        venue = self.chance.choice(["Field Notes", "Acta Borealia", f"Letters on {self.words(1)}"])
        self.add("works", self.words(7), self.names(3), venue, 2021, f"10.5555/{self.serial}", self.words(2, "|"))

    def deposit(self):
        title, authors, _, _, doi, _ = self.row("works")
        first = authors.split("|")[0]
        self.add("deposits", title, first, self.chance.choice(ORCIDS), self.chance.choice([2020, 2021]), doi, "")

    def achieve(self):
        person, year = self.key("staff"), self.chance.randrange(2000, 2020)
        self.add("awards", person, self.chance.choice(["Fen Medal", "Reed Prize"]), year)
        self.add("grants", self.words(5), person, self.names(2), "Peat Council", year * 10)
        self.add("education", person, "Ulm University", self.chance.choice(["Ph.D.", "M.Sc."]), year)
        self.add("teaching", person, f"Basics of {self.words(1)}", year, year + 1)
        self.add("memberships", person, self.key("units"), "Chair", year)
        self.add("patents", self.words(4), f"US{self.serial}", self.names(2), year, "")
        self.add("projects", self.words(4), self.names(2), year, self.words(1))

    def rename(self):
        self.row("staff")[self.chance.randrange(2)] += "-Berg"

    def reuse_a_key(self):
        self.row("staff")[:3] = ["Zed", f"Xu{self.words(1)[:3]}", ""]

    def register(self):
        self.row("staff")[3] = self.chance.choice([*ORCIDS, "", "wrong"])

    def promote(self):
        feed, place = self.chance.choice([("staff", 4), ("directory", 3), ("jobs", 2)])
        self.row(feed)[place] = self.chance.choice(TITLES)

    def move(self):
        self.row("jobs")[self.chance.randrange(2)] = self.chance.choice([self.key("units"), self.key("staff")])

    def retitle(self):
        self.row(self.chance.choice(["works", "units", "grants", "patents"]))[0] += " again"

    def revise(self):
        self.row("works")[1], self.row("works")[5] = self.names(self.chance.randrange(1, 5)), self.words(2, "|")

    def redate(self):
        feed, place = self.chance.choice([("works", 3), ("awards", 2), ("patents", 4), ("teaching", 3), ("jobs", 4)])
        self.row(feed)[place] = self.chance.choice(["2022", "2021-03", "2021-03-04", ""])

    def rekey(self):
        feed = self.chance.choice(["works", "jobs", "directory", "grants"])
        self.add(feed, *self.rows[feed].pop(self.key(feed)))

    def drop(self):
        for feed in self.chance.sample([feed for feed, rows in self.rows.items() if len(rows) > 1], 2):
            del self.rows[feed][self.key(feed)]

    def leave(self):
        person = self.key("staff")
        for feed in ["staff", *self.chance.sample(["jobs", "directory"], self.chance.randrange(3))]:
            self.rows[feed].pop(f"d{person}" if feed == "directory" else person, None)

    def send_an_empty_file(self):
        self.emptied = self.chance.choice(self.feeds)
        self.options += ["--accept", self.emptied] * (self.chance.random() < 0.3)

    # People edit VIVO.

    def triple(self, text=""):
        return self.chance.choice(sorted(line for line in self.triples if text in line))

    def entity(self, word):
        return self.chance.choice(sorted({line.split()[0][1:-1] for line in self.triples if _is_about(line, word)}))

    def delete_a_triple(self):
        self.triples.remove(self.triple(self.chance.choice(["", "#type>", "#relates>"])))

    def delete_a_node(self):
        node = self.triple().split()[0]
        self.triples = {line for line in self.triples if node not in line}

    def edit_a_text(self):
        line = self.triple(self.chance.choice(['"@', "vcard/ns#title>", "Name>"]))
        self.triples = self.triples - {line} | {line.replace('"@', self.chance.choice(['son"@', ' & co"@']))}

    def add_a_second_value(self):
        self.triples.add(self.triple('"@').replace('"@', ' too"@'))

    def share_a_date(self):
        one, other = self.triple("#dateTimeValue>"), self.triple("#dateTimeValue>")
        self.triples = self.triples - {one} | {" ".join(one.split()[:2] + other.split()[2:])}

    def confirm_an_id(self):
        person, _, orcid, _ = self.triple("#orcidId>").split()
        self.triples.add(f"{orcid} {CONFIRMED} {person} .")

    def enter_a_duplicate(self):
        self.serial += 1
        iri = self.entity(self.chance.choice(["person", "work", "journal"]))
        copy = f"{iri.rpartition('/')[0]}/n{self.serial}"
        self.triples |= {line.replace(iri, copy) for line in self.triples if iri in line}

    # The curator acts.

    def answer(self):
        questions = self.workspace.questions()
        for question in self.chance.sample(questions, min(2, len(questions))):
            answer = self.chance.choice(sorted(question["answers"]))
            self.workspace.decide(question["id"], answer, self.entity("person") if answer == "merged" else "1")

    def reject(self):
        change = self.chance.choice(self.workspace.changes())["id"]
        self.workspace.reject(self.chance.choice([change, f"{change}.1"]))

    def reopen(self):
        decided = {row["id"] for row in self.site.json("history", "--decisions", 999)}
        self.workspace.reopen(self.chance.choice(sorted(each for each in decided if each.startswith("q"))))

    def merge(self):
        word = self.chance.choice(["person", "work", "journal", "organization"])
        self.workspace.merge(self.entity(word), self.entity(word))

    def split(self):
        feed = self.chance.choice(["directory", "deposits", "staff"])
        record = f"{feed}:{self.key(feed)}"
        self.workspace.split(self.workspace.why(record)["iri"], record)

    def disown(self):
        authorship, _, person, _ = self.triple("#relates> <https://vivo.example.edu/individual/person").split()
        self.workspace.split(person, authorship[1:].rpartition("-")[0])

    def undo(self):
        self.workspace.undo(self.chance.choice(self.site.json("history")[:2])["run"])

    def suppress(self):
        self.workspace.suppress(f"staff:{self.key('staff')}")

    def lift(self):
        for key in self.rows["staff"]:
            self.site.run("suppress", "--lift", f"staff:{key}", expect=(0, 2))

    def take_over(self):
        self.workspace.take_over(self.chance.choice(["staff", "works"]), confirm=True)

    def rematch(self):
        self.options.append("--rematch")


def _is_about(line, word):
    name = line.split()[0].rpartition("/")[2]
    return name.count("-") == 1 and name.startswith(word)


IN_FEEDS = [
    *[Campus.hire, Campus.publish, Campus.rename, Campus.register, Campus.promote, Campus.revise, Campus.drop] * 2,
    *[Campus.deposit, Campus.achieve, Campus.reuse_a_key, Campus.move, Campus.retitle, Campus.redate, Campus.rekey],
    *[Campus.leave, Campus.send_an_empty_file],
]
IN_VIVO = [
    *[Campus.delete_a_triple, Campus.delete_a_node, Campus.edit_a_text] * 2,
    *[Campus.add_a_second_value, Campus.share_a_date, Campus.confirm_an_id, Campus.enter_a_duplicate],
]
BY_CURATOR = [Campus.merge, Campus.merge, Campus.split, Campus.disown, Campus.suppress, Campus.lift, Campus.take_over]
EVENTS = [*IN_FEEDS, *IN_VIVO, *BY_CURATOR, Campus.rematch]
BEFORE_LOADING = [*[Campus.answer] * 4, *[Campus.reject] * 2, Campus.reopen, Campus.undo]
