"""A night knows the suppression list as it stood then. Once the list has changed, nothing of that night is shown."""

from typing import Any

from ingest.errors import IngestError
from ingest.state.database import Database

OVERTAKEN = (
    "The suppression list has changed since the last night, so its results are withheld until it has been replayed. "
    "If nothing is running now, run: vivo-ingest nightly --replay"
)


class Overtaken(IngestError):
    def __init__(self) -> None:
        super().__init__(OVERTAKEN)


def is_overtaken(database: Database, report: dict[str, Any]) -> bool:
    """`report` is a night's. Those of release 0.1 do not list the suppressions that they knew."""
    if "suppressions" not in report:
        return bool(database.value("select 1 from suppressions where at > ?1 or retired > ?1", report["began"]))
    in_force = database.tuples("select id from suppressions where retired is null")
    return {number for (number,) in in_force} != set(report["suppressions"])


def noted_by_last_night(database: Database, marks: str) -> list[str]:
    """`marks` is `suppressed_names` or `suppressed_keys`."""
    query = "select value from json_each((select report from nights order by night desc limit 1), ?)"
    return [mark for (mark,) in database.tuples(query, f"$.{marks}")]
