"""Turns a profile into settings that can be pasted into ingest.toml."""

import json
import re
from collections.abc import Iterator

from ingest.model.shapes.inputs import KEY, Input, inputs_of
from ingest.pipeline.tables import Row
from ingest.sources.feed import Feed
from ingest.sources.formats.table import header_key

NEARLY_ALL = 0.98
LEAST_ROWS = 20  # fewer show no habit
ROWS_PER_CHOICE = 10


def propose(feed: Feed, profile: Row) -> str:
    """Without a kind, the fields are not known, and each column is taken for the field of its name."""
    markers = {
        dummy["value"].lower(): dummy["value"]
        for field in profile["fields"]
        for dummy in field["dummies"]
        if dummy["value"].lower() not in map(str.lower, feed.source.null)
    }
    lines = [f"# Under [sources.{feed.name}]:"]
    if markers:
        lines.append(f"null = {_toml([*feed.source.null, *sorted(markers.values())])}")
    has_key = feed.source.key or any(_input_of(feed, field["name"])[0] == KEY for field in profile["fields"])
    if profile["keys"] and not has_key:
        lines.append(f"key = {_toml(profile['keys'][0]['fields'])}")
    blocks = ["\n".join(lines)] * (len(lines) > 1)
    for field in profile["fields"]:
        name, given = _input_of(feed, field["name"])
        if name and name not in feed.source.lookups and name not in feed.source.compute:
            for rule in _rules(field, given, profile["rows"]) if profile["rows"] >= LEAST_ROWS else ():
                keys = "".join(f"\n{key} = {_toml(value)}" for key, value in ({"field": name} | rule).items())
                blocks.append(f"[[sources.{feed.name}.rules]]{keys}")
            is_vocabulary = field["distinct"] <= field["filled"] / 2 and not (given and given.many)
            blocks += _lookup(feed, name, field) if is_vocabulary and name != KEY else ()
    return "\n\n".join(blocks)


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _input_of(feed: Feed, header: str) -> tuple[str | None, Input | None]:
    if feed.kind not in feed.shapes.kinds:
        return header_key(header), None
    inputs = inputs_of(feed.shapes, feed.shapes.kinds[feed.kind])
    columns = feed.source.columns
    offered = {KEY: KEY} | columns if columns else {name: name for name in inputs}
    name = next((name for name, column in offered.items() if header_key(column) == header_key(header)), None)
    return name, inputs.get(name or "")


def _rules(field: Row, given: Input | None, rows: int) -> Iterator[Row]:
    """Rules see values once they are cleaned, so only those that cleaning leaves as they are get a form."""
    real = field["filled"] - sum(dummy["rows"] for dummy in field["dummies"])
    if real >= NEARLY_ALL * rows and not (given and given.field == KEY):
        yield {"check": "required"}
    if not real or (given and given.many):
        return
    if field["outliers"] and all(re.fullmatch(r"-?\d+(\.\d+)?|\d{4}-\d\d-\d\d", bound) for bound in field["usual"]):
        yield {"check": "range", "min": field["usual"][0], "max": field["usual"][1]}
    elif field["type"] in ("email", "doi", "orcid", "url", "date"):
        if given and given.value_type in ("text", "prose", "formatted", "code"):
            yield {"check": "type", "type": field["type"]}
    elif not given or given.value_type in ("text", "prose", "formatted", "code", "phone"):
        yield from _form(field, real)


def _form(field: Row, real: int) -> Iterator[Row]:
    dummies = [dummy["value"] for dummy in field["dummies"]]
    common = field["patterns"][0]
    if field["distinct"] == len(field["common_values"]) <= real / ROWS_PER_CHOICE:
        unwanted = dummies + [spelling for cluster in field["variants"] for spelling in cluster["spellings"][1:]]
        values = sorted(row["value"] for row in field["common_values"] if row["value"] not in unwanted)
        yield {"check": "allowed", "values": values}
    elif common["rows"] >= NEARLY_ALL * real and "9" in common["pattern"] and not field["scale"]:
        yield {"check": "pattern", "pattern": re.sub(r"A\+|9+|A+|.", _expression, common["pattern"])}


def _expression(run: re.Match[str]) -> str:
    """The regular expression for one piece of a pattern."""
    text = run[0]
    if text in ("A+", "a"):
        return "[A-Z]+" if text == "A+" else r"\pL+"
    if text[0] in "9A":
        return ("[0-9]" if text[0] == "9" else "[A-Z]") + (f"{{{len(text)}}}" if len(text) > 1 else "")
    return re.escape(text)


def _lookup(feed: Feed, name: str, field: Row) -> Iterator[str]:
    """A lookup ignores letter case, so it needs each spelling in one case only."""
    respelled = {
        spelling.lower(): cluster["spellings"][0]
        for cluster in field["variants"]
        for spelling in cluster["spellings"][1:]
    }
    if respelled:
        table = f"sources.{feed.name}.lookups.{name if name.isidentifier() and name.isascii() else _toml(name)}"
        values = "".join(f"\n{_toml(wrong)} = {_toml(right)}" for wrong, right in respelled.items())
        yield f'[{table}]\notherwise = "keep"\n\n[{table}.values]{values}'
