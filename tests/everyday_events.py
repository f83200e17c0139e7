"""An invented university whose truth is known, and the everyday events that shake its keys and names."""

import csv
import io
import random
from collections import Counter
from dataclasses import dataclass, field
from itertools import count

from stdnum.iso7064 import mod_11_2

# Few names, so that namesakes are common.
GIVEN = [
    "Anna",
    "Anne",
    "Maria",
    "Mario",
    "Marta",
    "Wei",
    "Wen",
    "Jun",
    "Jing",
    "Li",
    "Omar",
    "Omer",
    "Paul",
    "Paula",
    "Daniel",
    "Daniela",
    "Sara",
    "Sami",
    "Ines",
    "Ivan",
    "Noor",
    "Hana",
    "Hugo",
    "Tomas",
    "Elena",
    "Erik",
    "Ravi",
    "Rita",
    "Kofi",
    "Lena",
    "Yuki",
    "Pia",
    "Osric",
    "Mirela",
    "Tamsin",
    "Bela",
    "Chidi",
    "Dara",
    "Femi",
    "Goran",
]
FAMILY = [
    "Zhang",
    "Zhang",
    "Zhang",
    "Wang",
    "Wang",
    "Li",
    "Chen",
    "Kim",
    "Lee",
    "Rossi",
    "Russo",
    "Garcia",
    "Silva",
    "Novak",
    "Kumar",
    "Singh",
    "Smith",
    "Berg",
    "Lund",
    "Quaye",
    "Pell",
    "Okoro",
    "Sato",
    "Haddad",
    "Moreau",
    "Keller",
    "Costa",
    "Marsh",
    "Holt",
    "Varga",
    "Tamm",
    "Brandt",
    "Oduya",
    "Niu",
    "Ames",
    "Dunn",
    "Ferro",
    "Iyer",
    "Jansen",
    "Koval",
    "Mbeki",
    "Nagy",
    "Ortiz",
    "Petrov",
    "Reyes",
    "Sousa",
    "Toth",
    "Ueda",
    "Vidal",
    "Weiss",
]
OUTSIDERS = [
    "Abara",
    "Bixby",
    "Corvin",
    "Drexel",
    "Esten",
    "Fallow",
    "Grieve",
    "Hurd",
    "Ingram",
    "Jolley",
    "Kestrel",
    "Lathe",
    "Munro",
    "Nesbit",
]
TOPICS = [
    "moss",
    "peat",
    "zeolite",
    "heron",
    "lichen",
    "glacier",
    "graphene",
    "dialect",
    "sonnet",
    "tariff",
    "enzyme",
    "neuron",
    "plasma",
    "coral",
    "basalt",
    "ballad",
    "vaccine",
    "turbine",
    "estuary",
    "fresco",
    "ledger",
    "quasar",
    "ribosome",
    "savanna",
    "textile",
    "tundra",
    "isotope",
    "lagoon",
    "mosaic",
    "nitrate",
    "orchard",
    "pollen",
    "rhetoric",
    "sediment",
    "terrace",
    "urchin",
    "viaduct",
    "walnut",
    "yeast",
    "zircon",
    "aquifer",
    "bronze",
    "canopy",
    "delta",
]
ASPECTS = [
    "storage",
    "growth",
    "decay",
    "mapping",
    "dynamics",
    "history",
    "structure",
    "transport",
    "policy",
    "imaging",
]
RANKS = ["Lecturer", "Reader", "Professor", "Research Fellow"]
# Each source's kind and columns. A column that ends in _id holds another thing's key.
SOURCES = {
    "units": ("organizations", "name"),
    "staff": ("people", "given_name family_name title email orcid"),
    "jobs": ("positions", "person_id organization_id title start"),
    "memberships": ("memberships", "person_id organization_id title start"),
    "courses": ("courses", "title credits"),
    "teaching": ("teaching", "person_id course_id start"),
    "awards": ("awards", "person_id award date"),
    "education": ("education", "person_id organization degree end"),
    "works": ("publications", "title year doi authors authors.orcid"),
    "grants": ("grants", "title award_number start principal_investigators_id"),
    "patents": ("patents", "title number"),
    "projects": ("projects", "title start"),
}
SIZES = {"units": 8, "staff": 60, "courses": 10, "works": 70, "grants": 15, "patents": 8, "projects": 8}
SIZES |= dict.fromkeys(["memberships", "teaching", "awards", "education"], 12)


