"""Holds a source that would remove or rewrite too much."""
