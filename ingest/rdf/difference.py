"""The statements to add and to retract to get from one RDF file to another.

Two dumps mostly agree line for line. So the lines are first summed up by subject, and only those of subjects whose
sums differ are parsed and compared by meaning.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from ingest.errors import IngestError
from ingest.pipeline.tables import Tables
from ingest.rdf import blank_nodes
from ingest.rdf.dumps import statement_lines
from ingest.rdf.ntriples import faults_traced, lines_of, parse_lines

MACROS = r"""
-- Subjects share a million buckets, which keeps the sums small whatever the size of the files.
create or replace macro bucket(line) as (hash(split_part(line, '>', 1)) & 1048575)::integer;

-- Lines that are always parsed: they may be malformed, hold a blank node, or spell their subject with escapes.
create or replace macro is_irregular(line) as
    not (starts_with(line, '<') and ends_with(line, ' .')) or contains(line, '_:')
    or case when contains(line, '\') then contains(split_part(line, '>', 1), '\') else false end;

-- hash() alone often misses two changes that each fall on the last of eight bytes, so a shifted copy is hashed too.
create or replace macro fingerprint(line) as (hash(line, '1234' || line) >> 1)::bigint;

create or replace macro is_blank(term) as starts_with(term, '_:');
create or replace macro has_blank_node(s, o) as is_blank(s) or is_blank(o);
"""
SIDES = ("old", "new")


def diff_files(old: Path, new: Path, out: Path) -> tuple[int, int]:
    """Writes add.nt and retract.nt in the folder `out`, sorted, and returns their numbers of statements.

    Terms compare by meaning, and graphs are ignored. Retractions are spelled as in `old`. A line that both files hold
    cannot differ, so it may be checked no further than for how it begins and ends.
    """
    with TemporaryDirectory(prefix="vivo-ingest-") as spill, Tables(Path(spill)) as db:
        db.run(MACROS + (Path(__file__).parent / "meaning.sql").read_text(encoding="utf-8"))
        files = {"old": old, "new": new}
        for side, path in files.items():
            _load_lines(db, side, path)
        _find_differing_buckets(db)
        _parse_buckets(db, files)
        if _add_missed_buckets(db):
            _parse_buckets(db, files)
        _compare(db)
        return _write(db, "adds", out / "add.nt"), _write(db, "retractions", out / "retract.nt")


def _load_lines(db: Tables, side: str, path: Path) -> None:
    with statement_lines(path) as unpacked, faults_traced(path):
        db.make(
            f"{side}_lines", f"select line, bucket(line) as bucket from {lines_of(unpacked)} where line is not null"
        )


def _find_differing_buckets(db: Tables) -> None:
    """An irregular line that only NEW has changes a sum, so only OLD is searched for them."""
    db.make(
        "differing",
        """select bucket from (
            select bucket, fingerprint(line) as part from old_lines
            union all select bucket, -fingerprint(line) from new_lines
        ) group by bucket having sum(part) <> 0
        union select bucket from old_lines where is_irregular(line)""",
    )


def _parse_buckets(db: Tables, files: dict[str, Path]) -> None:
    """Makes the tables `old` and `new`, which hold all statements of each subject that may differ."""
    for side, path in files.items():
        db.make("chosen", f"select line from {side}_lines semi join differing using (bucket)")
        parse_lines(db, "chosen", side, path)


def _add_missed_buckets(db: Tables) -> bool:
    """A line that spells its subject oddly lies in another bucket than that subject's other lines."""
    subjects = "select s from old union select s from new"
    db.make("missed", f"select bucket('<' || s) from ({subjects}) where not is_blank(s) except from differing")
    db.run("insert into differing from missed")
    return db.has("from missed")


def _compare(db: Tables) -> None:
    for side in SIDES:
        db.make(side, f"select distinct s, p, o, meaning(o) as meaning from {side}")
    only_in = "from {} anti join {} using (s, p, meaning) where not has_blank_node(s, o)"
    db.make("retractions", f"select s, p, o {only_in.format('old', 'new')}")
    db.make("adds", f"select s, p, min(o) as o {only_in.format('new', 'old')} group by s, p, meaning")
    old, new = (
        map(blank_nodes.Statement._make, db.tuples(f"from {side} where has_blank_node(s, o)")) for side in SIDES
    )
    for table, statements in zip(("retractions", "adds"), blank_nodes.unmatched(old, new), strict=True):
        db.append(table, "s varchar, p varchar, o varchar", [statement[:3] for statement in statements])


def _write(db: Tables, table: str, path: Path) -> int:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        db.write_lines(f"select statement(escaped(s), escaped(p), escaped(o)) from {table} order by 1", path)
    except (OSError, duckdb.IOException) as error:
        raise IngestError(f"{path} cannot be written: {error}") from error
    return int(db.value(f"select count(*) from {table}"))
