"""Times the anti-join and the scoring of pairs on DuckDB and on Spark, and checks that their results agree.

    python benchmarks/spark.py [--triples 6 30] [--pairs 1 4] [--memory 4GB 300MB] [--master URL --folder DIR]

Sizes are in millions. Without --master it starts a master and two workers of one core each on loopback. "Here" is the
processor time of the night's own process, which no cluster can take over. "Java" is that of Spark's driver and of a
cluster started here; it is read from /proc.
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from ingest.config.model import Spark
from ingest.matching.authors import FIELDS
from ingest.matching.model import load_model
from ingest.matching.scoring import score
from ingest.night.spark.cluster import open_spark
from ingest.pipeline.engine import Engine
from ingest.pipeline.sql import parquet
from ingest.pipeline.tables import Tables
from ingest.site.folders import Folders

# This script has the name of the tests' folder, so it cannot import from there by that name.
sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "spark"))

import cluster

Step = Callable[[], None]


def anti_join(db: Tables, folder: Path, triples: int) -> Step:
    """Two snapshots in Parquet, in which one triple in a hundred differs."""
    for name, number in (("last", "n"), ("tonight", "if(n % 100 = 0, -n - 1, n)")):
        rows = f"select (hash({number}) >> 1)::bigint as id, n as place from range({triples}) t(n)"
        db.save(rows, folder / f"{name}.parquet")
    tonight, last = (f"from {parquet(folder, name)}" for name in ("tonight", "last"))
    return lambda: db.engine.anti_join(db, "result", tonight, last, ["id"])


def scoring(db: Tables, folder: Path, pairs: int) -> Step:
    """The shipped model of authors, on invented outcomes: each field has none in nine pairs of ten."""
    fields = [
        replace(field, levels=[level._replace(when=f"c{n} = {place}") for place, level in enumerate(field.levels)])
        for n, field in enumerate(FIELDS)
    ]
    outcomes = (
        f"(md5_number_lower('{n} ' || n) % {10 * len(f.levels)})::smallint as c{n}" for n, f in enumerate(fields)
    )
    db.save(f"select n as id, n as match, {', '.join(outcomes)} from range({pairs}) t(n)", folder / "pairs.parquet")
    return partial(score, db, load_model("authors", fields), parquet(folder, "pairs"), "result")


def java_seconds() -> float:
    """The processor time of all processes below this one."""
    parents, ticks = {}, {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):  # it ended meanwhile
            fields, process = path.read_text().rpartition(")")[2].split(), int(path.parent.name)
            parents[process], ticks[process] = int(fields[1]), sum(map(int, fields[11:15]))
    family = [os.getpid()]
    for member in family:
        family += [process for process, parent in parents.items() if parent == member]
    return sum(ticks[process] for process in family[1:]) / os.sysconf("SC_CLK_TCK")


@contextmanager
def timed(label: str) -> Iterator[None]:
    java, wall, here = java_seconds(), time.perf_counter(), time.process_time()
    yield
    wall, here = time.perf_counter() - wall, time.process_time() - here
    print(f"{label:44} {wall:8.1f} {here:8.1f} {java_seconds() - java:8.1f}", flush=True)


def compare(db: Tables, engines: dict[str, Engine], label: str, step: Step) -> None:
    results = set()
    for name, db.engine in engines.items():
        with timed(f"{label}, {name}"):
            step()
        results.add(db.tuples("select count(*), sum(hash(result)) from result")[0])
        db.drop("result")
    if len(results) > 1:
        sys.exit("The results differ.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--triples", type=float, nargs="*", default=[6, 30])
    parser.add_argument("--pairs", type=float, nargs="*", default=[1, 4])
    parser.add_argument("--memory", nargs="+", default=["4GB", "300MB"], help="DuckDB's limits for the anti-join")
    parser.add_argument("--master")
    parser.add_argument("--folder", help="one that the master's workers share")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if not (master := arguments.master):
            os.environ.update(cluster.environment(folder, {"spark.executor.memory": "2g"}))
            master = stack.enter_context(cluster.running(folder, {}, memory="2g"))
        (folder / "ingest.toml").touch()
        db = stack.enter_context(Tables(folder / "spill"))
        print(f"{'Seconds':44} {'Wall':>8} {'Here':>8} {'Java':>8}")
        with timed("Opening the session"):
            settings = Spark(master=master, folder=arguments.folder, timeout=300)
            engines = {"DuckDB": Engine(), "Spark": stack.enter_context(open_spark(db, settings, Folders(folder)))}
        for millions in arguments.pairs:
            compare(db, engines, f"Scoring {millions:g}M pairs", scoring(db, folder, int(millions * 1e6)))
            print(f"  in {db.value('select count(*) from m_patterns'):,} patterns")
        for millions in arguments.triples:
            step = anti_join(db, folder, int(millions * 1e6))
            for memory in arguments.memory:
                db.run("set memory_limit = $limit", limit=memory)
                compare(db, engines, f"Anti-join of {millions:g}M triples in {memory}", step)


if __name__ == "__main__":
    main()
