"""Applies a source's rules to `new_records` and `new_cells`, and does what their actions say."""

import datetime

import duckdb

from ingest.config.model import Source
from ingest.config.quality import Rule
from ingest.errors import InputError
from ingest.model.shapes.inputs import KEY
from ingest.pipeline.tables import Tables, quoted
from ingest.quality.checks import CHECKS, DEFAULTS, REPORTED, Scope
from ingest.sources.feed import Feed
from ingest.sources.findings import report
from ingest.words import counted

LEVELS = {"flag": "flagged", "discard": "rejected", "stop": "stopped"}


def rules_in_force(feed: Feed, day: datetime.date) -> list[Rule]:
    return [rule for rule in feed.source.rules if rule.is_in_force(day)]


def effect_of_day(source: Source, day: datetime.date) -> object:
    """All of the day that the checks go by."""
    return day.year, [rule.is_in_force(day) for rule in source.rules]


def check_records(db: Tables, feed: Feed, day: datetime.date) -> None:
    """Adds what breaks a rule to `read_findings`. No record is removed yet."""
    own = rules_in_force(feed, day)
    defaults = []
    for check in DEFAULTS:
        fields = [rule.field for rule in own if rule.check == check]
        if None not in fields:
            rule = Rule.model_validate({"check": check})
            level = "refused" if _is_never_meant(check, feed) else "flagged"
            defaults.append(_findings(Scope(db, feed, rule, day, tuple(filter(None, fields))), level))
    if any(defaults):
        report(db, " union all ".join(filter(None, defaults)))
    # A rule for one field comes before the rule for all.
    for rule in sorted(own, key=lambda rule: rule.field is None):
        try:
            _apply(Scope(db, feed, rule, day, tuple(r.field for r in own if r.field and r.check == rule.check)))
        except (duckdb.ProgrammingError, duckdb.DataError) as error:
            raise InputError(f'its rule "{rule.name or rule.check}" fails: {str(error).splitlines()[0]}') from error
    _withhold_refused_values(db, feed)


def _is_never_meant(check: str, feed: Feed) -> bool:
    """What these find is surely wrong. Two people with one account name could edit each other's profiles."""
    return check in ("placeholder", "future") or (check == "unique" and feed.kind == "people")


def _withhold_refused_values(db: Tables, feed: Feed) -> None:
    """Like any refused value, they leave their field unknown."""
    refused = f"""(
        from read_findings
        where source = {quoted(feed.name)} and level = 'refused' and rule in ('placeholder', 'future', 'unique'))"""
    if db.has(f"from {refused}"):
        db.run(f"""
            update new_cells c set value = null
            from (select record, field, value from {refused} join new_records using (kind, key)) r
            where r.record = c.record and r.field = c.field and r.value = c.value""")


def _apply(scope: Scope) -> None:
    if scope.rule.check in REPORTED and not scope.rule.type:
        _claim_reported(scope)
    elif (
        scope.rule.check in CHECKS
        and scope.rule.action in LEVELS
        and (query := _findings(scope, LEVELS[scope.rule.action]))
    ):
        report(scope.db, query)


def _findings(scope: Scope, level: str) -> str:
    rule, breaches = scope.rule, CHECKS[scope.rule.check](scope)
    return (
        breaches
        and f"""
        select '{level}' as level, source, kind, key, place, field, value, problem,
            '{rule.check}' as rule, {_text(rule.name)} as rule_name, {_text(rule.steward)} as steward
        from ({breaches}) breaches(record, field, value, problem) join new_records using (record)"""
    )


def _text(text: str | None) -> str:
    return quoted(text) if text else "null::varchar"


def _claim_reported(scope: Scope) -> None:
    rule = scope.rule
    own = f"source = {quoted(scope.feed.name)} and level = 'refused' and rule = '{rule.check}'"
    fields = ", ".join(quoted(scope.field(name)) for name in ([rule.field] if rule.field else scope.spared)) or "''"
    own += f" and split_part(field, '.', 1) {'in' if rule.field else 'not in'} ({fields})"
    if rule.action == "ignore":
        return scope.db.run(f"delete from read_findings where {own}")
    level = "refused" if rule.action == "flag" else LEVELS[rule.action]
    return scope.db.run(
        f"update read_findings set level = '{level}', rule_name = $name, steward = $steward where {own}",
        name=rule.name,
        steward=rule.steward,
    )


def stop_if_asked(db: Tables, feed: Feed) -> None:
    stops = db.rows(
        """
        select coalesce(rule_name, rule) as name, count(*) over () as total,
            concat_ws(': ', place, field, left(value, 100), problem) as example
        from read_findings where source = $name and level = 'stopped' order by length(place), place, example limit 1""",
        name=feed.name,
    )
    for stop in stops:
        total = counted(stop["total"], "finding")
        raise InputError(f'the rule "{stop["name"]}" stops it, with {total}. The first: {stop["example"]}')


def discard(db: Tables, feed: Feed) -> bool:
    """Takes out the records that a rule discards. Returns whether their keys can be trusted."""
    discarding = f"source = {quoted(feed.name)} and level = 'rejected' and rule is not null"
    db.make(
        "discarded",
        f"""
        select record, key, inputs, arg_min(f.rowid, (rule, field, value, problem, f.place)) as finding,
            bool_or(field = '{KEY}' and rule <> 'repeated') as bad_key
        from (select rowid, * from read_findings where {discarding}) f join new_records using (kind, key)
        group by all""",
    )
    db.run("""
        update read_findings set records = inputs from discarded where read_findings.rowid = finding;
        delete from new_cells where record in (select record from discarded);
        delete from new_records where record in (select record from discarded)""")
    return not db.has("from discarded where bad_key")


def spare_near_keys(db: Tables) -> None:
    """In `kept`. Where the wrong value is one column of the key, the record's last good state has another key."""
    near = """
        select record, unnest([list_concat(parts[:n - 1], [''], parts[n + 1:])
            for n in range(1, len(parts) + 1)]) as rest
        from (select record, string_split(key, '|') as parts from {})"""
    db.run(f"""
        update kept set absent = false where record in (
            select record from ({near.format("kept")})
            semi join ({near.format("discarded anti join last_records using (record)")}) using (rest))""")
