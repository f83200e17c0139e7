"""Times two nights on sites with an awkward shape, each beside an evenly shaped site of the same size.

Usage: python benchmarks/shapes.py [SHAPE ...] [--keep DIR]

All data is invented. Before the second night the first is loaded, a second source lists all staff under keys of its
own, a tenth more works appear, the first work gains a first author, and one position in a hundred gets a new key.
"""

import argparse
import csv
import random
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from measuring import COMMAND, measure

SYLLABLES = [consonant + vowel for consonant in "bdfghjklmnprstvz" for vowel in "aeiou"]
CONFIG = 'namespace = "https://vivo.example.edu/individual/"\n\n[production]\nkind = "dump"\npath = "production.nt"\n'


@dataclass(frozen=True)
class Shape:
    staff: int = 5000
    positions: int = 5000
    units: int = 100
    works: int = 1000
    family_name: str = ""  # of everyone
    longest_list: int = 5


PAIRS = {
    "wang": (Shape(works=2000, family_name="Wang"), Shape(works=2000)),
    "authors": (Shape(longest_list=5000), Shape(works=2000)),
    "positions": (Shape(10_000, 50_000, units=1), Shape(10_000, 50_000, units=500)),
}


class Site:
    """Staff write in teams of five. Two bylines in five have only an initial, and two in five are strangers."""

    def __init__(self, folder: Path, shape: Shape) -> None:
        self.folder, self.shape, self.random = folder, shape, random.Random(1)
        self.given_names = [self._word(2) for _ in range(1500)]
        self.words = [self._word(4) for _ in range(5000)]
        self.units = self.random.sample(sorted(set(self.words)), shape.units)
        self.staff = [self._name() for _ in range(shape.staff)]
        self.works = [self._work(n, 5 if n else shape.longest_list) for n in range(shape.works)]

    def _word(self, syllables: int) -> str:
        return "".join(self.random.choices(SYLLABLES, k=syllables)).title()

    def _name(self) -> tuple[str, str]:
        return self.shape.family_name or self._word(3), self.random.choice(self.given_names)

    def _work(self, number: int, length: int) -> list[str]:
        team = self.random.randrange(0, self.shape.staff - length + 1, 5)
        ours = self.random.sample(range(team, team + length), length * 3 // 5)
        authors = [
            (*self.staff[n], f"Department of {self.units[n % len(self.units)]}, Example University") for n in ours
        ]
        authors += [(*self._name(), "Other Institute") for _ in range(length - len(ours))]
        self.random.shuffle(authors)
        names = [f"{family}, {given[0] if self.random.random() < 0.4 else given}" for family, given, _ in authors]
        title = " ".join(self.random.sample(self.words, 8)).capitalize()
        venue = f"Journal of {self.words[team % 499]}"
        return [f"W{number}", title, "|".join(names), "|".join(place for *_, place in authors), venue, "2020"]

    def write_first_night(self) -> None:
        self.folder.mkdir(parents=True)
        (self.folder / "ingest.toml").write_text(CONFIG)
        (self.folder / "production.nt").touch()
        units = [[f"D{n}", f"Department of {name}", "U"] for n, name in enumerate(self.units)]
        self._add("organizations", "organizations", "id name parent_id", [["U", "Example University", ""], *units])
        self._add("people", "people", "id family_name given_name email", self._people("P"))
        self._add("positions", "positions", "id person_id organization_id title start", self._positions("J"))
        self._add("publications", "publications", "id title authors affiliations venue year", self.works)

    def write_second_night(self) -> None:
        load = "LC_ALL=C sort pending/add.nt > production.nt"
        subprocess.run(load, shell=True, cwd=self.folder, check=True)
        self.works[0][2:4] = "Newcomer, Ann|" + self.works[0][2], "Other Institute|" + self.works[0][3]
        self.works += [self._work(len(self.works) + n, 5) for n in range(len(self.works) // 10)]
        self._write("publications", "id title authors affiliations venue year", self.works)
        self._write("positions", "id person_id organization_id title start", self._positions("K"))
        self._add("directory", "people", "id family_name given_name email", self._people("Q"))

    def _people(self, prefix: str) -> list[list[str]]:
        return [[f"{prefix}{n}", *name, f"u{n}@example.edu"] for n, name in enumerate(self.staff)]

    def _positions(self, prefix: str) -> Iterable[list[str]]:
        for n in range(self.shape.positions):
            turn, person = divmod(n, self.shape.staff)
            key = f"{'J' if n % 100 else prefix}{n}"
            yield [key, f"P{person}", f"D{person % self.shape.units}", "Lecturer", f"{2000 + turn}-01-01"]

    def _add(self, source: str, kind: str, header: str, rows: Iterable[list[str]]) -> None:
        self._write(source, header, rows)
        refers = 'refers = { person_id = "people" }\n' * (kind == "positions")
        with (self.folder / "ingest.toml").open("a") as config:
            config.write(f'\n[sources.{source}]\nkind = "{kind}"\npath = "{source}.csv"\n{refers}')

    def _write(self, source: str, header: str, rows: Iterable[list[str]]) -> None:
        with (self.folder / f"{source}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([header.split(), *rows])


def timed_night(folder: Path) -> str:
    return "{:.1f} | {:.1f}".format(*measure([COMMAND, "-C", folder, "nightly"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=f"any of {', '.join(PAIRS)}; by default all")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="build the sites here, and leave them")
    given = parser.parse_args()
    if unknown := set(given.shapes) - set(PAIRS):
        parser.error(f"there is no shape {min(unknown)}")
    print("| Site | First night, s | GB | Second night, s | GB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in given.shapes or PAIRS:
            for label, shape in zip((name, f"{name}-even"), PAIRS[name], strict=True):
                site = Site((given.keep or Path(scratch)) / label, shape)
                site.write_first_night()
                first = timed_night(site.folder)
                site.write_second_night()
                print(f"| {label} | {first} | {timed_night(site.folder)} |", flush=True)


if __name__ == "__main__":
    main()
