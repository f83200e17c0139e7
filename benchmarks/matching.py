"""Times `vivo-ingest match` beside bib-dedupe on the publication sets, as whole processes, and scores both.

    python -m venv /tmp/peer && /tmp/peer/bin/pip install bib-dedupe
    python benchmarks/matching.py /tmp/peer/bin/python [--runs 3]

The scorer, the peer's script and the sets are read from the folder ../shared.
"""

import argparse
import runpy
import shlex
import statistics
import sys
from pathlib import Path

SHARED = Path(__file__).resolve().parent.parent.parent / "shared"


def compare(commands: list[str], folder: Path, runs: int) -> str:
    """One line of the table. The commands take turns, so that both meet the same load."""
    score = runpy.run_path(str(SHARED / "tools" / "score-matching"))["score"]
    ours, theirs = zip(*([score(command, folder, "test") for command in commands] for _ in range(runs)), strict=True)
    our_time, their_time = (statistics.median(run["seconds"] for run in results) for results in (ours, theirs))
    cells = f"{ours[0]['f1']:.3f} | {theirs[0]['f1']:.3f} | {our_time:.1f} | {their_time:.1f}"
    return f"| {folder.name} | {cells} | {their_time / our_time:.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("peer_python", help="a Python that has bib-dedupe")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--ours", default=shlex.join([str(Path(sys.executable).with_name("vivo-ingest")), "match"]))
    arguments = parser.parse_args()
    peer = shlex.join([arguments.peer_python, str(SHARED / "tools" / "peers" / "bib_dedupe_peer.py")])
    print("| Set | F1 | bib-dedupe F1 | Seconds | bib-dedupe seconds | Times as fast |\n|---|---|---|---|---|---|")
    for folder in sorted((SHARED / "data" / "matching").glob("publications-*")):
        print(compare([arguments.ours, peer], folder, arguments.runs), flush=True)


if __name__ == "__main__":
    main()
