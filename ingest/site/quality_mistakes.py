"""The mistakes in the quality settings that only the shapes or the other sources reveal."""

import re
from collections.abc import Iterator

from ingest.config.model import Config, Source
from ingest.config.quality import Rule
from ingest.errors import suggestion
from ingest.model.shapes.inputs import inputs_of
from ingest.model.shapes.model import Kind, Shapes
from ingest.model.values import VALUE_TYPES
from ingest.sources.feed import kind_of

NUMBERS = ("integer", "amount")


def source_mistakes(name: str, sources: dict[str, Source], shapes: Shapes) -> Iterator[str]:
    source = sources[name]
    kind = shapes.kinds[kind_of(source)]
    readable = {other: sources[other] for other in list(sources)[: list(sources).index(name) + 1]}
    for number, rule in enumerate(source.rules):
        yield from (f"rules.{number}.{mistake}" for mistake in _rule_mistakes(rule, kind, readable, shapes))
    for setting in ("fill", "fill_with"):
        yield from (
            f"{setting}.{field}: {mistake}"
            for field in getattr(source, setting)
            if (mistake := _fill_mistake(kind, field, source.fill.get(field)))
        )
    if "phone" in source.normalize.values() and not source.country:
        yield 'country: normalising phone numbers needs it. For example: country = "US"'


def _rule_mistakes(rule: Rule, kind: Kind, readable: dict[str, Source], shapes: Shapes) -> Iterator[str]:
    inputs = inputs_of(shapes, kind)
    if rule.field and rule.field not in inputs:
        yield f"field: {kind.name} have no such field. {suggestion(rule.field, inputs)}"
    elif rule.field and rule.check == "range":
        is_date = inputs[rule.field].value_type in ("date", "day")
        form, words = (r"\d{4}(-\d\d){0,2}", "a date such as 2020-09-01") if is_date else (r"-?\d+(\.\d+)?", "a number")
        for key, bound in (("min", rule.min), ("max", rule.max)):
            if bound and not re.fullmatch(form, bound):
                yield f"{key}: must be {words}."
    types = [name for name, value_type in VALUE_TYPES.items() if value_type.clean]
    if rule.type and rule.type not in types:
        yield f'type: "{rule.type}" is unknown. {suggestion(rule.type, types)}'
    if rule.source:
        other, _, field = rule.source.partition(".")
        if other not in readable:
            yield f"source: must name this source or one above it. {suggestion(other, readable)}"
        elif field and (theirs := shapes.kinds.get(kind_of(readable[other]))) and field not in theirs.fields:
            yield f'source: {other} has no field "{field}". {suggestion(field, theirs.fields)}'


def _fill_mistake(kind: Kind, name: str, way: str | None) -> str | None:
    field = kind.fields.get(name)
    if not field:
        return f"{kind.name} have no such field. {suggestion(name, kind.fields)}"
    if field.required or field.refers_to or field.many or name in kind.identifiers or field.group != name:
        return "names, identifiers, references, lists and required fields cannot be made up."
    if way in ("mean", "median") and field.value_type not in NUMBERS:
        return f'only numbers have a {way}. Choose "most-frequent".'
    return None


def choice_mistakes(config: Config, shapes: Shapes) -> Iterator[str]:
    fields = {f"{kind.name}.{name}": field for kind in shapes.whole_kinds for name, field in kind.fields.items()}
    for name, way in config.disagree.items():
        field = fields.get(name)
        if not field:
            yield f"disagree.{name}: no such field. {suggestion(name, fields)}"
        elif isinstance(way, list):
            for source in way:
                if source not in config.sources:
                    yield f'disagree.{name}: there is no source "{source}". {suggestion(source, config.sources)}'
        elif way == "all" and not (field.many or field.also_in):
            yield f"disagree.{name}: the field holds one value, so it cannot keep all."
        elif way == "none" and field.required:
            yield f"disagree.{name}: the field is required, so it cannot keep none."
        elif way == "ask" and field.many:
            yield f'disagree.{name}: the field holds many values. Choose "all", "trusted", "recent" or "none".'
