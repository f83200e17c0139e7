"""Gathers edits into proposals, with their needs and preconditions."""
