"""Merges one entity of production into another."""
