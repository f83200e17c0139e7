"""An invented university, made by ../shared/tools/make-university, and run night by night."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import duckdb
from measuring import COMMAND, Cost, measure

from ingest import Filter, Workspace

TOOLS = Path(__file__).resolve().parents[2] / "shared" / "tools"
DUMP, EMBEDDED = 'kind = "dump"\npath = "production.nt"', 'seed = "production.nt"'


@dataclass
class University:
    folder: Path
    works: int
    seed: int
    day: int = 0

    def write_feeds(self, days_later: int = 0) -> None:
        """Each day changes one record in a hundred."""
        self.day += days_later
        options = ["--works", str(self.works), "--seed", str(self.seed), "--night", str(self.day)]
        subprocess.run([sys.executable, TOOLS / "make-university", self.folder, *options], check=True)

    def night(self, name: str) -> Cost:
        """Runs it, and prints its figures."""
        os.sync()
        cost = measure([COMMAND, "-C", self.folder, "nightly"])
        site = Workspace(self.folder)
        triples, stages = site.status()["triples"], site.folders.night().report["seconds"]
        print(
            f"{name}: {cost.seconds:.1f} s, {cost.peak_gb:.1f} GB of memory, {self._disk_gb():.2f} GB on disk, "
            f"{triples['add']:,} triples to add and {triples['retract']:,} to retract",
            "  " + ", ".join(f"{stage} {seconds:.1f}" for stage, seconds in stages.items()),
            sep="\n",
            flush=True,
        )
        return cost

    def _disk_gb(self) -> float:
        files = (path.stat() for folder in ("state", "cache") for path in (self.folder / folder).rglob("*"))
        return sum({file.st_ino: file.st_size for file in files}.values()) / 2**30

    def load_pending(self) -> None:
        """Brings production up to date. The dump is written anew, as a backup is each night."""
        if EMBEDDED in (self.folder / "ingest.toml").read_text():
            site = Workspace(self.folder)
            site.approve(where=Filter())
            site.apply()
            return
        merge = "comm -23 production.nt pending/retract.nt | sort -m - pending/add.nt > next.nt"
        subprocess.run(merge, shell=True, cwd=self.folder, check=True, env=os.environ | {"LC_ALL": "C"})
        (self.folder / "next.nt").replace(self.folder / "production.nt")

    def set_memory(self, size: str) -> None:
        config = self.folder / "ingest.toml"
        config.write_text(f'memory = "{size}"\n{config.read_text()}')

    def move_to_embedded_store(self) -> None:
        config = self.folder / "ingest.toml"
        config.write_text(config.read_text().replace(DUMP, EMBEDDED))

    def stock_night(self, morph_python: str) -> dict[str, float]:
        """Its first call only prepares."""
        command = [sys.executable, TOOLS / "peers/stock_night.py", self.folder, morph_python]
        if not (self.folder / "stock").exists():
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        os.sync()
        seconds: dict[str, float] = json.loads(subprocess.check_output(command))
        shutil.rmtree(self.folder / "stock")
        return seconds

    def equals_empty_cache(self) -> bool:
        """Runs the next night twice from the same `state/`, with `cache/` and without, and compares `pending/`."""
        twin = University(self.folder.with_name("twin"), self.works, self.seed)
        shutil.copytree(self.folder, twin.folder, ignore=shutil.ignore_patterns("cache"))
        self.night("with its cache")
        twin.night("from an empty cache")
        ours, theirs = (
            {path.name: path.read_bytes() for path in (site.folder / "pending").iterdir()} for site in (self, twin)
        )
        shutil.rmtree(twin.folder)
        return ours == theirs

    def score_author_links(self) -> tuple[float, float]:
        """Precision and recall of a first night's links, against the generator's truth."""
        night = Workspace(self.folder).folders.night()
        right, made, true = duckdb.sql(f"""
            with keys as (select entity, key from {night.table("links")} where not fill_only),
            bylines as (
                select root, min(new) filter (field = 'rank')::int as rank,
                    min(new) filter (field = 'person') as person
                from {night.table("edits")} where kind = 'authorships' group by root, entity),
            made as (
                select w.key as id, rank, p.key as staff
                from bylines join keys w on w.entity = root join keys p on p.entity = person),
            listed as (
                select id, string_split(true_authors, '|') as staff
                from read_csv('{self.folder}/truth.csv', all_varchar = true)),
            truth as (
                from (select id, generate_subscripts(staff, 1) as rank, unnest(staff) as staff from listed)
                where staff <> '')
            select (select count(*) from (from made intersect from truth)), (select count(*) from made), count(*)
            from truth""").fetchall()[0]
        return right / made, right / true
