"""`pending/summary.md`: counts first, then what changes for whom, in words."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from ingest.pipeline.tables import Tables
from ingest.review.status import headline, warnings
from ingest.review.statuses import OPEN
from ingest.review.wording import PROPOSAL_IN_WORDS
from ingest.sources.findings import HABIT
from ingest.words import counted

CHANGES_SHOWN, LINES_SHOWN, QUESTIONS_SHOWN, WIDTH = 50, 12, 20, 300
HEADINGS = {
    "suppress": "Suppressed",
    "remove": "Removed",
    "leave": "Left",
    "merge": "Merged",
    "undo": "Undone",
    "update": "Updated",
    "new": "New",
}
REASONS = {
    "suppress": "on the suppression list",
    "merge": "a curator asked for it",
    "undo": "an applied run is reversed",
    "remove": "no longer in {}",
    "leave": "no longer in {}; the rest stays, since something still refers to it or we did not write it",
}


def write_summary(db: Tables, counts: dict[str, Any], path: Path) -> None:
    sections = [_counts(counts), _questions(db), _changes(db), _findings(db)]
    path.write_text("\n".join(line for section in sections for line in section) + "\n", encoding="utf-8")


def plain(text: str | None) -> str:
    """A source's text, shortened, with nothing left that Markdown would act on."""
    text = " ".join((text or "").split())
    return re.sub(r"([\\`*\[\]<>|]|(?<!\w)_|&(?=#?\w+;))", r"\\\1", text if len(text) <= WIDTH else text[:WIDTH] + "…")


def _counts(counts: dict[str, Any]) -> Iterator[str]:
    yield from ("# Pending changes", "", headline(counts), "")
    for warning in warnings(counts):
        yield from (f"**Attention:** {plain(warning[:WIDTH])}{warning[WIDTH:]}", "")
    by_kind: dict[str, dict[str, int]] = {}
    for row in counts["open_changes"]:
        by_kind.setdefault(row["kind"], {})[row["type"]] = row["changes"]
    if by_kind:
        types = [name for name in reversed(HEADINGS) if any(name in found for found in by_kind.values())]
        yield from _table(
            ["Kind", *(HEADINGS[name] for name in types)],
            [[kind, *(found.get(name, 0) for name in types)] for kind, found in by_kind.items()],
        )
    columns = ("read", "converted", "skipped", "rejected")
    yield from _table(
        ["Source", *map(str.capitalize, columns)],
        [
            [name + (" (held)" if source["held"] else ""), *(source[column] for column in columns)]
            for name, source in counts["sources"].items()
        ],
    )


def _table(headers: list[str], rows: list[list[Any]]) -> Iterator[str]:
    yield "| " + " | ".join(headers) + " |"
    yield "|" + "---|" * len(headers)
    for row in rows:
        yield "| " + " | ".join(f"{cell:,}" if isinstance(cell, int) else plain(cell) for cell in row) + " |"
    yield ""


def _questions(db: Tables) -> Iterator[str]:
    rows = db.rows(f"""
        select *, count(*) over alike as total
        from (
            select *,
                case type
                    when 'conflict'
                        then source || ' and VIVO disagree on ' || regexp_replace(field, ' (\\d+$|of .*)', '')
                    when 'deleted' then 'Deleted in VIVO'
                    when 'author' then 'Authors'
                    else 'Identity'
                end as heading
            from question_states
            where answer is null)
        window alike as (partition by heading)
        qualify row_number() over (alike order by name, question) <= {QUESTIONS_SHOWN}
        order by heading, name, question""")
    if rows:
        yield from (
            "## Questions",
            "",
            "See one with `vivo-ingest show ID`, and answer it with `vivo-ingest decide`.",
            "",
        )
    for (heading, total), alike in groupby(rows, lambda row: (row["heading"], row["total"])):
        yield from (f"### {plain(heading)} ({total:,})", "")
        for row in alike:
            about = f"**{plain(row['name'])}**: " if row["type"] in ("conflict", "deleted") else ""
            yield f"- `{row['question']}` {about}{plain(row['text'])}"
        yield from _more(total - QUESTIONS_SHOWN, "questions.csv")


def _changes(db: Tables) -> Iterator[str]:
    rows = db.rows(f"""
        with shown as (
            select *, count(*) over alike as total, min(turn) over alike as first
            from change_states
            where {OPEN}
            window alike as (partition by type, kind)
            qualify row_number() over (alike order by turn, name, iri) <= {CHANGES_SHOWN})
        select shown.*, said
        from shown
        join (
            select change,
                list({PROPOSAL_IN_WORDS} order by turn, after, before) filter (
                    coalesce(after, before) <> name
                    or entity <> root
                    or undoes
                    or scope not in ('new', 'remove', 'suppress')) as said
            from proposals
            join (select change, name from shown) using (change)
            join review_status using (proposal)
            where {OPEN}
            group by change) using (change)
        order by first, type, turn, name, iri""")
    for (change_type, kind, total), alike in groupby(rows, lambda row: (row["type"], row["kind"], row["total"])):
        yield from (f"## {HEADINGS[change_type]} {kind} ({total:,})", "")
        for row in alike:
            cause = " and ".join(row["sources"])
            reason = REASONS.get(change_type, "from {}").format(cause)
            if row["parted"] and change_type in ("remove", "leave"):
                reason = f"a curator split it from its record in {cause}"
            approved = ", approved" if row["status"] == "approved" else ""
            yield f"- `{row['change']}` **{plain(row['name'])}** ({reason}{approved})"
            said = row["said"] or []
            yield from (f"  - {plain(line)}" for line in said[:LINES_SHOWN])
            if len(said) > LINES_SHOWN:
                yield f"  - and {len(said) - LINES_SHOWN:,} more"
        yield from _more(total - CHANGES_SHOWN, "changes.csv")


def _findings(db: Tables) -> Iterator[str]:
    problems = db.tuples(f"""
        select source, level, coalesce(field, ''), problem, count(*) as found,
            arg_min(concat_ws(': ', place, left(value, 60)), (length(place), place, value))
        from findings
        where level not in ('edited', 'skipped') and not {HABIT}
        group by all
        order by source, found desc, problem, 3, level
        limit 60""")
    if problems:
        yield from ("## Problems in the sources", "", "Each one is in `problems.csv`.", "")
        yield from _table(
            ["Source", "What happened", "Field", "Why", "Times", "For example"], [list(row) for row in problems]
        )
    if edits := db.value("select count(*) from findings where level = 'edited'"):
        yield from ("## Corrections made in VIVO", "")
        yield (
            f"{counted(edits, 'value')} edited in VIVO will stand. `feedback.csv` lists them for the owners of the "
            f"sources."
        )


def _more(count: int, file: str) -> Iterator[str]:
    if count > 0:
        yield f"- and {count:,} more in `{file}`"
    yield ""
