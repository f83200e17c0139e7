"""Results that are worked out once, and kept until what they depend on changes."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class Cache:
    def __init__(self) -> None:
        self._results: dict[str, Any] = {}

    def get(self, key: str, compute: Callable[[], T]) -> T:
        """Calls `compute` only if nothing is kept under this key."""
        if key not in self._results:
            self._results[key] = compute()
        result: T = self._results[key]
        return result

    def clear(self) -> None:
        self._results.clear()
