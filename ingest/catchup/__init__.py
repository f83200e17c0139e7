"""Brings last night's ledger, links and verdicts up to date with what has been applied and decided since."""
