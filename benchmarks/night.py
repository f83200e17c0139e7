"""Times whole nights on an invented university, beside the same night built from separate tools.

Usage: python benchmarks/night.py [--works 100000] [--seed 1] [--morph-python PATH]

It needs ../shared. The stock night runs only with --morph-python, the Python of an environment that has Morph-KGC.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb

from ingest import Workspace

TOOLS = Path(__file__).resolve().parents[2] / "shared" / "tools"


def timed_night(folder: Path, name: str) -> None:
    start = time.monotonic()
    process = subprocess.Popen([sys.executable, "-m", "ingest", "-C", folder, "nightly"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.monotonic() - start
    if status:
        raise SystemExit(f"The {name} failed.")
    site = Workspace(folder)
    figures = {"seconds": round(seconds, 1), "peak_gb": round(usage.ru_maxrss / 2**20, 1), **site.status()["triples"]}
    print(name, json.dumps(figures | {"stages": site.folders.night().report["seconds"]}), flush=True)


def score_author_links(folder: Path) -> None:
    """The first night's links, against the generator's truth."""
    night = Workspace(folder).folders.night()
    right, made, true = duckdb.sql(f"""
        with keys as (select entity, key from {night.table("links")} where not weak),
        bylines as (
            select owner, min(new) filter (field = 'rank')::int as rank, min(new) filter (field = 'person') as person
            from {night.table("edits")} where kind = 'authorships' group by owner, entity),
        made as (
            select w.key as id, rank, p.key as staff
            from bylines join keys w on w.entity = owner join keys p on p.entity = person),
        listed as (
            select id, string_split(true_authors, '|') as staff
            from read_csv('{folder}/truth.csv', all_varchar = true)),
        truth as (
            from (select id, generate_subscripts(staff, 1) as rank, unnest(staff) as staff from listed)
            where staff <> '')
        select (select count(*) from (from made intersect from truth)), (select count(*) from made), count(*) from truth
        """).fetchall()[0]
    print(f"author links: precision {right / made:.4f}, recall {right / true:.4f}", flush=True)


def load_pending(folder: Path) -> None:
    """Brings the dump up to date, as loading the pending files into VIVO would."""
    merge = "comm -23 production.nt pending/retract.nt | sort -m - pending/add.nt > next.nt && mv next.nt production.nt"
    subprocess.run(merge, shell=True, cwd=folder, check=True, env=os.environ | {"LC_ALL": "C"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--works", default="100000")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--morph-python")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for night, name in enumerate(["first night", "night after the first load", "ordinary night"]):
            options = ["--works", given.works, "--seed", given.seed, "--night", str(night)]
            subprocess.run([sys.executable, TOOLS / "make-university", folder, *options], check=True)
            timed_night(folder, name)
            if night == 0:
                score_author_links(folder)
            load_pending(folder)
            if given.morph_python and night:
                stock = [sys.executable, TOOLS / "peers/stock_night.py", folder, given.morph_python]
                stages = subprocess.run(stock, check=True, stdout=subprocess.PIPE, text=True).stdout
        if given.morph_python:
            print("stock night", stages.strip())


if __name__ == "__main__":
    main()
