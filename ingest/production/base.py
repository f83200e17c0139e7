"""What the night and `apply` ask of production."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from ingest.errors import IngestError
from ingest.pipeline.retrying import retried
from ingest.pipeline.tables import Tables

T = TypeVar("T")
ATTEMPTS = 7
FIRST_PAUSE = 0.25  # seconds; the pauses add up to 16


class Unreachable(IngestError):
    """The request got no proper answer. It may or may not have been carried out, and can be tried again."""


class Declined(IngestError):
    """Production understood that it was being asked, and would not or could not do it."""

    def __init__(self, message: str, *, final: bool) -> None:
        super().__init__(message)
        self.final = final  # nothing was done, and asking again will not help


class Taken(NamedTuple):
    at: str  # the ISO time at which production was like that
    mark: str  # lets the next snapshot tell what it need not read


class Production(ABC):
    @abstractmethod
    def snapshot(self, db: Tables, last_mark: str) -> Taken:
        """Makes `came(id, g, s, p, o)` and `went(id, subject)`: how production differs from `last_quads`."""

    @abstractmethod
    def check(self) -> str:
        """Says in words what it reached, or raises what stands in the way. It changes nothing."""

    def close(self) -> None:  # noqa: B027  most kinds hold nothing open
        """Lets go of files and connections."""


class LastSeen(Production):
    """Stands in for a production that cannot be read just now."""

    def __init__(self, taken: Taken) -> None:
        self.taken = taken

    def snapshot(self, db: Tables, last_mark: str) -> Taken:
        db.make("came", "select g, s, p, o, id from last_quads limit 0")
        db.make("went", "select id, subject from last_quads limit 0")
        return self.taken

    def check(self) -> str:
        return f"as it was at {self.taken.at}"


class Store(Production):
    """A production that takes SPARQL."""

    graph: str

    @abstractmethod
    def construct(self, query: str) -> bytes:
        """The result as N-Triples. It may be cut short without notice."""

    @abstractmethod
    def update(self, request: str) -> None:
        """Returning proves nothing: only reading back shows what was done."""


def may_pass(problem: BaseException | None) -> bool:
    """Whether asking again may help."""
    return isinstance(problem, Unreachable) or (isinstance(problem, Declined) and not problem.final)


def patiently(ask: Callable[[], T]) -> T:
    """Repeats a question to production until it gets a proper answer."""
    try:
        return retried(ask, ATTEMPTS, FIRST_PAUSE, if_error=may_pass)
    except IngestError as problem:
        if not may_pass(problem):
            raise
        raise Unreachable(f"{problem} (tried {ATTEMPTS} times)") from None


def repeated(attempt: Callable[[], T], as_long_as: Callable[[T], bool]) -> T:
    """Repeats work on production while its result falls short, and returns the last result. An error ends it."""
    return retried(attempt, ATTEMPTS, FIRST_PAUSE, if_result=as_long_as)
