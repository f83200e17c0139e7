"""The stored answers and suppressions, and what they do to a night's starting point."""

from ingest.merge.ledger import forget_entities, take_over
from ingest.state.database import Database
from ingest.tables import Tables

ANSWER_ROWS = (
    "id bigint, type varchar, subject varchar, answer varchar, target varchar, retired boolean, recent boolean"
)
SUPPRESSIONS = "id bigint, type varchar, value varchar"
# An answer's own row is the last of those that it stored.
ANSWERED = "select question, answer from answers where id in (select max(id) from answers where retired is null group by question)"


def load_answers(db: Tables, database: Database, last_id: int, since: str) -> None:
    """Makes `all_answers`, `answers` (those in force) and `suppressions`. A `recent` one is new, or newly retired."""
    db.load(
        "all_answers",
        ANSWER_ROWS,
        [
            (*row, retired is not None, row[0] > last_id or (retired or "") > since)
            for *row, retired in database.tuples("select id, type, subject, answer, target, retired from answers")
        ],
    )
    db.make("answers", "from all_answers where not retired")
    db.load("answered_questions", "question varchar, answer varchar", database.tuples(ANSWERED))
    listed = database.tuples("select id, type, value from suppressions where retired is null")
    db.load("suppressions", SUPPRESSIONS, listed)


def answered_deletions(answer: str) -> str:
    """A query for the (entity, target) of deletions with this answer. An answer is for one deletion, not for later ones."""
    return f"""
        select entity, target from last_ledger join answers on subject = concat_ws(' ', entity, run)
        where field = 'exists' and type = 'deleted' and answer = '{answer}'"""


def act_on_answers(db: Tables) -> None:
    """Changes `ledger` and `last_links` for what was restored, merged into another entity, or taken over."""
    db.make("redirects", answered_deletions("merged"))
    db.make("restored", f"select entity from ({answered_deletions('restore')}) union from last_restored")
    db.make("restored", "from restored where entity not in (select entity from entities)")
    if db.has("from redirects") or db.has("from restored except from last_restored"):
        forget_entities(db, "select entity from redirects union (from restored except from last_restored)")
    if db.has("from redirects"):
        for table, column in (("last_links", "entity"), ("last_names", "entity"), ("last_author_links", "person")):
            db.make(
                f"redirected_{table}",
                f"""
                select l.* replace (coalesce(target, l.{column}) as {column})
                from {table} l left join redirects r on r.entity = l.{column}""",
            )
            db.run(f"create or replace view {table} as from redirected_{table}")
    for source in db.column("select subject from answers where type = 'take-over' and recent"):
        take_over(db, source)
