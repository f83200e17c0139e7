"""The part of production that lies around the roots at hand."""
