"""Times `vivo-ingest apply` beside posting the same requests blindly, on the VIVO stand-in and on Oxigraph.

    python benchmarks/apply.py [--works 1550] [--runs 3]

It needs ../shared/tools. `apply` is timed as a whole process. The blind client has its requests ready, and only encodes
and posts them. Every measurement has a new, empty server. The two take turns, and their results must agree.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
sys.path.append(str(REPOSITORY / "tests"))

from live import rig  # noqa: E402

from ingest import Workspace  # noqa: E402

Start = Callable[[], AbstractContextManager[rig.Server]]


def command(folder: Path, *arguments: str) -> None:
    program = Path(sys.executable).with_name("vivo-ingest")
    environment = os.environ | rig.ENVIRONMENT
    subprocess.run([program, "-C", folder, *arguments], env=environment, check=True, stdout=subprocess.DEVNULL)


def time_blind(server: rig.Server, planned: Path) -> float:
    updates = list(Workspace(planned).requests())
    start = time.perf_counter()
    for update in updates:
        server.update(update)
    return time.perf_counter() - start


def time_apply(server: rig.Server, planned: Path) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(planned, Path(scratch) / "site")
        rig.point_at(folder / "ingest.toml", server.settings)
        start = time.perf_counter()
        command(folder, "apply")
        return time.perf_counter() - start


def compare(name: str, start: Start, planned: Path, runs: int) -> None:
    seconds: dict[Callable, list[float]] = {time_blind: [], time_apply: []}
    results = set()
    for _ in range(runs):
        for way, times in seconds.items():
            with start() as server:
                times.append(way(server, planned))
                results.add(frozenset(server.triples()))
    if len(results) > 1:
        sys.exit(f"{name}: the results DIFFER")
    blind, ours = map(statistics.median, seconds.values())
    ratios = ", ".join(f"{second / first:.2f}" for first, second in zip(*seconds.values(), strict=True))
    print(f"{name}, {len(results.pop()):,} triples: blind {blind:.1f} s, apply {ours:.1f} s", end="")
    print(f", {ours / blind:.2f} times as long (run by run: {ratios})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--works", type=int, default=1550, help="of an invented university; each is about 65 triples")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--shared", type=Path, default=REPOSITORY.parent / "shared")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        planned = Path(scratch) / "planned"
        invent = [sys.executable, arguments.shared / "tools" / "make-university", planned]
        subprocess.run([*invent, "--works", str(arguments.works)], check=True, stdout=subprocess.DEVNULL)
        command(planned, "nightly")
        command(planned, "approve", "--all")
        compare("Oxigraph", rig.oxigraph, planned, arguments.runs)
        compare("VIVO stand-in", partial(rig.stand_in, arguments.shared), planned, arguments.runs)


if __name__ == "__main__":
    main()
