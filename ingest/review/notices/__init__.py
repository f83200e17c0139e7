"""The night's findings, from all stages."""
