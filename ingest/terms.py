"""The IRIs that code needs by name. All others are in the shapes."""

import re

VIVO = "http://vivoweb.org/ontology/core#"
FOAF = "http://xmlns.com/foaf/0.1/"
OBO = "http://purl.obolibrary.org/obo/"
VCARD = "http://www.w3.org/2006/vcard/ns#"
XSD = "http://www.w3.org/2001/XMLSchema#"
INGEST = "urn:vivo-ingest:"

TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
SUBCLASS_OF = "http://www.w3.org/2000/01/rdf-schema#subClassOf"
MOST_SPECIFIC_TYPE = "http://vitro.mannlib.cornell.edu/ns/vitro/0.7#mostSpecificType"
PRECISION = VIVO + "dateTimePrecision"
HIDDEN = VIVO + "hideFromDisplay"
ORCID_ID = VIVO + "orcidId"
CONFIRMED = VIVO + "confirmedOrcidId"  # from an iD to the person who signed in with it

EDITABLE_GRAPH = "http://vitro.mannlib.cornell.edu/default/vitro-kb-2"

PREFIXES = {
    "bibo": "http://purl.org/ontology/bibo/",
    "foaf": FOAF,
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "vivo": VIVO,
    "xsd": XSD,
}


def expand_prefixes(sql: str) -> str:
    """Lets a step's SQL say 'rdf:type' for the whole IRI."""
    return re.sub(rf"'({'|'.join(PREFIXES)}):(?=\w+')", lambda found: f"'{PREFIXES[found[1]]}", sql)
