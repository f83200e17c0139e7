"""Tells the triples that people and programs asserted from VIVO's inferences, ontology and settings."""

from ingest.rdf.graphs import is_content
from ingest.tables import Tables
from ingest.terms import MOST_SPECIFIC_TYPE, TYPE


def mark_asserted(db: Tables, quads: str) -> None:
    """Clears `asserted` in a table that has all the statements of its subjects."""
    if others := [graph for graph in db.column(f"select distinct g from {quads}") if not is_content(graph)]:
        db.run(f"update {quads} set asserted = false where list_contains($others, g)", others=others)
    if not db.has(f"from {quads} where p = '{MOST_SPECIFIC_TYPE}' and asserted"):
        return
    # A dump without graph names mixes inferences in.
    # The reasoner's own marks say which types are not mere superclasses.
    db.run(f"""
        with specific as (select s, o from {quads} where p = '{MOST_SPECIFIC_TYPE}' and g = '')
        update {quads} set asserted = false where p = '{MOST_SPECIFIC_TYPE}' or (
            g = '' and p = '{TYPE}' and s in (select s from specific) and (s, o) not in (select (s, o) from specific)
            and o not in (
                select unnest(classes) from shape_nodes union select base from shape_kinds where base is not null)
            and (o not in (select object_class from shape_fields where object_class is not null)
                or s in (
                    select s from specific
                    where o not in (select object_class from shape_fields where object_class is not null))))""")
