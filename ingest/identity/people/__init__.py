"""The checks that only people need: identifiers claimed twice, and suppressions."""
