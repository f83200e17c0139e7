"""A spreadsheet for the owner of each source: what is wrong there, and how to put it right."""

from pathlib import Path

from ingest.config.model import Config
from ingest.pipeline.runner import Runner
from ingest.pipeline.spreadsheets import write_sheet
from ingest.pipeline.tables import quoted
from ingest.quality.tables import load_macros

FIXES = {
    "required": "Enter a value.",
    "type": "Correct the value, or leave it empty.",
    "pattern": "Write it in the expected form.",
    "range": "Check the value against the original document.",
    "allowed": "Choose one of the agreed values.",
    "unique": "Keep the value on the one record that it belongs to.",
    "reference": "Correct the key, or add or mend what it names in the feed that lists those.",
    "sql": "Correct the fields that the condition names.",
    "columns": "Restore the column, or tell the VIVO team of the change.",
    "placeholder": "Leave it empty, or enter the real value.",
    "markup": 'Send plain text, or ask the VIVO team to normalise this field as "html".',
    "null marker": "None is needed: it is read as empty.",
    "number": "Enter the number itself, or leave it empty.",
    "future": "Check the year.",
    "order": "Correct one of the two dates; they may be swapped.",
    "repeated": "Send one row for each key, or give different records different keys.",
    "conflict": "Make the rows agree, or give different records different keys.",
    "mixed": "Give each of them a key of its own.",
    "duplicate": "Keep one of the entries, and point to it from the other's records.",
    "cycle": "Correct the parent of one unit in the circle.",
    "dropped": "List it again, or change the records that name it.",
    "group": "Move the row to a feed of memberships, or name the unit that employs the person.",
    "waiting": "None is needed at the source: a curator has to answer.",
    "unreadable": "Repair the row, and give it a key.",
    "edited": "Make the same correction in the source.",
}


def described_findings(config: Config, findings: str = "findings") -> str:
    """A query for a table of findings, each with its rule, steward and fix."""
    fixes = " ".join(f"when {quoted(check)} then {quoted(fix)}" for check, fix in FIXES.items())
    stewards = " ".join(
        f"when {quoted(name)} then {quoted(source.steward)}"
        for name, source in config.sources.items()
        if source.steward
    )
    refused = (
        f"(source, key, field) in (select (source, key, field) from {findings} where rule in ('type', 'conflict'))"
    )
    return f"""
        select * exclude (rule_name) replace (
            coalesce(rule_name, rule) as rule,
            coalesce(steward, case source when '' then null {stewards} end) as steward,
            coalesce(
                fix, if(rule = 'required' and {refused}, 'Mend the value that was refused.', null),
                case rule {fixes} end) as fix)
        from (select * replace (check_of(rule, level, field, value, problem) as rule) from {findings})
        where level not in ('skipped', 'unreachable')"""


def sheet_path(pending: Path, source: str) -> Path:
    return pending / f"feedback-{source}.csv"


def write_feedback(runner: Runner, config: Config, pending: Path) -> None:
    """A source with nothing to mend has no sheet. A problem is new if the last night did not have it."""
    db = runner.db
    load_macros(db)
    runner.need("findings", "last_findings")
    mendable = "(is_fault(level) and problem not like 'it waits %' or problem = 'its encoding was broken')"
    sources = [s for s in db.column(f"select distinct source from findings where {mendable}") if s in config.sources]
    identity = "quick_hash(concat_ws('|', source, key, field, value, problem))"
    if sources:
        db.make(
            "feedback",
            f"""
            select *, {identity} not in (select {identity} from last_findings) as is_new
            from ({described_findings(config)}) where {mendable}""",
        )
    for source in sources:
        write_sheet(
            db,
            partial := pending / ".feedback.partial",
            f"""
            select if(is_new, 'new', '') as new, key, place, field, value, problem, fix as suggested_fix,
                level as outcome, rule, steward
            from feedback where source = {quoted(source)}
            order by is_new desc, count(*) over (partition by rule, field), rule, field, length(place), place, key,
                value, problem""",
        )
        partial.replace(sheet_path(pending, source))
    for stale in set(pending.glob(sheet_path(pending, "*").name)) - {sheet_path(pending, name) for name in sources}:
        stale.unlink()
