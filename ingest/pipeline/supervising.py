"""For the tests: refuses a statement that reads a table which its step has not declared, or changes another step's."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakKeyDictionary

from ingest.pipeline.runner import Runner
from ingest.pipeline.steps import Step

TEXTS = re.compile(r"'(?:[^']|'')*'|--.*")
READ = re.compile(r"(?<!distinct )\b(?:from|join|using|describe)\s+(\w+)\b(?![.(])")
NAMED_QUERY = re.compile(r"\b(\w+)(?:\([\w, ]+\))? as (?:not )?(?:materialized )?\(")
WRITTEN = re.compile(
    r"\b(?:insert into|update|delete from|rename to"
    r"|(?:create|replace|drop|alter) (?:table|view)(?: if(?: not)? exists)?) (\w+)"
)
_scratch: WeakKeyDictionary[Runner, dict[str, str]] = WeakKeyDictionary()  # the step that last made each scratch table


class Undeclared(AssertionError):
    pass


def tables_read(sql: str) -> set[str]:
    """It goes by the words of the statement, so it takes in table functions' and some columns' names too."""
    sql = TEXTS.sub("", sql)
    return set(READ.findall(sql)) - set(NAMED_QUERY.findall(sql))


@contextmanager
def supervised(runner: Runner, step: Step) -> Iterator[None]:
    scratch, known = _scratch.setdefault(runner, {}), runner.producers.keys() | runner.inputs.keys()

    def check(sql: str) -> None:
        for table in set(WRITTEN.findall(TEXTS.sub("", sql))) - set(step.makes):
            if table in known and table not in runner.values:
                raise Undeclared(f"{step.name} changes {table}, which it does not make")
            scratch[table] = step.name
        for table in tables_read(sql) - {*step.inputs, *step.makes}:
            if table.startswith(("rows_", "known_")) and not {"accumulators", "all_rows"}.isdisjoint(step.inputs):
                continue  # one for each of the site's kinds
            if (table in known and table not in runner.values) or scratch.get(table, step.name) != step.name:
                raise Undeclared(f"{step.name} reads {table}, which it does not declare")

    before, runner.db.check = runner.db.check, check
    try:
        yield
    finally:
        runner.db.check = before
