"""The triples that new values come to."""
