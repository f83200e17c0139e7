"""The review desk: pages for curators, and SPARQL, reconciliation and validation for other systems."""
