"""Saves a night's tables, and remembers their versions, so that the next night can tell what need not be redone."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ingest.pipeline.patches import save_changes, save_unchanged
from ingest.pipeline.runner import EMPTY, NO_NEWS, Memo, Runner, Source, version_of
from ingest.pipeline.sql import parquet


@dataclass(frozen=True)
class Kept:
    """A table that is saved each night, and that the next one reads as `last_NAME`.

    With `scope`, a table of one column, the step's rows take the place of last night's rows with those keys.
    """

    table: str
    columns: str = ""  # before the first night
    scope: str = ""


@dataclass
class Memory:
    """It holds only for the night, and the release, that its `token` names."""

    token: str
    memo: Memo = field(default_factory=Memo)
    saved: dict[str, str] = field(default_factory=dict)  # each saved table's version
    patches: dict[str, str] = field(default_factory=dict)  # the version of what was last laid over a table with a scope
    outside: str = ""  # the version of all that the night was told of the world
    given: dict[str, str] = field(default_factory=dict)  # the versions of its inputs

    @classmethod
    def read(cls, folder: Path, token: str) -> "Memory | None":
        """None unless all the folder's files are as they were written."""
        try:
            notes = json.loads((folder / "memory.json").read_bytes())
            if notes.pop("sizes") == _sizes(folder) and notes["token"] == token:
                return cls(**notes | {"memo": Memo(**notes["memo"])})
        except (FileNotFoundError, ValueError, TypeError, KeyError):
            pass
        return None

    def write(self, folder: Path) -> None:
        notes = vars(self) | {"memo": vars(self.memo), "sizes": _sizes(folder)}
        (folder / "memory.json").write_text(json.dumps(notes), encoding="utf-8")

    def repeat_if_unchanged(self, runner: Runner) -> bool:
        """A night that learns nothing new of the world gives what the one before gave, so its steps need not run."""
        inputs = {name: source for name, source in sorted(runner.inputs.items()) if isinstance(source, Source)}
        outside = version_of([(name, source.outside or source.version) for name, source in inputs.items()])
        if outside == self.outside:
            runner.assume(self.given)
            return True
        self.outside, self.given = outside, {name: source.version for name, source in inputs.items()}
        return False


def recall(runner: Runner, tables: Mapping[str, Kept], folder: Path | None, memory: Memory) -> None:
    """Gives the runner each `last_NAME`, and offers the saved tables in place of steps that would make the same."""
    for name, kept in tables.items():
        if folder is None:
            runner.give_rows(f"last_{name}", kept.columns, outside=NO_NEWS)
            continue
        version = memory.saved.setdefault(name, version_of(memory.token, name))
        runner.give(f"last_{name}", _saved(runner, f"last_{name}", folder, name, version))
        if not kept.scope:
            runner.saved[kept.table] = _saved(runner, kept.table, folder, name, version)


def save(runner: Runner, tables: Mapping[str, Kept], folder: Path, earlier: Path | None, memory: Memory) -> None:
    """A table that is the same as in the `earlier` folder is linked, not written. Each is then read from its file."""
    for name, kept in tables.items():
        if kept.scope:
            _save_patched(runner, name, kept, folder, earlier, memory)
            runner.targets.discard(kept.table)
            continue
        version = runner.version(kept.table)
        if earlier and memory.saved.get(name) == version:
            save_unchanged(name, folder, earlier)
        else:
            runner.need(kept.table)
            runner.db.save(f"from {kept.table}", folder / f"{name}.parquet")
        memory.saved[name] = version
        runner.saved[kept.table] = _saved(runner, kept.table, folder, name, version)
        runner.drop_if_large(kept.table)


def _save_patched(runner: Runner, name: str, kept: Kept, folder: Path, earlier: Path | None, memory: Memory) -> None:
    """The same rows are not laid over twice."""
    db = runner.db
    is_idle = runner.version(kept.scope) == EMPTY
    patch = EMPTY if is_idle else version_of(runner.version(kept.table), runner.version(kept.scope))
    if earlier and (is_idle or memory.patches.get(name) == patch):
        save_unchanged(name, folder, earlier)
        return
    runner.need(kept.table, kept.scope)
    save_changes(db, name, folder, earlier, f"from {kept.scope}", f"from {kept.table}")
    is_empty = runner.version(kept.table) == EMPTY and (not earlier or memory.saved.get(name) == EMPTY)
    memory.patches[name], memory.saved[name] = patch, EMPTY if is_empty else version_of(memory.saved.get(name), patch)


def _saved(runner: Runner, table: str, folder: Path, name: str, version: str) -> Source:
    return Source(version, lambda: runner.db.create_views({table: f"from {parquet(folder, name)}"}), outside=NO_NEWS)


def _sizes(folder: Path) -> dict[str, int]:
    return {path.name: path.stat().st_size for path in folder.glob("*.parquet")}
