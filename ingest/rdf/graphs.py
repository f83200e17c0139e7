"""Which of VIVO's graphs hold data."""

from ingest.terms import EDITABLE_GRAPH

VITRO_GRAPHS = "http://vitro.mannlib.cornell.edu/default/"


def is_content(graph: str) -> bool:
    """VIVO's own graphs hold inferences, the ontology, display settings and even accounts. Only kb-2 is data."""
    return graph == EDITABLE_GRAPH or not (graph.startswith(VITRO_GRAPHS) or "tbox" in graph)


def sparql_is_content(variable: str) -> str:
    """The same as a SPARQL condition."""
    own = f'STRSTARTS(STR({variable}), "{VITRO_GRAPHS}") || CONTAINS(STR({variable}), "tbox")'
    return f"({variable} = <{EDITABLE_GRAPH}> || !({own}))"
