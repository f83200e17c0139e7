"""Runs one query in a process of its own, since Oxigraph cannot be stopped from within.

It reads its task as JSON on standard input, writes the result to a file, and prints its outcome as JSON.
"""

import io
import json
import os
import random
import re
import sys
from pathlib import Path
from typing import Any

from pyoxigraph import QueryTriples

from ingest.errors import IngestError, UsageError
from ingest.staging.place import Place
from ingest.staging.queries import Result, run_query, with_values
from ingest.staging.results import write_result
from ingest.staging.syntax import check_syntax

MEMORY_LIMIT = 4 << 30


class TooLarge(Exception):
    pass


class LimitedFile(io.FileIO):
    room = 0

    def write(self, data: Any) -> int:
        self.room -= len(data)
        if self.room < 0:
            raise TooLarge
        return super().write(data)


def refuse_services(query: str) -> None:
    """Refuses a query that uses SERVICE, but not one that has the word in a string, a name or a comment.

    Each occurrence is replaced with random letters. The query then still parses only if none was the keyword.
    """
    disguised, count = re.subn("(?i)service", "".join(random.choices("ghijklmnopqrstvwxyz", k=7)), query)
    if count:
        try:
            check_syntax(disguised)
        except SyntaxError as error:
            raise UsageError(f"SERVICE is not allowed here, or the query has another mistake: {error}") from error


def evaluate(task: dict[str, Any]) -> Result:
    # The guards must see the text that runs: set inside a string literal, a value becomes part of the query.
    query = with_values(task["query"], task["values"])
    refuse_services(query)
    if task["external"] and re.search(r"\\[uU]", query):
        # Some stores decode these before they parse, and so could find a SERVICE where Oxigraph saw a comment.
        raise UsageError("Write characters as they are here, not as \\u escapes.")
    store = Place(Path(task["store"]), task["external"])
    return run_query(store, query, {}, task["default_graphs"], task["named_graphs"])


def work(task: dict[str, Any]) -> dict[str, Any]:
    try:
        result = evaluate(task)
        is_graph = isinstance(result, QueryTriples)
        if not (format := task["graph_format" if is_graph else "table_format"]):
            return {"status": 406, "error": "The result cannot be given in any of the types that Accept names."}
        with LimitedFile(task["out"], "w") as out:
            out.room = task["most_bytes"]
            write_result(result, format, out)
    except TooLarge:
        return {
            "status": 413,
            "error": f"The result is over {task['most_bytes'] / 1e6:g} MB. Add a LIMIT, or use `vivo-ingest query`.",
        }
    except (UsageError, SyntaxError, ValueError, RuntimeError) as error:
        return {"status": 400, "error": str(error)}
    except IngestError as error:
        return {"status": 502, "error": f"The staging store gave no result: {error}"}
    return {"status": 200, "is_graph": is_graph}


def limit_process(seconds: float) -> None:
    if os.name == "posix":
        import resource
        import signal

        signal.alarm(int(seconds) + 5)  # in case the server is killed first
        if sys.platform == "linux" and resource.getrlimit(resource.RLIMIT_DATA)[1] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))


if __name__ == "__main__":
    given = json.load(sys.stdin)
    limit_process(given["seconds"])
    print(json.dumps(work(given)))