@dataclass(eq=False)
class Thing:
    source: str
    key: int
    values: dict
    listed: bool = True
    past: list = field(default_factory=list)  # its values on each night

    def names(self, other):
        return any(value is other for value in self.values.values())


class Campus:
    def __init__(self, seed):
        self.random, self.serial, self.things, self.events = random.Random(seed), count(1000), [], Counter()
        self.used = set()
        for source, size in SIZES.items():
            for _ in range(size):
                self.add(source)

    def listed(self, source):
        return sorted((t for t in self.things if t.listed and t.source == source), key=lambda thing: thing.key)

    def pick(self, source):
        return self.random.choice(self.listed(source))

    def add(self, source, key=None):
        """Nobody gets a second role in one place, which could not be told from a correction of the first."""
        while True:
            values = self._invent(source)
            role = [values.get(name) for name in ("organization_id", "course_id", "award", "organization")]
            others = [
                thing for thing in self.things if thing.source == source and thing.names(values.get("person_id", self))
            ]
            if not any(part and part in other.values.values() for other in others for part in role):
                break
        self.things.append(thing := Thing(source, key or self._free_key(source), values))
        if source == "staff":
            self._employ(thing)
        return thing

    def _free_key(self, source):
        return 1 + max((thing.key for thing in self.listed(source)), default=0)

    def _employ(self, person, start=None):
        values = {"person_id": person, "organization_id": self.pick("units"), "title": person.values["title"]}
        self.things.append(Thing("jobs", self._free_key("jobs"), values | {"start": start or self._day()}))

    def _day(self):
        return f"{self.random.randint(1995, 2024)}-{self.random.randint(1, 12):02}-01"

    def _title(self):
        one, other, third = self.random.sample(TOPICS, 3)
        while (title := f"{one.title()} {self.random.choice(ASPECTS)} in {other} and {third}") in self.used:
            third = self.random.choice(TOPICS)
        self.used.add(title)
        return title

    def _email(self, given, family):
        return f"{given[0]}{family}{next(self.serial)}@example.edu".lower()

    def _orcid(self):
        digits = f"00000002{self.random.randrange(10**7):07}"
        digits += mod_11_2.calc_check_digit(digits)
        return "-".join(digits[n : n + 4] for n in range(0, 16, 4))

    def _byline(self, person):
        orcid = person.values["orcid"] if self.random.random() < 0.5 else ""
        return (person, f"{person.values['family_name']}, {person.values['given_name']}", orcid)

    def _invent(self, source):
        choice, sometimes = self.random.choice, lambda value: value if self.random.random() < 0.5 else ""
        if source == "staff":
            given, family = choice(GIVEN), choice(FAMILY)
            named = {"given_name": given, "family_name": family, "email": self._email(given, family)}
            return named | {"title": choice(RANKS), "orcid": sometimes(self._orcid())}
        if source == "units":
            while (name := f"Department of {choice(TOPICS).title()} {choice(ASPECTS).title()}") in self.used:
                pass
            self.used.add(name)
            return {"name": name}
        if source == "works":
            team = [self._byline(person) for person in self.random.sample(self.listed("staff"), choice([1, 1, 2]))]
            team += [(None, f"{family}, {choice(GIVEN)}", "") for family in self.random.sample(OUTSIDERS, 2)]
            doi = sometimes(f"10.5555/w{next(self.serial)}")
            return {"title": self._title(), "year": self._day()[:4], "doi": doi, "team": team}
        if source in ("courses", "patents", "projects", "grants"):
            details = {
                "courses": lambda: {"credits": choice("3456")},
                "patents": lambda: {"number": sometimes(f"US {next(self.serial)}321")},
                "projects": lambda: {"start": self._day()},
                "grants": lambda: {
                    "award_number": sometimes(f"AB-{next(self.serial)}77"),
                    "start": self._day(),
                    "principal_investigators_id": self.pick("staff"),
                },
            }
            return {"title": self._title()} | details[source]()
        role = {
            "jobs": lambda: {"organization_id": self.pick("units"), "start": self._day(), "title": choice(RANKS)},
            "memberships": lambda: {"organization_id": self.pick("units"), "start": self._day(), "title": "Member"},
            "teaching": lambda: {"course_id": self.pick("courses"), "start": self._day()},
            "awards": lambda: {"award": f"{choice(OUTSIDERS)} Medal", "date": self._day()},
            "education": lambda: {"organization": f"{choice(OUTSIDERS)} University", "end": self._day()},
        }
        return {"person_id": self.pick("staff")} | role[source]()

    def remove(self, thing):
        thing.listed = False
        for other in self.things:
            if other.names(thing) and other.source == "grants":
                other.values = other.values | {"principal_investigators_id": ""}
            elif other.names(thing):
                other.listed = False

    def play(self, events):
        acts = [self.renumber, self.exchange, self.reuse, self.marry, self.correct_author, self.leave, self.rehire]
        for act in self.random.choices(acts, [2, 3, 3, 1, 1, 1, 1], k=events):
            act()
            self.events[act.__name__] += 1

    def _any_source(self):
        source = self.random.choice([*SOURCES, "staff", "staff", "jobs", "works", "works"])
        while len(self.listed(source)) < 5:
            self.add(source)
        return source

    def renumber(self):
        """A row is deleted or put in, and the keys are the rows' numbers."""
        source = self._any_source()
        if self.random.random() < 0.5:
            self.remove(self.pick(source))
        else:
            self.add(source, self.pick(source).key - 0.5)
        for number, thing in enumerate(self.listed(source), 1):
            thing.key = number

    def exchange(self):
        one = self.pick(source := self._any_source())
        others = [thing for thing in self.listed(source) if thing is not one]
        alike = [t for t in others if source == "staff" and t.values["family_name"] == one.values["family_name"]]
        other = self.random.choice(alike or others)
        one.key, other.key = other.key, one.key

    def reuse(self):
        source = self._any_source()
        free = {t.key for t in self.things if t.source == source} - {thing.key for thing in self.listed(source)}
        if free and self.random.random() < 0.5:
            self.add(source, self.random.choice(sorted(free)))
        else:
            self.remove(former := self.pick(source))
            self.add(source, former.key)

    def marry(self):
        person, family = self.pick("staff"), self.random.choice(FAMILY)
        person.values = person.values | {"family_name": family}
        if self.random.random() < 0.5:
            person.values["email"] = self._email(person.values["given_name"], family)

    def correct_author(self):
        """The work turns out to be a colleague's, if possible one of the same family name."""
        work = self.pick("works")
        (_, name, _), *rest = work.values["team"]
        others = [person for person in self.listed("staff") if all(person is not each[0] for each in rest)]
        others = [person for person in others if self._byline(person)[1] != name]
        alike = [person for person in others if name.startswith(person.values["family_name"] + ",")]
        work.values = work.values | {"team": [self._byline(self.random.choice(alike or others)), *rest]}

    def leave(self):
        self.remove(self.pick("staff"))
        self.add("staff")

    def rehire(self):
        leavers = [thing for thing in self.things if thing.source == "staff" and not thing.listed]
        if not leavers:
            self.leave()
            return
        person = self.random.choice(leavers)
        if self.random.random() < 0.5 or person.key in {thing.key for thing in self.listed("staff")}:
            person.key = self._free_key("staff")
        person.listed = True
        self._employ(person, f"2027-{1 + self.events['rehire'] % 12:02}-01")

    def files(self):
        """Each source's table, as exported tonight."""
        for thing in self.things:
            thing.past += [thing.values] * thing.listed
        return {source: self._table(source, columns.split()) for source, (_, columns) in SOURCES.items()}

    def _table(self, source, columns):
        writer = csv.DictWriter(text := io.StringIO(), ["id", *columns], extrasaction="ignore")
        writer.writeheader()
        for thing in self.listed(source):
            row = {name: value.key if isinstance(value, Thing) else value for name, value in thing.values.items()}
            if team := row.get("team"):
                row |= {"authors": "|".join(each[1] for each in team), "authors.orcid": "|".join(e[2] for e in team)}
            writer.writerow(row | {"id": thing.key})
        return text.getvalue()
