"""Which subjects we have written to in the embedded store, and whether anyone else has written."""

import hashlib
import json
import re
from pathlib import Path

MOST_SUBJECTS = 200_000  # past this, dumping the store is quicker than looking each one up
STATEMENT = re.compile(r"<([^<>\\\s]+)> .* \.")
FRAME = re.compile(r"(DELETE|INSERT) DATA \{ GRAPH <[^<>]+> \{|\} \}( ;)?")


class WriteLog:
    """Each entry leads from the store's mark before we opened it to its mark after we closed it."""

    def __init__(self, store: Path) -> None:
        self.store, self.file = store, store.with_suffix(".log")
        self.before = ""
        self.subjects: set[str] | None = set()

    def mark(self) -> str:
        """Opening the store for writing changes its files, whoever does it."""
        files = [(path.name, path.stat()) for path in sorted(self.store.iterdir()) if not path.name.startswith("LO")]
        return hashlib.sha256(repr([(name, s.st_size, s.st_mtime_ns) for name, s in files]).encode()).hexdigest()

    def begin(self) -> None:
        self.before, self.subjects = self.mark(), set()

    def note(self, request: str) -> None:
        """Only a request that lists its statements, one to a line, says what it touches."""
        statements = [STATEMENT.fullmatch(line) for line in request.split("\n") if not FRAME.fullmatch(line)]
        if self.subjects is not None and all(statements) and len(self.subjects) < MOST_SUBJECTS:
            self.subjects.update(found[1] for found in statements if found)
        else:
            self.lose_track()

    def lose_track(self) -> None:
        """The next snapshot then reads the whole store."""
        self.subjects = None

    def end(self) -> None:
        if self.subjects is not None:
            self._write(self._read() | {self.before: (self.mark(), sorted(self.subjects))})

    def subjects_since(self, mark: str) -> set[str] | None:
        """None if the log cannot tell. Older entries are dropped."""
        entries, kept, now = self._read(), {}, self.mark()
        while mark != now and mark in entries:
            kept[mark] = entries.pop(mark)
            mark = kept[mark][0]
        self._write(kept)
        return {subject for _, subjects in kept.values() for subject in subjects} if mark == now else None

    def _read(self) -> dict[str, tuple[str, list[str]]]:
        try:
            entries: dict[str, tuple[str, list[str]]] = json.loads(self.file.read_bytes())
        except (FileNotFoundError, ValueError):
            return {}
        return entries

    def _write(self, entries: dict[str, tuple[str, list[str]]]) -> None:
        self.file.write_text(json.dumps(entries), encoding="utf-8")
