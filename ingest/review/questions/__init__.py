"""The questions for a curator."""
