"""What a night noticed about single records and values."""

from ingest.tables import Tables

# level: rejected and skipped concern whole records, and `records` says how many input records; refused, cleaned,
# filled, overridden and unresolved concern one value; flagged breaks a rule and goes on; stopped holds its source;
# edited is a correction made in VIVO; unreachable is a change that cannot be made.
NOTED = (
    "level varchar, source varchar, kind varchar, key varchar, place varchar, field varchar, value varchar, "
    "problem varchar, records bigint"
)
# `rule` is the check that found it, and `rule_name` what the site calls that.
FINDINGS = NOTED + ", rule varchar, rule_name varchar, steward varchar, fix varchar"
SUPPRESSION = "the person is suppressed"  # why a record was skipped
# Habits of a source that lose nothing. The steward's report has them; in a curator's list they would bury the rest.
HABIT = "coalesce(rule in ('null marker', 'repeated') and level in ('cleaned', 'flagged'), false)"


def report(db: Tables, query: str, **parameters: object) -> None:
    """Adds a query's rows to `findings`, by column name."""
    db.run(f"insert into findings by name {query}", **parameters)
