"""Puts a source that a guard holds back to its last good state."""
