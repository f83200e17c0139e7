"""Finds how tonight's statements differ from `last_quads`. A statement's `id` is a hash of its line."""

from pathlib import Path

from ingest.rdf.ntriples import faults_traced, lines_of, parse_lines
from ingest.tables import Tables

ID = "(quick_hash({}) >> 1)::bigint"


def compare_lines(db: Tables, path: Path, origin: Path, last_mark: str = "", among: str = "last_quads") -> str:
    """Makes `came` and `went`, parsing only the new lines. Returns a mark that depends on the lines alone."""
    lines = f"select {ID.format('line')} as id, line from {lines_of(path)} where line is not null"
    with faults_traced(origin):
        db.make("listed", f"select id from ({lines})")
    mark: str = db.value("select concat(count(*), '-', sum(id)) from listed")
    if mark == last_mark:
        db.run("delete from listed")
        among = "(from last_quads limit 0)"
    _compare_ids(db, among)
    new_lines = f"(from ({lines}) semi join new_ids using (id) where {db.has('from new_ids')})"
    parse_lines(db, new_lines, "came", origin)
    db.drop("new_ids")
    return mark


def compare_quads(db: Tables, quads: str) -> None:
    """Makes `came` and `went` from a table of (g, s, p, o), which is used up."""
    numbered = f"select *, {ID.format('quad(s, p, o, g)')} as id from {quads}"
    db.make("listed", f"select id from ({numbered})")
    _compare_ids(db, "last_quads")
    db.make("came", f"from ({numbered}) semi join new_ids using (id)")
    db.drop("new_ids", quads)


def _compare_ids(db: Tables, among: str) -> None:
    known = f"from {among} where id is not null"
    db.engine.anti_join(db, "new_ids", "from listed", f"select id {known}", ["id"])
    db.engine.anti_join(db, "went", f"select id, s {known}", "from listed", ["id"])
    db.drop("listed")
