"""Makes a source the owner of the data that older scripts wrote for it."""

from ingest.errors import UsageError, suggestion
from ingest.merge.ledger import found_values
from ingest.review.desk import Desk, StoredAnswer
from ingest.review.mirrored import attach_production
from ingest.spreadsheets import write_sheet
from ingest.tables import Row


def take_over(desk: Desk, source: str, confirmed_by: str | None, note: str | None) -> list[Row]:
    """Lists the values in pending/take-over.csv.

    Once confirmed, the next night counts them as written by the source.
    """
    db, sources = desk.db, desk.night.report["sources"]
    if source not in sources:
        raise UsageError(f'The last night read no source "{source}". {suggestion(source, sources)}')
    attach_production(desk)
    desk.night.attach(db, ["ledger"])
    db.make("matching", found_values("ledger", "facts"), source=source)
    write_sheet(
        db,
        desk.folders.pending / "take-over.csv",
        """
        select kind, entity as iri, if(field = 'exists', '(the entity itself)', field) as field, shown as value
        from matching order by all""",
    )
    if confirmed_by:
        question = f"take-over-{desk.night.number}-{source}"
        answer = StoredAnswer(question, f"source {source}", "take-over", source, "take over", None, note)
        desk.store_answers([answer], confirmed_by)
    return db.rows("""
        select kind, count(*) filter (field = 'exists') as entities, count(*) filter (field <> 'exists') as "values"
        from matching group by kind order by kind""")
