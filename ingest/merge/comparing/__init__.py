"""Compares what the sources want with the ledger and with production, and applies the rules."""
