"""Times `profile` on an invented table, and the quality stage's share of each night of an invented university.

Usage: python benchmarks/quality.py profile [--rows 1000000]
       python benchmarks/quality.py night [--works 100000]      (needs ../shared)

Processor seconds stand beside wall seconds, which say little on a busy machine.
"""

import argparse
import pkgutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest import mock

from night import TOOLS, load_pending

from ingest import Workspace
from ingest.pipeline.tables import Tables, quoted
from ingest.quality.profiling import profile_file

STAFF = """
select lpad(n::varchar, 8, '0') as id,
    'Name' || translate((hash(n) % 50000)::varchar, '0123456789', 'aeioulmnrt') as name,
    'p' || n || '@example.edu' as email, if(n % 500 = 0, '999-999-9999', '352-555-' || (1000 + n % 9000)) as phone,
    'U' || n % 800 as unit, 'College ' || if(n % 9973 = 0, 99, n % 800 // 50) as college,
    ['Professor', 'Lecturer', 'LECTURER', 'n/a'][n % 4 + 1] as title, 30000 + (hash(n + 1) % 9000000) / 100 as salary,
    date '1990-01-01' + (hash(n + 2) % 12000)::int as start, if(n % 3 = 0, start + (n % 2000)::int, null) as finish
from range({}) rows(n)"""
# Every place where a night without rules of its own enters the stage.
STAGE = {
    "rules": ["quality.rules.check_records", "sources.cleaning.repair_encodings"],
    "metrics, audit and feedback": ["quality.gate.measure_extraction", "quality.history.keep"],
    "the rest": [
        "quality.history.recall",
        "sources.reading.start_quality",
        "quality.gate._flag_changed_columns",
        "quality.gate.apply_overrides",
        "quality.gate.note_changes",
        "merge.claims.settle_disagreements",
        "merge.outcomes.ask_about_disagreements",
    ],
}


@contextmanager
def timed(totals: Counter, name: str) -> Iterator[None]:
    wall, processor = time.perf_counter(), time.process_time()
    yield
    totals.update({(name, "wall"): time.perf_counter() - wall, (name, "processor"): time.process_time() - processor})


def time_profile(folder: Path, rows: int) -> None:
    with Tables() as db:
        db.run(f"copy ({STAFF.format(rows)}) to {quoted(folder / 'staff.csv')}")
    with timed(totals := Counter(), "profile"):
        found = profile_file(folder / "staff.csv")
    seconds = ", ".join(f"{total:.1f} s {clock}" for (_, clock), total in totals.items())
    print(f"{found['rows']:,} rows of {len(found['fields'])} columns: {seconds}")


def time_night(folder: Path, name: str) -> None:
    totals: Counter = Counter()
    with ExitStack() as patches:
        for part, targets in STAGE.items():
            for target in targets:
                original: Callable[..., object] = pkgutil.resolve_name(f"ingest.{target}")
                patches.enter_context(mock.patch(f"ingest.{target}", timed(totals, part)(original)))
        with timed(totals, "night"):
            Workspace(folder).nightly()
    for clock in ("wall", "processor"):
        without = totals["night", clock] - sum(totals[part, clock] for part in STAGE)
        added = ", ".join(f"{part} {totals[part, clock] / without:+.1%}" for part in STAGE)
        print(f"{name}, {clock}: {without:.2f} s without the stage; {added}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["profile", "night"])
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--works", default="100000")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if given.what == "profile":
            return time_profile(Path(scratch), given.rows)
        for night, name in enumerate(["first night", "night after the first load", "ordinary night"]):
            options = ["--works", given.works, "--night", str(night)]
            subprocess.run([sys.executable, TOOLS / "make-university", scratch, *options], check=True)
            time_night(Path(scratch), name)
            load_pending(Path(scratch))
    return None


if __name__ == "__main__":
    main()
