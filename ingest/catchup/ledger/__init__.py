"""Brings the ledger up to date with what has been written since last night."""
