"""What a night noticed about single records and values."""

from ingest.tables import Tables

# level: rejected and skipped concern whole records, and `records` says how many input records; refused, cleaned
# and unresolved concern one value; edited is a correction made in VIVO; unreachable is a change that cannot be made.
FINDINGS = (
    "level varchar, source varchar, kind varchar, key varchar, place varchar, field varchar, value varchar,"
    "problem varchar, records bigint"
)


def report(db: Tables, query: str, **parameters: object) -> None:
    """Adds a query's rows to `findings`, by column name."""
    db.run(f"insert into findings by name {query}", **parameters)
