"""A source's harvest folder: how far the published nights have come, and the runs since.

    marks.json   the progress that the last published night took in
    000012/      a run: plan.json, then replies/ while it lasts, then its pages and done.json
    delivered    there while the caller holds the pages of all finished runs

A run saves each reply under its request. To resume is to run again, with the saved replies as answers.
"""

import gzip
import hashlib
import shutil
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from ingest.errors import InputError

Model = TypeVar("Model", bound=BaseModel)
MAX_RESUME_DAYS = 7


class Marks(BaseModel):
    """`known` has the ids fetched so far, each with the keys of the records inside it, if it holds several.

    `dropped` has those among `asked` that brought nothing, each with the reason.
    """

    run: int = 0
    scope: str = ""
    since: date | None = None
    full_on: date | None = None
    asked: list[str] = []
    known: dict[str, list[str]] = {}
    dropped: dict[str, str] = {}


class Plan(BaseModel):
    """Without `since`, everything is fetched."""

    scope: str
    day: date
    since: date | None = None


class Run:
    def __init__(self, folder: Path, plan: Plan, known: dict[str, list[str]]) -> None:
        self.folder, self.plan, self.known = folder, plan, known
        self.watermark = plan.day
        self.pages: list[Path] = []
        self.found: dict[str, list[str]] = {}
        self.gone: set[str] = set()
        self.dropped: dict[str, str] = {}
        self.aliases: set[str] = set()  # other ids of the records found, such as the DOI of a PubMed record
        self.answered_before: set[str] = set()
        (folder / "replies").mkdir(parents=True, exist_ok=True)

    def path_for(self, request: str, status: int) -> Path:
        return self.folder / "replies" / f"{digest(request)}.{status}"

    def save(self, path: Path, content: bytes) -> None:
        write_whole(path, gzip.compress(content, compresslevel=1, mtime=0))

    def add_page(self, content: bytes) -> None:
        """For a page that is not one reply as it came."""
        self.pages.append(path := self.path_for(f"page {len(self.pages)}", 200))
        self.save(path, content)

    def got(self, ids: Iterable[str]) -> None:
        self.found.update((each, []) for each in ids)

    def got_parts(self, whole: str, parts: Iterable[str]) -> None:
        self.found[whole] = sorted(parts)
        self.gone.update(self.known.get(whole, []))

    def lost(self, key: str) -> None:
        """Counts it as deleted, unless this run also finds it."""
        if key in self.known:
            self.gone.update([key, *self.known[key]])

    def deleted(self) -> list[str]:
        return sorted(self.gone.difference(self.found, *self.found.values()))

    def finish(self, marks: Marks, suffix: str, joined: bool, packed: bool) -> None:
        """Joined pages are one file, which gzip and the JSON readers both allow."""
        for left_over in self.folder.glob("page-*"):
            left_over.unlink()
        for number, page in enumerate(self.pages, 1):
            name = f"page-{self.folder.name}-{1 if joined else number:06}{suffix}{'.gz' if packed else ''}"
            with page.open("rb") if packed else gzip.open(page) as source, (self.folder / name).open("ab") as target:
                shutil.copyfileobj(source, target)
        write_whole(self.folder / "done.json", marks.model_dump_json().encode())
        shutil.rmtree(self.folder / "replies")

    def discard(self) -> None:
        shutil.rmtree(self.folder)


class Runs:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.published = _load(folder / "marks.json", Marks) or Marks()
        self.delivered = folder / "delivered"

    def finished(self) -> list[Path]:
        runs = sorted(path.parent for path in self.folder.glob("[0-9]*/done.json"))
        return [run for run in runs if int(run.name) > self.published.run]

    def latest(self) -> Marks:
        runs = self.finished()
        return (_load(runs[-1] / "done.json", Marks) if runs else None) or self.published

    def pages(self) -> list[Path]:
        return [page for run in self.finished() for page in sorted(run.glob("page-*"))]

    def begin(self, plan: Plan, latest: Marks, may_resume: bool) -> Run:
        """Takes up an interrupted run instead, if it is recent and was after the same records."""
        folder = self.folder / f"{latest.run + 1:06}"
        earlier = _load(folder / "plan.json", Plan) if may_resume else None
        if earlier and earlier.scope == plan.scope and 0 <= (plan.day - earlier.day).days <= MAX_RESUME_DAYS:
            plan = earlier
        elif folder.exists():
            shutil.rmtree(folder)
        run = Run(folder, plan, latest.known if plan.since else self._ever_known(latest))
        run.answered_before = set(latest.asked).difference(latest.dropped).union(latest.known)
        write_whole(folder / "plan.json", plan.model_dump_json().encode())
        return run

    def _ever_known(self, latest: Marks) -> dict[str, list[str]]:
        """A full run replaces those that no night has taken in, so it must find their deletions again."""
        both = (self.published.known, latest.known)
        return {key: sorted({part for known in both for part in known.get(key, [])}) for key in both[0] | both[1]}

    def drop_before(self, number: int) -> None:
        for run in self.folder.glob("[0-9]*/"):
            if int(run.name) < number:
                (run / "done.json").unlink(missing_ok=True)
                shutil.rmtree(run)

    def consume(self) -> None:
        if self.delivered.exists():
            latest = self.latest()
            write_whole(self.folder / "marks.json", latest.model_dump_json().encode())
            self.drop_before(latest.run + 1)
            self.delivered.unlink()


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


def write_whole(path: Path, content: bytes) -> None:
    partial = path.with_name("partial")
    partial.write_bytes(content)
    partial.replace(path)


def _load(path: Path, model: type[Model]) -> Model | None:
    try:
        return model.model_validate_json(path.read_bytes()) if path.exists() else None
    except ValidationError:
        raise InputError(f"{path} is damaged. Remove its folder, and the next harvest fetches all again.") from None
