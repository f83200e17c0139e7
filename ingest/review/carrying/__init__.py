"""Carries verdicts over to tonight's proposals."""
