"""Work that outlasts a request: applying, replaying a night, and rewriting the pending files."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from ingest.errors import IngestError
from ingest.pipeline.progress import Progress
from ingest.review.browsing.shared import SharedSession
from ingest.site.folders import Folders
from ingest.workspace import Workspace

log = logging.getLogger(__name__)


class Job(Progress):
    def __init__(self, title: str, who: str) -> None:
        super().__init__()
        self.title, self.who = title, who
        self.doing, self.steps, self.done = "starting", 0, 0
        self.finished = False
        self.result: Any = None
        self.error: str | None = None

    def expect(self, steps: int) -> None:
        self.steps, self.done = int(steps), 0

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        self.doing = name
        with super().step(name):
            yield
        self.done += 1


class Jobs:
    """Runs jobs one after another in a single thread, since all of them write `pending/`."""

    def __init__(self, folders: Folders, shared: SharedSession) -> None:
        self.folders, self._shared = folders, shared
        self.all: list[Job] = []
        self._worker = ThreadPoolExecutor(1)
        self._rewriting: Future[None] | None = None

    @property
    def running(self) -> Job | None:
        return next((job for job in self.all[-1:] if not job.finished), None)

    def start(self, title: str, who: str, work: Callable[[Workspace], object]) -> int:
        """Returns the job's number."""
        job = Job(title, who)
        self.all.append(job)
        self._worker.submit(self._run, job, work)
        return self.all.index(job) + 1

    def _run(self, job: Job, work: Callable[[Workspace], object]) -> None:
        try:
            job.result = work(Workspace(self.folders.root, who=job.who, progress=job))
        except (IngestError, OSError) as error:
            job.error = str(error)
        except Exception:
            log.exception("%s failed", job.title)
            job.error = "Something unexpected went wrong. The server's log has the details."
        job.finished = True

    def rewrite_files(self) -> None:
        """Queues a rewrite of `pending/`, unless one is still waiting: that one will see the latest decision too."""
        if not self._rewriting or self._rewriting.running() or self._rewriting.done():
            self._rewriting = self._worker.submit(self._rewrite_files)

    def _rewrite_files(self) -> None:
        try:
            with self._shared.separate() as session:
                session.rewrite_files()
        except Exception:
            log.exception("pending/ could not be brought up to date")

    def wait(self) -> None:
        self._worker.submit(int).result()
