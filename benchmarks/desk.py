"""Times the review desk over HTTP with 100,000 pending changes.

Usage: python benchmarks/desk.py FOLDER [CHANGES]
The workspace is made in FOLDER once, and each run works on a copy. Processor time is the whole process's.
"""

import json
import random
import re
import shutil
import sys
import tempfile
import threading
import time
from pathlib import Path

import requests

from ingest.workspace import Workspace

SYLLABLES = [first + second for first in "bdfghklmnprstvz" for second in ("a", "e", "i", "o", "u", "an", "er", "il")]
KINDS = {"units": "organizations", "staff": "people", "jobs": "positions"}
UNITS = 200
ROUNDS = 10


def make_workspace(folder, changes):
    """A first night: a fifth of the changes are people, and the others their positions."""
    dice = random.Random(1)

    def word(length):
        return "".join(dice.choices(SYLLABLES, k=length)).capitalize()

    people = changes // 5
    feeds = {
        "units": ["id,name", *(f"U{n},Department of {word(4)}" for n in range(UNITS))],
        "staff": [
            "id,given_name,family_name,email,title",
            *(f"{n},{word(2)},{word(3)},p{n}@example.edu,Lecturer" for n in range(people)),
        ],
        "jobs": [
            "id,person_id,organization_id,title,start",
            *(
                f"J{n},{n % people},U{dice.randrange(UNITS)},Lecturer,{2000 + n // people}"
                for n in range(changes - people - UNITS)
            ),
        ],
    }
    folder.mkdir(parents=True, exist_ok=True)
    config = 'namespace = "https://vivo.example.edu/individual/"\n'
    for name, lines in feeds.items():
        (folder / f"{name}.csv").write_text("\n".join(lines), encoding="utf-8")
        config += f'[sources.{name}]\nkind = "{KINDS[name]}"\npath = "{name}.csv"\nmatch = "identifiers"\n'
    (folder / "ingest.toml").write_text(config, encoding="utf-8")
    Workspace(folder).nightly()


def timed(call, *arguments, **options):
    wall, processor = time.perf_counter(), time.process_time()
    call(*arguments, **options).raise_for_status()
    return time.perf_counter() - wall, time.process_time() - processor


def report(name, times):
    wall, processor = (sorted(column)[int(len(column) * 0.95)] * 1000 for column in zip(*times, strict=True))
    print(f"{name:<44}{len(times):>6}{wall:>10,.0f}{processor:>14,.0f}", flush=True)


def time_pages(client, url):
    listing = client.get(f"{url}/changes?kind=people").text
    change, entity = (re.search(f'href="({start}[^"]+)"', listing)[1] for start in ("/changes/c", r"/entity\?"))
    unit = re.search(r'<option value="(http[^"]+)"', listing)[1]
    paths = ["/", "/changes", "/changes?page=2000", "/changes?q=ban", "/changes?source=staff&type=new"]
    paths += [f"/changes?unit={unit}", change, entity, "/questions", "/search?q=ban", "/history", "/quality", "/query"]
    times = {path: [timed(client.get, url + path) for _ in range(ROUNDS)] for path in paths}
    for path, taken in times.items():
        report(path[:42], taken)
    report("all pages", [one for taken in times.values() for one in taken])
    return change, re.search(r'name="csrf" value="([^"]+)"', listing)[1]


def time_reconciling(client, url, folder):
    staff = (folder / "staff.csv").read_text(encoding="utf-8").splitlines()[1:]
    times = []
    for batch in range(ROUNDS + 1):
        names = [" ".join(row.split(",")[1:3]) for row in staff[batch * 10 : batch * 10 + 10]]
        queries = {f"q{n}": {"query": name, "type": "people"} for n, name in enumerate(names)}
        times.append(timed(client.post, f"{url}/reconcile", {"queries": json.dumps(queries)}))
    report("reconciling ten names, the first time", times[:1])
    report("reconciling ten names", times[1:])


def measure(folder):
    from ingest.web.server import Server
    from ingest.web.settings import Settings

    server, client = Server(Workspace(folder), Settings(port=0)), requests.Session()
    client.trust_env = False
    threading.Thread(target=server.run, daemon=True).start()
    url = server.url
    print(f"{'95th percentile':<44}{'times':>6}{'wall ms':>10}{'processor ms':>14}")
    report("loading the night", [timed(client.get, server.entrance)])
    change, csrf = time_pages(client, url)
    time_reconciling(client, url, folder)
    form = {"csrf": csrf, "night": 1, "verdict": "approved", "seen": "pending"}
    report("approving one", [timed(client.post, url + change, form)])
    report("approving all", [timed(client.post, f"{url}/changes", form)])
    server.close()
    print(Workspace(folder).status()["changes"])


if __name__ == "__main__":
    kept = Path(sys.argv[1])
    if not (kept / "pending").exists():
        make_workspace(kept, int(sys.argv[2]) if len(sys.argv) > 2 else 100_000)
    with tempfile.TemporaryDirectory() as scratch:
        measure(shutil.copytree(kept, Path(scratch) / "site", ignore=shutil.ignore_patterns("staging-*")))
