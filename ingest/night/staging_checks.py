"""A site's own checks in SPARQL, run on staging once the night is loaded."""

import json
from collections.abc import Callable
from itertools import islice
from typing import Any

from ingest.config.quality import StagingCheck
from ingest.errors import IngestError, UsageError
from ingest.state.database import Database

EXAMPLES = 20


def run_checks(database: Database, night: int, checks: list[StagingCheck], query: Callable[[str], object]) -> None:
    """A check that cannot run is stored as such, and never fails the night."""
    results = []
    for check in checks:
        result: dict[str, Any] = {"name": check.name, "steward": check.steward, "allow": check.allow}
        try:
            result |= _found(query(check.query)) | {"error": None}
        except (IngestError, OSError, RuntimeError) as error:
            result |= {"count": 0, "examples": [], "error": str(error)}
        results.append((night, json.dumps(result)))
    if results:
        with database.transaction() as connection:
            connection.executemany("insert into staging_checks values (?, ?)", results)


def _found(solutions: object) -> dict[str, Any]:
    from pyoxigraph import QuerySolutions

    if not isinstance(solutions, QuerySolutions):
        raise UsageError("A check must be a SELECT query.")
    names = [variable.value for variable in solutions.variables]
    examples = [{name: getattr(row[name], "value", None) for name in names} for row in islice(solutions, EXAMPLES)]
    rest = sum(1 for _ in solutions) if len(examples) == EXAMPLES else 0
    return {"count": len(examples) + rest, "examples": examples}


def stored_results(database: Database, night: int) -> list[dict[str, Any]]:
    rows = database.tuples("select result from staging_checks where night = ? order by rowid", night)
    return [json.loads(result) for (result,) in rows]
