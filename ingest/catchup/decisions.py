"""Gives a runner the verdicts, answers and suppressions that curators have stored."""

from ingest.pipeline.runner import Runner, version_of
from ingest.state.database import Database

# A `recent` answer is new since last night, or newly taken back.
ANSWERS = "id bigint, type varchar, subject varchar, answer varchar, target varchar, retired boolean, recent boolean"
SUPPRESSIONS = "id bigint, type varchar, value varchar"
NEW_VERDICTS = 'id bigint, verdict varchar, proposals varchar, who varchar, "at" varchar'
ANSWERED = "question varchar, answer varchar"


def give_no_decisions(runner: Runner) -> None:
    runner.give_rows("stored_answers", ANSWERS)
    runner.give_rows("suppressions", SUPPRESSIONS)
    runner.give_rows("new_verdicts", NEW_VERDICTS)
    runner.give_rows("answered_questions", ANSWERED)


def give_answers(runner: Runner, database: Database, last_id: int, since: str) -> int:
    """Returns the id of the latest."""
    stored = database.tuples("select id, type, subject, answer, target, retired from answers order by id")
    rows = [(*row, retired is not None, row[0] > last_id or (retired or "") > since) for *row, retired in stored]
    runner.give_rows("stored_answers", ANSWERS, rows, outside=version_of(stored))
    return int(stored[-1][0]) if stored else 0


def give_suppressions(runner: Runner, database: Database) -> list[int]:
    """Returns their ids."""
    rows = database.tuples("select id, type, value from suppressions where retired is null order by id")
    runner.give_rows("suppressions", SUPPRESSIONS, rows)
    return [row[0] for row in rows]


def give_verdicts(runner: Runner, database: Database, after: int) -> int:
    """Gives the verdicts since the one with this id, and the answered questions. Returns the latest verdict's id."""
    rows = database.tuples("select id, verdict, proposals, who, at from verdicts where id > ? order by id", after)
    latest = int(rows[-1][0]) if rows else after
    runner.give_rows("new_verdicts", NEW_VERDICTS, rows, outside=version_of(latest))
    # An answer stores several rows, and the last has the word that the curator chose.
    answered = database.tuples("""
        select question, answer from answers
        where id in (select max(id) from answers where retired is null group by question) order by id""")
    runner.give_rows("answered_questions", ANSWERED, answered)
    return latest
