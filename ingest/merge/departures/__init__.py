"""Finds the entities that leave production."""
