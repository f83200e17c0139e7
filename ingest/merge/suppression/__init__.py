"""Removes the people on the suppression list."""
