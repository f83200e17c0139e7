"""The staging store's named graphs, and the prefixes that every query may use."""

from ingest.terms import INGEST, OBO, VCARD, VIVO, XSD

ADDS, RETRACTIONS, PROVENANCE, ONTOLOGY = (INGEST + name for name in ("adds", "retractions", "provenance", "ontology"))
GRAPHS = (ADDS, RETRACTIONS, PROVENANCE, ONTOLOGY)
EDITION = INGEST + "edition"  # in an external store, says whose it is and what it holds

PREFIXES = {
    "bibo": "http://purl.org/ontology/bibo/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "ingest": INGEST,
    "obo": OBO,
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "vcard": VCARD,
    "vivo": VIVO,
    "xsd": XSD,
}
