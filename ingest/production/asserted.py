"""Tells the triples that people and programs asserted from VIVO's inferences, ontology and settings."""

from ingest.rdf.terms import EDITABLE_GRAPH, MOST_SPECIFIC_TYPE, TYPE
from ingest.tables import Tables

VITRO_GRAPHS = "http://vitro.mannlib.cornell.edu/default/"


def is_content(graph: str) -> bool:
    """VIVO's own graphs hold inferences, the ontology, display settings and even accounts. Only kb-2 is data."""
    return graph == EDITABLE_GRAPH or not (graph.startswith(VITRO_GRAPHS) or "tbox" in graph)


def sparql_is_content(variable: str) -> str:
    """The same as a SPARQL condition."""
    own = f'STRSTARTS(STR({variable}), "{VITRO_GRAPHS}") || CONTAINS(STR({variable}), "tbox")'
    return f"({variable} = <{EDITABLE_GRAPH}> || !({own}))"


def keep_asserted(db: Tables) -> None:
    """Turns `quads` into `triples`."""
    db.run("drop table if exists triples; alter table quads rename to triples")
    others = [graph for graph in db.column("select distinct g from triples") if not is_content(graph)]
    if others:
        db.run("delete from triples where list_contains($others, g)", others=others)
    if not db.has(f"from triples where p = '{MOST_SPECIFIC_TYPE}'"):
        return
    # A dump without graph names mixes inferences in.
    # The reasoner's own marks say which types are not mere superclasses.
    db.run(f"""
        with specific as (select s, o from triples where p = '{MOST_SPECIFIC_TYPE}' and g = '')
        delete from triples where p = '{MOST_SPECIFIC_TYPE}' or (
            g = '' and p = '{TYPE}' and s in (select s from specific) and (s, o) not in (select (s, o) from specific)
            and o not in (
                select unnest(classes) from shape_nodes union select base from shape_kinds where base is not null)
            and (o not in (select object_class from shape_fields where object_class is not null)
                or s in (
                    select s from specific
                    where o not in (select object_class from shape_fields where object_class is not null))))""")
