"""The checks that only people need: reused keys, identifiers claimed twice, and suppressions."""
