"""Each check as a query on `new_records` and `new_cells` for (record, field, value, problem).

A check that has nothing to look at in a kind gives the empty text.
"""

import datetime
from collections.abc import Callable
from dataclasses import dataclass

from ingest.config.quality import Rule
from ingest.model.shapes.inputs import COMPOSITES, KEY, inputs_of
from ingest.model.shapes.model import Kind
from ingest.model.values.cleaning import clean_distinct
from ingest.pipeline.sql import listed, named, quoted
from ingest.pipeline.tables import Tables
from ingest.quality.patterns import for_any_script
from ingest.sources.feed import Feed

# Other stages report these already: a rule only says what follows.
REPORTED = ("type", "conflict")
ORDERED = (("start", "end"), ("filed", "issued"), ("issued", "expires"))
PAST_DATES = ("date", "start", "filed", "issued")
YEARS_AHEAD = 5


@dataclass(frozen=True)
class Scope:
    """What a rule is applied to. `spared` are the fields that have a rule of their own for this check."""

    db: Tables
    feed: Feed
    rule: Rule
    day: datetime.date
    spared: tuple[str, ...] = ()

    @property
    def kind(self) -> Kind:
        return self.feed.shapes.kinds[self.feed.kind]

    def field(self, name: str) -> str:
        return inputs_of(self.feed.shapes, self.kind)[name].field

    def fields(self, *defaults: str) -> list[str]:
        return [self.rule.field] if self.rule.field else [name for name in defaults if name not in self.spared]

    def values(self, *defaults: str) -> str:
        """A query for (record, field, value) of the rule's field, or else of the check's usual ones."""
        names = self.fields(*defaults)
        if names == [KEY]:
            return f"(select record, '{KEY}' as field, key as value from {self.records})"
        return f"(select record, field, value from new_cells where value is not null and ({self.cells(*names)}))"

    def cells(self, *names: str) -> str:
        """The condition for the cells that hold these inputs. A whole name is held as its parts."""
        conditions = []
        for given in map(inputs_of(self.feed.shapes, self.kind).__getitem__, names):
            own = given.detail or given.field
            holder = self.feed.shapes.target(self.kind, given.field) or self.kind
            pieces = [*COMPOSITES.get(own, [own]), *["group"] * (own == "name")]
            parts = listed([own] if own in holder.fields else pieces)
            conditions.append(
                f"(field = {quoted(given.field)} and detail in {parts})"
                if given.detail
                else f"(field in {parts} and detail = '')"
            )
        return " or ".join(conditions) or "false"

    @property
    def records(self) -> str:
        return f"(from new_records where kind = {quoted(self.kind.name)})"

    def where(self, condition: str, problem: str, *defaults: str) -> str:
        if not self.fields(*defaults):
            return ""
        return f"select *, {quoted(problem)} from {self.values(*defaults)} where {condition}"


def required(scope: Scope) -> str:
    """A value that was refused is given, though wrong."""
    name = scope.rule.field or KEY
    refused = f"(field = {quoted(scope.field(name))} and value is null)"
    return f"""
        select record, {quoted(scope.field(name))}, null, 'the value is missing' from {scope.records}
        where {name != KEY} and record not in (select record from new_cells where {scope.cells(name)} or {refused})"""


def typed(scope: Scope) -> str:
    texts = f"select {quoted(scope.rule.type or '')} as type, value as text from {scope.values()}"
    clean_distinct(scope.db, texts, "mistyped")
    return f"""
        select v.*, 'the value ' || problem from {scope.values()} v join mistyped on text = v.value
        where problem is not null"""


def pattern(scope: Scope) -> str:
    form = scope.rule.pattern or ""
    fits = f"regexp_full_match(value, {quoted(for_any_script(form))})"
    return scope.where(f"not {fits}", f"the value does not have the form {form}")


def in_range(scope: Scope) -> str:
    """A date is outside only if it is so at the precision that both have."""
    low, high = scope.rule.min, scope.rule.max
    if inputs_of(scope.feed.shapes, scope.kind)[scope.rule.field or KEY].value_type in ("date", "day"):
        test = "left(value, length({0})) {1} left({0}, length(value))"
    else:
        test = "coalesce(try_cast(split_part(value, ' ', 1) as double) {1} {0}::double, true)"
    outside = " or ".join(test.format(quoted(bound), sign) for bound, sign in ((low, "<"), (high, ">")) if bound)
    words = f"between {low} and {high}" if low and high else f"at least {low}" if low else f"at most {high}"
    return scope.where(outside, f"the value is not {words}")


def allowed(scope: Scope) -> str:
    """A type may be named by the end of its IRI."""
    values = listed([value.lower() for value in scope.rule.values])
    return scope.where(
        f"lower(value) not in {values} and lower(regexp_extract(value, '^https?://.*[#/](.*)', 1)) not in {values}",
        "the value is not one of those allowed",
    )


def unique(scope: Scope) -> str:
    """Matching reports an ORCID iD that two people have. In a table of claims, co-authors give one DOI."""
    usual = [name for name in scope.kind.identifiers if name != "orcid"]
    exact = [name for name, field in scope.kind.fields.items() if field.value_type == "exact"]
    compared = f"if(field in {listed(['', *exact])}, value, lower(value))"
    shared = f"""
        (field, {compared}) in (
            select (field, {compared}) from {scope.values(*usual)}
            group by field, {compared} having min(record) <> max(record))
        and record not in (
            select record from new_records where kind = 'publications' and not list_contains(mapped, 'title'))"""
    return scope.where(shared, "another record has the same value", *usual)


