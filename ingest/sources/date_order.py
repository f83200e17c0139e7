"""Reads the dates that may have the day or the month first, each column in the order that its dates show."""

from functools import partial

from ingest.errors import InputError
from ingest.model.values import dates
from ingest.model.values.cleaning import Cleaner, clean_distinct
from ingest.pipeline.tables import Tables
from ingest.sources.feed import Feed


def settle_dates(db: Tables, feed: Feed, open_dates: str) -> bool:
    """Makes `settled_dates`, a table like `cleaning`, if this query has any of the dates of `live_rows`."""
    live = f"from ({open_dates}) semi join live_rows using (content)"
    columns = dict(db.tuples(f"select field, list(distinct value) {live} group by field order by field"))
    if columns:
        clean_distinct(db, f"select field as type, value as text {live}", "cleaned", _cleaners(feed, columns))
        db.make(
            "settled_dates",
            f"""
            select content, field, detail, n, coalesce(c.value, d.value) as value, problem
            from ({live}) d left join cleaned c on type = field and text = d.value""",
        )
    return bool(columns)


def _cleaners(feed: Feed, columns: dict[str, list[str]]) -> dict[str, Cleaner]:
    everywhere = dates.settled_order(text for texts in columns.values() for text in texts)
    cleaners: dict[str, Cleaner] = {}
    for field, texts in columns.items():
        order = feed.source.date_order or dates.settled_order(texts) or everywhere
        unclear = [text for text in texts if dates.needs_order(text) and not dates.shown_order(text)]
        if unclear and not order:
            raise InputError(
                f"the {field} date {min(unclear)} could have the day or the month first. "
                'Set date_order = "day-first" or "month-first".'
            )
        cleaners[field] = partial(dates.date, order=order)
    return cleaners
