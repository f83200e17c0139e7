"""Disturbs `nightly` and `apply` with faults and SIGKILL, and checks that repeating them ends as an undisturbed run.

    python benchmarks/faults.py [--trials 200] [--first-seed 0]

It needs the VIVO stand-in in ../shared/tools. A seed fixes the faults and the delays before the kills, though not the
instruction that a kill lands on. The pauses between attempts are shortened.
"""

import argparse
import random
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
sys.path.append(str(REPOSITORY / "tests"))

from live.rig import Site, StandIn, stand_in  # noqa: E402

from ingest.pipeline.tables import Tables, quoted  # noqa: E402
from ingest.site.folders import Folders  # noqa: E402

FAULTS = {"update": ["503", "login", "drop", "ignore", "half"], "query": ["503", "login", "drop", "cut"]}
FIRST = {
    "organizations": "id,name,parent_id\nU,Fenland University,\nD,Department of Botany,U\nE,School of Peat,U\n",
    "people": """id,given_name,family_name,email,phone,title
1,Żaneta,Øvrebø-李,z@example.edu,555 0101,Lecturer
2,Mirela,Quaye,m@example.edu,555 0102,Reader
3,Osric,Pell,o@example.edu,,Professor
4,Hanh,Do,h@example.edu,555 0104,Lecturer
""",
    "positions": """id,person_id,organization_id,title,start,end
a,1,D,Lecturer,2019-09-01,
b,2,D,Reader,2011,
c,3,E,Professor,2001-01,2020-06
d,4,E,Lecturer,2021,
""",
}
SECOND = {
    "organizations": "id,name,parent_id\nU,Fenland University,\nD,Department of Plants,U\nE,School of Peat,D\n",
    "people": """id,given_name,family_name,email,phone,title
1,Żaneta,Øvrebø-李,zaneta@example.edu,,Senior Lecturer
2,Mirela,Quaye-Tao,m@example.edu,555 0202,Reader
3,Osric,Pell,,555 0103,Professor Emeritus
5,Lirong,Ma,l@example.edu,555 0105,Lecturer
""",
    "positions": """id,person_id,organization_id,title,start,end
a,1,D,Senior Lecturer,2019-09-01,
b,2,D,Reader,2011,2024
e,5,E,Lecturer,2025,
""",
}


@dataclass
class Reference:
    """One undisturbed night and apply: the workspace before each command, and what came of them."""

    name: str
    folder: Path
    before: set[str]
    seconds: dict[str, float] = field(default_factory=dict)
    pending: list[list[str]] = field(default_factory=list)
    after: set[str] = field(default_factory=set)
    ledger: list[tuple] = field(default_factory=list)


def pending(site: Site) -> list[list[str]]:
    return [site.pending("add.nt"), site.pending("retract.nt")]


def ledger(site: Site) -> list[tuple]:
    """Who owns each value decides what later nights may remove."""
    night = max((site.folder / "state" / "nights").iterdir(), key=lambda folder: int(folder.name))
    with Tables() as db:
        return db.tuples(f"select * exclude (run) from {quoted(night / 'ledger.parquet')} order by all")


def record(site: Site, server: StandIn, name: str, tables: dict[str, str]) -> Reference:
    reference = Reference(name, site.folder.with_name(name), server.triples())
    site.feed(**tables)
    for command in ("nightly", "apply"):
        shutil.copytree(site.folder, reference.folder / command)
        start = time.monotonic()
        site.run(command)
        reference.seconds[command] = time.monotonic() - start
        if command == "nightly":
            reference.pending = pending(site)
            site.run("approve", "--all")
    assert site.loose_ends() == []
    reference.after, reference.ledger = server.triples(), ledger(site)
    return reference


class Trial:
    def __init__(self, seed: int, site: Site, server: StandIn, references: list[Reference], tally: Counter) -> None:
        self.random, self.site, self.server, self.tally = random.Random(seed), site, server, tally
        self.reference = references[seed % 3 > 0]
        self.command = "nightly" if seed % 4 == 0 else "apply"
        self.follow_up = seed % 5 == 0  # a night costs more than all the rest of a trial

    def run(self) -> None:
        site, reference = self.site, self.reference
        self.tally[f"trials of {self.command} on the {reference.name}"] += 1
        shutil.rmtree(site.folder)
        shutil.copytree(reference.folder / self.command, site.folder)
        self.server.restore(reference.before)
        if self.command == "nightly":
            self._until_done("nightly", lambda: pending(site) == reference.pending)
            assert self.server.triples() == reference.before, "a night wrote to production"
            site.run("approve", "--all")
        self._until_done("apply", lambda: self.server.triples() == reference.after)
        assert not Folders(site.folder).runs.unfinished(), "the journal has an unfinished run"
        if self.follow_up:
            self.tally["following nights checked"] += 1
            assert site.loose_ends() == [], "the following night is not empty"
            assert ledger(site) == reference.ledger, "the ledger differs"

    def _until_done(self, command: str, is_right) -> None:
        """Up to three disturbed attempts, and then one left in peace, which must succeed."""
        for _ in range(3):
            kill_after = self.random.uniform(0, self.reference.seconds[command]) if self.random.random() < 0.6 else None
            with self.server.faults(self._faults("update") if command == "apply" else [], self._faults("query")):
                status = self.site.attempt(command, kill_after=kill_after).status
            self.tally[f"{command} " + ("killed" if status == -signal.SIGKILL else f"exited {status}")] += 1
            if status == 0:
                break
            if command == "apply" and self.server.triples() not in (self.reference.before, self.reference.after):
                self._between_attempts()
        else:
            self.site.run(command)
        assert is_right(), f"{command} exited 0 with the wrong result"

    def _between_attempts(self) -> None:
        self.tally["apply stopped with production part written"] += 1
        if self.random.random() < 0.25:
            self.tally["nights before an apply was finished"] += 1
            self.follow_up = True
            self.site.plan()
            assert self.site.pending("feedback.csv")[1:] == [], "a half-applied change was taken for an edit"

    def _faults(self, api: str) -> list[str]:
        """Some faults last longer than the client's patience."""
        plan: list[str] = []
        while len(plan) < 20:
            plan += ["ok"] * self.random.randrange(6)
            plan += [self.random.choice(FAULTS[api])] * self.random.choice([1, 1, 1, 1, 1, 2, 2, 3, 9])
        return plan


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--shared", type=Path, default=REPOSITORY.parent / "shared")
    arguments = parser.parse_args()
    tally: Counter = Counter()
    failed = 0
    with tempfile.TemporaryDirectory() as scratch, stand_in(arguments.shared) as server:
        site = Site(Path(scratch) / "site", server.settings | {"batch_bytes": 9000})
        site.run("check")  # so that the first command that is timed starts warm
        references = [record(site, server, "first load", FIRST), record(site, server, "updates and removals", SECOND)]
        for seed in range(arguments.first_seed, arguments.first_seed + arguments.trials):
            try:
                Trial(seed, site, server, references, tally).run()
            except AssertionError as failure:
                failed += 1
                print(f"Seed {seed} FAILED: {failure}", flush=True)
            print(f"Seed {seed} done", file=sys.stderr)
    for what, count in sorted(tally.items()):
        print(f"{count:5} {what}")
    print(f"{arguments.trials - failed} of {arguments.trials} trials ended as the undisturbed run did")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
