"""Picks changes or questions without naming them."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Filter:
    """Changes or questions that fit every list. An empty list fits all."""

    sources: Sequence[str] = ()
    kinds: Sequence[str] = ()
    types: Sequence[str] = ()
    fields: Sequence[str] = ()
