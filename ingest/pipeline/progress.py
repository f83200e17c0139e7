"""Progress on standard error: a bar in a terminal, nothing under cron."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import rich.progress


class Progress:
    """Counts steps, and keeps the seconds that each named step took."""

    def __init__(self, bar: "rich.progress.Progress | None" = None) -> None:
        self.bar = bar
        self.seconds: dict[str, float] = {}

    def expect(self, steps: int) -> None:
        if self.bar:
            self.bar.update(self.bar.task_ids[0], total=steps, completed=0)

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        if self.bar:
            self.bar.update(self.bar.task_ids[0], description=name.capitalize())
        start = time.monotonic()
        yield
        self.seconds[name] = round(self.seconds.get(name, 0) + time.monotonic() - start, 3)
        if self.bar:
            self.bar.advance(self.bar.task_ids[0])


@contextmanager
def shown_progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield Progress()
        return
    from rich import console, progress

    columns = (progress.SpinnerColumn(), "{task.description:<28}", progress.BarColumn(), progress.TimeElapsedColumn())
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        bar.add_task("Starting", total=None)
        yield Progress(bar)
