"""Tells the triples that people and programs asserted from VIVO's inferences, ontology and settings."""

from ingest.model.shapes.model import Shapes
from ingest.pipeline.sql import listed
from ingest.pipeline.tables import Tables
from ingest.rdf.graphs import is_content
from ingest.terms import MOST_SPECIFIC_TYPE, TYPE


def mark_asserted(db: Tables, quads: str, shapes: Shapes) -> None:
    """Clears `asserted` in a table that has all the statements of its subjects."""
    if others := [graph for graph in db.column(f"select distinct g from {quads}") if not is_content(graph)]:
        db.run(f"update {quads} set asserted = false where list_contains($others, g)", others=others)
    if not db.has(f"from {quads} where p = '{MOST_SPECIFIC_TYPE}' and asserted"):
        return
    kinds = shapes.kinds.values()
    written = {name for kind in kinds for node in kind.nodes for name in node.classes} | {kind.base for kind in kinds}
    of_values = listed({field.object_class or "" for kind in kinds for field in kind.fields.values()})
    # A dump without graph names mixes inferences in.
    # The reasoner's own marks say which types are not mere superclasses.
    db.run(f"""
        with specific as (select s, o from {quads} where p = '{MOST_SPECIFIC_TYPE}' and g = '')
        update {quads} set asserted = false where p = '{MOST_SPECIFIC_TYPE}' or (
            g = '' and p = '{TYPE}' and s in (select s from specific) and (s, o) not in (select (s, o) from specific)
            and o not in {listed(filter(None, written))}
            and (o not in {of_values} or s in (select s from specific where o not in {of_values})))""")
