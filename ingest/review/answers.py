"""The stored answers and suppressions, and what they do to a night's starting point."""

from ingest.merge.ledger import forget_entities
from ingest.merge.taking_over import take_over
from ingest.state.database import Database
from ingest.tables import Tables

ANSWER_ROWS = (
    "id bigint, type varchar, subject varchar, answer varchar, target varchar, retired boolean, recent boolean"
)
SUPPRESSIONS = "id bigint, type varchar, value varchar"
# An answer's own row is the last of those that it stored.
ANSWERED = """
    select question, answer from answers
    where id in (select max(id) from answers where retired is null group by question)"""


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
    """A query for the (entity, target) of deletions with this answer.

    An answer is for one deletion, not for later ones.
    """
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
    _follow_merges(db)
    _redirect_answers(db)
    db.make("unexplained", "from last_unexplained")
    for source in db.column("select distinct subject from answers where type = 'take-over' and recent"):
        take_over(db, source)


def _redirect_answers(db: Tables) -> None:
    """An answer that names an entity which was merged later names its survivor."""
    db.make(
        "survivors",
        """
        select split_part(subject, ' ', 1) as lost, arg_max(target, id) as survivor
        from answers
        where answer in ('merge', 'merged')
        group by lost
        having lost not in (select entity from entities)""",
    )
    for _ in range(db.value("select count(*) from survivors")):
        if not db.value(
            "update all_answers set target = survivor from survivors where target = lost and answer = 'same'"
        ):
            break


def _follow_merges(db: Tables) -> None:
    """Records follow a merged entity to its survivor, and back if the merge is undone.

    `moved_links` remembers the way.
    """
    db.run("""
        insert into redirects
        with asked as (select subject as entity, target, id from answers where type = 'merge')
        select entity, arg_max(target, id)
        from asked anti join entities using (entity) anti join ledger using (entity) anti join redirects using (entity)
        where target in (select entity from entities)
        group by entity""")
    db.make(
        "moved_links",
        """
        select record, entity as former from last_links semi join redirects using (entity)
        union from last_moved_links""",
    )
    if not db.has("from moved_links"):
        return
    db.make(
        "redirected_links",
        """
        select l.* replace (coalesce(former, target, entity) as entity)
        from last_links l
        left join redirects using (entity)
        left join (
            select record, min(former) as former from moved_links
            where former in (select entity from entities)
            group by record) using (record)""",
    )
    db.make(
        "redirected_names",
        "select n.* replace (coalesce(target, entity) as entity) from last_names n left join redirects using (entity)",
    )
    db.run("""
        create or replace view last_links as from redirected_links;
        create or replace view last_names as from redirected_names""")
    db.run("delete from moved_links where former in (select entity from entities)")
