"""Compares what the sources want with the ledger and production, and turns the differences into proposals."""
