"""Finds how tonight's statements differ from `last_quads`. A statement's `id` is a hash of its line."""

from pathlib import Path

from ingest.pipeline.tables import Tables
from ingest.rdf.ntriples import faults_traced, lines_of, parse_lines

ID = "(quick_hash({}) >> 1)::bigint"
TAIL_LINES = 1_000


def compare_lines(db: Tables, path: Path, origin: Path, last_mark: str = "", among: str = "last_quads") -> str:
    """Makes `came`, `went` and `tail`, parsing only new lines. Returns a mark that depends on the lines alone."""
    lines = f"select {ID.format('line')} as id, line from {lines_of(path)} where line is not null"
    size = f"{path.stat().st_size}-"
    marked = f"select concat('{size}', sum(id)) from ({{}})".format
    with faults_traced(origin):
        if same := last_mark.startswith(size) and db.value(marked(lines)) == last_mark:
            lines, among = f"{lines} limit 0", "(from last_quads limit 0)"
        db.make("listed", f"select id, if(id in (select id from {among}), null, line) as line from ({lines})")
    mark: str = last_mark if same else db.value(marked("from listed"))
    if not same:
        from_end = "(select count(*) from listed) - rowid"
        db.make("tail", f"select id, {from_end} as from_end from listed where from_end <= {TAIL_LINES}")
    parse_lines(db, "listed", "came", origin)
    _find_went(db, among)
    return mark


def compare_quads(db: Tables, quads: str) -> None:
    """Makes `came` and `went` from a table of (g, s, p, o), which is used up."""
    numbered = f"select *, {ID.format('quad(s, p, o, g)')} as id from {quads}"
    db.engine.anti_join(db, "came", numbered, "select id from last_quads", ["id"])
    db.make("listed", f"select id from ({numbered})")
    db.drop(quads)
    _find_went(db, "last_quads")


def _find_went(db: Tables, among: str) -> None:
    db.engine.anti_join(
        db, "went", f"select id, subject from {among} where id is not null", "select id from listed", ["id"]
    )
    db.drop("listed")
