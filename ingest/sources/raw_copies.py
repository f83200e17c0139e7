"""Finds a source's files, and keeps a copy of each so that a night can be run again without the source."""

import glob
import hashlib
import os
import re
import shutil
from collections.abc import Collection
from pathlib import Path

from ingest.config.model import Source
from ingest.errors import InputError
from ingest.sources.feed import InputFile, files_are

# Year and month, and perhaps the day and the time.
DATE_IN_NAME = re.compile(
    r"(?<!\d)((?:19|20)\d\d)[-_./]?(0[1-9]|1[0-2])"
    r"(?:[-_./]?([0-3]\d)(?:[-_T ]?(\d\d)[-_:.]?(\d\d)[-_:.]?(\d\d)?)?)?(?!\d)"
)


def find_files(folder: Path, source: Source) -> list[InputFile]:
    """The source's files in name order. Excel's lock files are not among them."""
    paths: set[Path] = set()
    for pattern in source.path:
        names = [pattern] if (folder / pattern).is_file() else glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207
        found = {folder / name for name in names if (folder / name).is_file() and not Path(name).name.startswith("~$")}
        if not found:
            raise InputError(f"no file matches {pattern}")
        paths |= found
    if files_are(source) == "latest":
        paths = {_latest(paths)}
    files = sorted(paths)
    plain = len({path.name for path in files}) == len(files)
    return [InputFile(path.name if plain else f"{path.parent.name}/{path.name}", path) for path in files]


def _latest(paths: set[Path]) -> Path:
    """Copying or restoring a file changes its time, so dates in the names come first, if all have one."""
    shared = len(Path(os.path.commonpath(paths)).parts)
    dates = {path: DATE_IN_NAME.findall("/".join(path.parts[shared:])) for path in paths}
    dated = all(dates.values())
    return max(paths, key=lambda path: (dated and dates[path], path.stat().st_mtime, path))


def find_lookup_files(folder: Path, source: Source) -> dict[str, InputFile]:
    files = {name: folder / lookup.path for name, lookup in source.lookups.items() if lookup.path}
    for path in files.values():
        if not path.is_file():
            raise InputError(f"the lookup table {path} does not exist")
    return {name: InputFile(path.name, path) for name, path in files.items()}


class RawCopies:
    """Copies lie under their content's hash, so a file that has not changed is kept once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def keep(self, file: InputFile) -> InputFile:
        copy = self.folder / file_hash(file.path) / file.path.name
        if not copy.exists():
            # The copy's own hash names it, in case the source was still being written.
            partial = self.folder / "partial"
            self.folder.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file.path, partial)
            copy = self.folder / file_hash(partial) / file.path.name
            copy.parent.mkdir(exist_ok=True)
            partial.replace(copy)
        return InputFile(file.name, copy)

    def address(self, file: InputFile) -> str:
        return file.path.relative_to(self.folder).as_posix()

    def drop_all_but(self, addresses: Collection[str]) -> None:
        wanted = {address.partition("/")[0] for address in addresses}
        for folder in self.folder.glob("*/"):
            if folder.name not in wanted:
                shutil.rmtree(folder)


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:24]