def reference(scope: Scope) -> str:
    source, _, field = (scope.rule.source or "").partition(".")
    age = "new_" if source == scope.feed.name else "read_"
    known = f"select key from {age}records where source = {quoted(source)}"
    if field:
        known = f"""
            select value from {age}cells join {age}records using (record)
            where source = {quoted(source)} and field = {quoted(field)} and value is not null"""
    return scope.where(f"value not in ({known})", f"{scope.rule.source} has no such value")


def condition(scope: Scope) -> str:
    """Numbers are numbers, lists are lists, and all else is text. A condition that gives null is not broken."""
    text, columns = scope.rule.condition or "", []
    for name, given in inputs_of(scope.feed.shapes, scope.kind).items():
        if name != KEY and name.lower() in text.lower():
            value = (
                "try_cast(split_part(value, ' ', 1) as double)"
                if given.value_type in ("integer", "amount")
                else "value"
            )
            gathered = f"list({value} order by n)" if given.many else f"min({value})"
            columns.append(f", {gathered} filter (value is not null and ({scope.cells(name)})) as {named(name)}")
    field = scope.rule.field
    return f"""
        select record, {quoted(scope.field(field)) if field else "null"}, shown,
            {quoted(f"it breaks the condition {text}")}
        from (
            select record, key as id, min(value) filter ({scope.cells(*scope.fields())}) as shown {"".join(columns)}
            from {scope.records} left join new_cells using (record) group by record, key)
        where not ({text}
        )"""


def placeholder(scope: Scope) -> str:
    """Budgets often stop just short of a limit, so 99999 is a likely amount."""
    amounts = [name for name, field in scope.kind.fields.items() if field.value_type == "amount"]
    cells = scope.cells(scope.rule.field) if scope.rule.field else f"not ({scope.cells(*scope.spared, *amounts)})"
    return f"""
        select record, field, value, 'the value is a placeholder' from new_cells
        where ({cells}) and detail = '' and is_placeholder(value)
            and (not ends_with(field, '_name') or is_name_placeholder(value))"""


def markup(scope: Scope) -> str:
    """It is published as typed, tags and all. Only an overview and its like take formatting."""
    formatted = "field in (select field from shape_fields where type = 'formatted')"
    cells = scope.cells(scope.rule.field) if scope.rule.field else f"not ({scope.cells(*scope.spared)} or {formatted})"
    return f"""
        select record, field, value, 'the value holds HTML, which is shown as typed' from new_cells
        where (contains(value, '</') or contains(value, '&')) and ({cells})
            and regexp_matches(value, '(?i)</(a|[biu]|em|strong|su[bp]|p|span)>|&([a-z]{{2,6}}|#[0-9]+);')"""


def number(scope: Scope) -> str:
    usual = [name for name in ("award_number", "local_number", "number") if name in scope.kind.fields]
    return scope.where(
        "not regexp_matches(value, '[0-9]') and not is_placeholder(value)", "the number has no digit", *usual
    )


def future(scope: Scope) -> str:
    return scope.where(
        f"left(value, 4) > '{scope.day.year + YEARS_AHEAD}'",
        f"the date is more than {YEARS_AHEAD} years ahead",
        *(name for name in PAST_DATES if name in scope.kind.fields),
    )


def order(scope: Scope) -> str:
    queries = [
        f"""
        select record, b.field, b.value || ' ({first} ' || a.value || ')', 'it is before the {first} date'
        from new_cells a join new_cells b using (record)
        where a.field = '{first}' and b.field = '{second}'
            and left(b.value, length(a.value)) < left(a.value, length(b.value))"""
        for first, second in ORDERED
        if second in scope.kind.fields and second in scope.fields(second)
    ]
    return " union all ".join(queries)


def repeated(scope: Scope) -> str:
    return f"select record, '{KEY}', key, 'several rows have this key' from new_records where inputs > 1"


def duplicate(scope: Scope) -> str:
    """Units of one name under different parents are different units."""
    if scope.kind.name != "organizations" and not scope.rule.field:
        return ""
    return f"""
        select record, field, value, 'it is listed twice, under different keys'
        from {scope.values("name")} semi join {scope.records} using (record)
        left join (
            select record, min(value) as parent from new_cells where field = 'parent' group by record) using (record)
        qualify count(*) over (partition by lower(value), parent) > 1"""


def cycle(scope: Scope) -> str:
    if "parent" not in scope.kind.fields or not scope.db.has("from new_cells where field = 'parent' and detail = 'id'"):
        return ""
    parents = dict(
        scope.db.tuples(f"select key, value from {scope.values('parent_id')} join {scope.records} using (record)")
    )
    return f"""
        select record, field, value, 'the unit lies within itself' from {scope.values("parent_id")}
        join {scope.records} using (record) where key in {listed(["", *_on_cycles(parents)])}"""


def _on_cycles(parents: dict[str, str]) -> list[str]:
    """Each key is walked once, however long the chains are."""
    found: list[str] = []
    seen: set[str] = set()
    for key in parents:
        path = []
        while key in parents and key not in seen:
            seen.add(key)
            path.append(key)
            key = parents[key]
        found += path[path.index(key) :] if key in path else []
    return found


CHECKS: dict[str, Callable[[Scope], str]] = {
    "required": required,
    "type": typed,
    "pattern": pattern,
    "range": in_range,
    "allowed": allowed,
    "unique": unique,
    "reference": reference,
    "sql": condition,
    "placeholder": placeholder,
    "markup": markup,
    "number": number,
    "future": future,
    "order": order,
    "repeated": repeated,
    "duplicate": duplicate,
    "cycle": cycle,
}
DEFAULTS = ("placeholder", "markup", "number", "future", "order", "unique", "repeated", "duplicate", "cycle")
