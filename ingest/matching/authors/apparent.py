"""Groups the questions that seem to be about one person."""

from ingest.matching.authors.clues import Clue
from ingest.matching.job import Job
from ingest.tables import Tables


def group_questions(db: Tables, job: Job) -> None:
    """Sets `apparent` on review rows: the least id of the mentions that seem to be one person."""
    db.run(f"update {job.into} set apparent = id where decision = 'review'")
