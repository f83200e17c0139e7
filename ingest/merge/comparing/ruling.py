"""Applies the rules in rules.py. Each row gets an `outcome`, and the name of the `rule` that had the last word."""

from collections.abc import Sequence

from ingest.merge.rules import AFTER_DEPARTURES, AFTER_VERDICTS, DECIDING, OVERRULING, Rule
from ingest.pipeline.sql import quoted
from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables

OUTCOMES = (
    "kind varchar, entity varchar, root varchar, field varchar, item varchar, w varchar, b varchar, written boolean, "
    "source varchar, base_source varchar, fill_only boolean, type varchar, many boolean, field_group varchar, "
    "stands_in boolean, lasting boolean, derive varchar, blanked boolean, in_vivo boolean, ps varchar[], p varchar, "
    "fits boolean, outcome varchar, rule varchar"
)
SLOW_TO_PLAN = ("agree(", "adds_nothing(")


def _reads(*rules: Rule) -> str:
    return " ".join(rule.reads for rule in rules)


@step(
    reads=f"comparisons {_reads(*DECIDING, *OVERRULING)}",
    makes={"outcomes": OUTCOMES},
    only_if="unsettled",
    per_root=True,
)
def decide(db: Tables) -> None:
    """Few rows get as far as the comparisons that are slow to plan, so those run only if any does."""
    first_slow = next(n for n, rule in enumerate(DECIDING) if any(name in rule.when for name in SLOW_TO_PLAN))
    rule, outcome = _first_that_fits(DECIDING[:first_slow])
    db.make(
        "outcomes",
        f"select * exclude (rule), {outcome} as outcome, rule from (select *, {rule} as rule from comparisons)",
    )
    if db.has("from outcomes where rule is null"):
        rule, outcome = _first_that_fits(DECIDING[first_slow:])
        db.run(f"update outcomes set rule = {rule} where rule is null")
        db.run(f"update outcomes set outcome = {outcome} where outcome is null")
    # On a first load there is nothing to overrule.
    if db.has("from outcomes where in_vivo or outcome <> 'add'"):
        _overrule(db, "outcomes", OVERRULING)


@step(
    reads=f"outcomes {_reads(*AFTER_DEPARTURES)}",
    makes={"revised_outcomes": OUTCOMES},
    only_if="outcomes",
)
def revise_after_departures(db: Tables) -> None:
    if db.make("revised_outcomes", "from outcomes where outcome <> 'add'"):
        _overrule(db, "revised_outcomes", AFTER_DEPARTURES)


@step(
    reads=f"revised_outcomes {_reads(*AFTER_VERDICTS)}",
    makes="final_outcomes",
    only_if=_reads(*AFTER_VERDICTS),
    fallback="revised_outcomes",
)
def revise_after_verdicts(db: Tables) -> None:
    db.make("final_outcomes", "from revised_outcomes")
    _overrule(db, "final_outcomes", AFTER_VERDICTS)


def _then(rule: Rule) -> str:
    return quoted(rule.then) if rule.then.isalpha() else rule.then


def _first_that_fits(rules: Sequence[Rule]) -> tuple[str, str]:
    """SQL for the name of that rule, and for its outcome given the name."""
    names = " ".join(f"when {rule.when} then {quoted(rule.name)}" for rule in rules)
    outcomes = " ".join(f"when {quoted(rule.name)} then {_then(rule)}" for rule in rules)
    return f"case {names} end", f"case rule {outcomes} end"


def _overrule(db: Tables, table: str, rules: Sequence[Rule]) -> None:
    for rule in rules:
        db.run(
            f"update {table} set outcome = {_then(rule)}, rule = {quoted(rule.name)} "
            f"where ({rule.when}) and outcome <> {_then(rule)}"
        )
