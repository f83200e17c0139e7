"""The statements of Turtle files, in the order in which they were written. Every term is a plain string."""

from collections.abc import Iterable
from pathlib import Path

from pyoxigraph import Literal, NamedNode, RdfFormat, parse

from ingest.errors import UsageError
from ingest.terms import INGEST

SHACL = "http://www.w3.org/ns/shacl#"


class Graph:
    """Predicates of SHACL, and ours, go by their short names: `sh:path`, `ingest:kind`."""

    def __init__(self, files: Iterable[tuple[Path, bytes]]) -> None:
        self.statements: dict[tuple[str, str, str], None] = {}
        for path, content in files:
            try:
                text = content.decode("utf-8-sig")
                for s, p, o, _ in parse(text, RdfFormat.TURTLE, base_iri=path.as_uri(), rename_blank_nodes=True):
                    short = p.value.replace(SHACL, "sh:").replace(INGEST, "ingest:")
                    self.statements[_text(s), short, _text(o)] = None
            except (SyntaxError, ValueError) as error:
                raise UsageError(f"{path} is not valid Turtle: {error}") from error
        self.objects: dict[tuple[str, str], list[str]] = {}
        for subject, predicate, value in self.statements:
            self.objects.setdefault((subject, predicate), []).append(value)

    def pairs(self, predicate: str) -> list[tuple[str, str]]:
        return [(s, o) for s, p, o in self.statements if p == predicate]

    def texts(self, subject: str, predicate: str) -> tuple[str, ...]:
        return tuple(self.objects.get((subject, predicate), ()))

    def has(self, subject: str, predicate: str) -> bool:
        return (subject, predicate) in self.objects

    def text(self, subject: str, predicate: str) -> str | None:
        return next(iter(self.texts(subject, predicate)), None)


def _text(term: object) -> str:
    return term.value if isinstance(term, NamedNode | Literal) else str(term)
