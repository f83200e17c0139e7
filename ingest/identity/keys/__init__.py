"""Follows each thing in a source when keys are exchanged, shifted or reused.

A key's *holder* is the thing that the key last stood for. Where a holder has another key tonight, its link, answers and
references move with it, so that later steps can take every key at its word.
"""
