"""Times `vivo-ingest diff` beside `sort` and `comm`, as whole processes, and checks that their results agree.

    python benchmarks/diff.py [--triples 6000000] [--runs 3] [OLD.nt NEW.nt]

Without files it invents two dumps, listed work by work, in which one work in a hundred differs.
"""

import argparse
import filecmp
import statistics
import sys
import tempfile
from pathlib import Path

from measuring import measure

from ingest.pipeline.tables import Tables

SORT_AND_COMM = """export LC_ALL=C
sort -u -S 2G "$1" > "$3/old" && sort -u -S 2G "$2" > "$3/new" &&
comm -13 "$3/old" "$3/new" > "$3/add.nt" && comm -23 "$3/old" "$3/new" > "$3/retract.nt" """

TRIPLES_PER_WORK = 30
WORKS = """
create macro node(kind, n) as 'https://vivo.example.edu/individual/' || kind || left(md5(kind || n), 16);
create macro core(name) as 'http://vivoweb.org/ontology/core#' || name;
create macro rdf_type() as 'http://www.w3.org/1999/02/22-rdf-syntax-ns#type';
create macro authorship(work, place, person, rank) as [
    statement(place, rdf_type(), core('Authorship')),
    statement(place, core('rank'), literal(rank::varchar) || '^^<http://www.w3.org/2001/XMLSchema#int>'),
    statement(place, core('relates'), work), statement(work, core('relatedBy'), place),
    statement(place, core('relates'), person), statement(person, core('relatedBy'), place)];
create macro work(n, edition) as [
    statement(node('w', n), rdf_type(), 'http://purl.org/ontology/bibo/AcademicArticle'),
    statement(node('w', n), 'http://www.w3.org/2000/01/rdf-schema#label',
        literal('Étude ' || n || ' of "peat" and moss in northern fens, part ' || edition) || '@en-US'),
    statement(node('w', n), 'http://purl.org/ontology/bibo/doi', literal('10.5555/' || n)),
    statement(node('w', n), 'http://purl.org/ontology/bibo/volume', literal((n % 90 + edition)::varchar)),
    statement(node('w', n), core('hasPublicationVenue'), node('j', n % 2000)),
    statement(node('j', n % 2000), core('publicationVenueFor'), node('w', n))
] || flatten([authorship(node('w', n), node('a', n * 4 + rank), node('p', (n * 7 + rank + edition) % 20000), rank)
    for rank in range(1, 5)]);
"""


def invent(folder: Path, triples: int) -> list[Path]:
    files = [folder / "old.nt", folder / "new.nt"]
    with Tables() as db:
        db.run(WORKS)
        for path, edition in zip(files, ["0", "(n % 100 = 0)::int"], strict=True):
            lines = f"select unnest(work(n, {edition})) as line from range({triples // TRIPLES_PER_WORK}) works(n)"
            db.write_lines(lines, path)
    return files


def compare(old: Path, new: Path, folder: Path, runs: int) -> None:
    ours, theirs = folder / "ours", folder / "theirs"
    theirs.mkdir()
    commands: dict[str, list[str | Path]] = {
        "vivo-ingest diff": [Path(sys.executable).with_name("vivo-ingest"), "diff", old, new, "--out", ours],
        "sort and comm": ["sh", "-c", SORT_AND_COMM, "sh", old, new, theirs],
    }
    rounds = [[measure(command) for command in commands.values()] for _ in range(runs)]
    medians = []
    for name, results in zip(commands, zip(*rounds, strict=True), strict=True):
        seconds, memory = zip(*results, strict=True)
        medians.append(statistics.median(seconds))
        print(f"{name:17} {medians[-1]:6.2f} s (from {min(seconds):.2f} to {max(seconds):.2f}), {max(memory):.1f} GB")
    same = all(filecmp.cmp(ours / name, theirs / name, shallow=False) for name in ("add.nt", "retract.nt"))
    print(f"{medians[1] / medians[0]:.1f} times as fast; the results {'are the same' if same else 'DIFFER'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--triples", type=int, default=6_000_000)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    if len(arguments.files) not in (0, 2):
        parser.error("give two files or none")
    with tempfile.TemporaryDirectory() as folder:
        old, new = arguments.files or invent(Path(folder), arguments.triples)
        compare(old, new, Path(folder), arguments.runs)


if __name__ == "__main__":
    main()
