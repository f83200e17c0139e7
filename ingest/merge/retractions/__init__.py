"""The triples that go with old values."""
