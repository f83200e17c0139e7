"""Takes out of an export what people have hidden in VIVO."""

from ingest.pipeline.tables import Tables
from ingest.rdf.reader import read_shapes
from ingest.terms import HIDDEN


def leave_out_hidden(db: Tables, language: str) -> None:
    """Deletes from `triples` the hidden nodes, those that only they own, and the links that only they stand behind."""
    # VIVO hides a node whatever the value, even "false".
    db.make("hidden", f"select distinct s as entity from triples where p = '{HIDDEN}'")
    if not db.has("from hidden"):
        return
    read_shapes(db, language)
    _delete_shortcuts(db)
    db.run("""
        with going as (
            select node from nodes group by node having bool_and(entity in (from hidden))
            union from hidden)
        delete from triples where s in (from going) or o in (from going)""")


def _delete_shortcuts(db: Tables) -> None:
    """A grant is linked to its investigator directly too, which would give a hidden role away."""
    db.run("""
        with ends as (
            select kind, entity, field as name, term from facts
            union all select kind, entity, node_name, node from nodes),
        going as (
            select a.term as one, predicate, inverse, b.term as other
            from shape_shortcuts x
            join ends a on a.kind = x.kind and a.name = start
            join ends b on b.kind = x.kind and b.name = finish and b.entity = a.entity
            group by all having bool_and(a.entity in (from hidden)))
        delete from triples where (s, p, o) in (
            select (one, predicate, other) from going union all select (other, inverse, one) from going)""")
