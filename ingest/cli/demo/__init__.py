"""A small invented university, run through its nights with the same functions that any site uses."""

import shlex
import shutil
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from ingest.errors import UsageError
from ingest.production.embedded import Embedded
from ingest.review.filter import Filter
from ingest.review.status import headline
from ingest.terms import EDITABLE_GRAPH
from ingest.words import counted
from ingest.workspace import Workspace

HERE = Path(__file__).parent


def run_demo(folder: Path) -> Iterator[str]:
    """Yields the story as it happens, and ends with changes pending."""
    if folder.exists() and any(folder.iterdir()):
        raise UsageError(f"{folder} is not empty. Name a new folder for the demo, or delete this one.")
    shutil.copytree(HERE / "night-1", folder, dirs_exist_ok=True)
    site = Workspace(folder, who="demo")

    yield "Fenland University has a VIVO that people filled in by hand, and five feeds.\n"
    yield f"Night 1: {headline(site.nightly())}"
    yield "  What VIVO has already, such as Mirela Quaye and her first paper, is adopted and not made again."
    site.approve(where=Filter())
    yield f"  All is approved and applied: {counted(site.apply().written, 'change')} written.\n"

    with closing(Embedded(site.folders.state / "production", None, EDITABLE_GRAPH)) as vivo:
        vivo.update((HERE / "edits-in-vivo.ru").read_text(encoding="utf-8"))
    yield 'In VIVO, Tunde Oduya corrects his name, and Pia Halloway changes her title to "Senior Lecturer".'
    yield f"Night 2, with the same feeds: {headline(status := site.nightly())}"
    yield f"  The {counted(status['feedback'], 'edit')} stand, and are listed for the owners of the feeds.\n"

    shutil.copytree(HERE / "night-3", folder, dirs_exist_ok=True)
    yield (
        "The feeds bring a new hire, a corrected phone number, a departure, another title for Pia Halloway and a paper."
    )
    yield f"Night 3: {headline(site.nightly())}"
    changes, questions = site.changes(), site.questions()
    yield from (f"  {change['id']}  {change['type']:<7}{change['name']}" for change in changes)
    yield from (f"  {question['id']}  {question['name']}: {question['text']}" for question in questions)

    yield f"\nTry next:\n  cd {shlex.quote(str(folder))}\n  less pending/summary.md"
    yield f"  vivo-ingest show {changes[0]['id']}"
    for question in questions:
        yield f"  vivo-ingest show {question['id']}"
    yield (
        "  vivo-ingest why n200\n  vivo-ingest query pending-changes\n  vivo-ingest approve --all && vivo-ingest apply"
    )
