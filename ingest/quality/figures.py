"""The metrics and the audit over the nights, from the stored counts. It loads no heavy library."""

import json
from itertools import groupby
from statistics import fmean
from typing import Any

from ingest.state.database import Database

Row = dict[str, Any]
METRICS = ("completeness", "correctness", "consistency", "timeliness")
FATES = ("loaded", "merged", "skipped", "discarded", "waiting")
RATIOS = """
    sum(records) as values_checked, 1.0 * sum(given) / sum(records) as completeness,
    1 - 1.0 * sum(incorrect) / sum(given) as correctness, 1 - 1.0 * sum(inconsistent) / sum(given) as consistency,
    sum(timeliness * records) / sum(records) as timeliness"""


def metrics(database: Database, since: int, *by: str) -> list[Row]:
    """A row for each night, stage and group. A metric is None where nothing could be checked."""
    groups = ", ".join([*by, "night", "stage"])
    rows = database.rows(
        f"select {groups}, {RATIOS} from measures where night >= ? group by {groups} order by {groups}", since
    )
    return [row | {"score": fmean(row[name] for name in METRICS if row[name] is not None)} for row in rows]


def audits(database: Database, night: int) -> list[Row]:
    """`through` is the share of the records, not counting skipped ones, that is loaded or merged."""
    rows = database.rows("select * from audits where night = ? order by rowid", night)
    for row in rows:
        wanted = row["read"] - row["skipped"]
        row["changed"] = json.loads(row.pop("delivery"))["changed"]
        row["through"] = (row["loaded"] + row["merged"]) / wanted if wanted else None
        row["balanced"] = row["read"] == sum(row[fate] for fate in FATES)
    return rows


def trends(rows: list[Row], stage: str = "load") -> dict[str, list[float]]:
    """Each source's scores, oldest first."""
    staged = (row for row in rows if row["stage"] == stage)
    return {name: [row["score"] for row in own] for name, own in groupby(staged, lambda row: row["source"])}


def record_scores(records: str, findings: str) -> str:
    """A query for the records with a fault, scored by the share of their fields, with the key, that have none."""
    return f"""
        select source, key, r.place, list(distinct coalesce(field, 'id') order by coalesce(field, 'id')) as fields,
            greatest(0, 1 - len(fields) / (len(mapped) + 1)) as score
        from {records} r join {findings} using (source, kind, key) where is_fault(level)
        group by source, kind, key, r.place, mapped"""
