"""Chooses the wanted values from what the sources claim."""
