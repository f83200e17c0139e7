"""Lists what a source would take over, and notes the confirmation for the next night."""

from ingest.catchup.ledger.taking_over import MINTED, found_values, unexplained_values
from ingest.errors import UsageError, suggestion
from ingest.pipeline.spreadsheets import write_sheet
from ingest.pipeline.tables import Row
from ingest.review.mirrored import attach_production
from ingest.review.session import ReviewSession, StoredAnswer
from ingest.sources.feed import absent_means


def take_over(session: ReviewSession, source: str, confirmed_by: str | None, note: str | None) -> list[Row]:
    """Lists the values in pending/take-over.csv.

    Once confirmed, the next night counts them as written by the source.
    """
    db, sources = session.db, session.night.report["sources"]
    if source not in sources:
        raise UsageError(f'The last night read no source "{source}". {suggestion(source, sources)}')
    attach_production(session)
    session.night.attach(db, ["ledger", "links", "records"])
    _find_strays(session, source)
    db.make(
        "matching",
        f"""
        select kind, entity, field, shown as value, 'becomes ours' as effect from ({found_values("ledger", "facts")})
        union all
        select kind, entity, field, value, 'is put as a question'
        from ({unexplained_values("ledger", "facts", "links", "records")}) where entity in (select entity from facts)
        union all
        select kind, entity, field, value, 'is proposed for removal' from facts semi join strays using (entity)""",
        source=source,
    )
    write_sheet(
        db,
        session.folders.pending / "take-over.csv",
        """
        select kind, entity as iri, if(field = 'exists', '(the entity itself)', field) as field, value, effect
        from matching order by effect desc, kind, iri, field, value""",
    )
    if confirmed_by:
        question, about = f"take-over-{session.night.number}-{source}", f"source {source}"
        strays = [("stray", stray, "take over", source) for stray in db.column("from strays")]
        rows = [*strays, ("take-over", source, "take over", None)]
        session.store_answers([StoredAnswer(question, about, *row, note) for row in rows], confirmed_by)
    return db.rows("""
        select kind, count(*) filter (field = 'exists' and effect = 'becomes ours') as entities,
            count(*) filter (field <> 'exists' and effect = 'becomes ours') as "values",
            count(*) filter (effect = 'is put as a question') as questions,
            count(*) filter (field = 'exists' and effect = 'is proposed for removal') as removals
        from matching group by kind order by kind""")


def _find_strays(session: ReviewSession, source: str) -> None:
    """Makes `strays`: the entities and parts with IRIs of our making that no source lists and the ledger lacks.

    That shows that the source has dropped them only if it is a listing, and every source was read whole.
    """
    settings = session.folders.site().config.sources.get(source)
    whole = all(not report["held"] and report["proves_absence"] for report in session.night.report["sources"].values())
    session.db.make(
        "strays",
        f"""
        with unlisted as (
            select entity from all_entities
            where regexp_matches(entity, '{MINTED}') and kind in (select kind from records where source = $source)
                and kind not in (select kind from findings where level = 'rejected' and kind is not null)
                and entity not in (select entity from links)
                and entity not in (select unnest(json_extract_string(candidates, '$[*].iri')) from questions))
        select distinct entity from all_entities
        where $proven and entity not in (select entity from ledger) and entity in (select entity from facts)
            and if(entity = root, entity in (from unlisted), starts_with(entity, root || '-') and root in (
                from unlisted union all select root from ledger where source = $source and entity <> root))""",
        source=source,
        proven=bool(settings and whole and absent_means(settings) == "retract"),
    )
