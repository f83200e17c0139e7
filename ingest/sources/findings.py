"""What a night noticed about single records and values."""

from ingest.pipeline.tables import Tables

SUPPRESSION = "the person is suppressed"  # why a record was skipped
# Habits of a source that lose nothing. The steward's report has them; in a curator's list they would bury the rest.
HABIT = "coalesce(rule in ('null marker', 'repeated') and level in ('cleaned', 'flagged'), false)"


def report(db: Tables, query: str, **parameters: object) -> None:
    """Adds a query's rows to `read_findings`, by column name."""
    db.run(f"insert into read_findings by name {query}", **parameters)
