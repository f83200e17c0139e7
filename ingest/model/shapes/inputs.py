"""The names under which a source can give each field of a kind."""

from collections.abc import Iterator
from typing import NamedTuple

from ingest.model.shapes.model import Kind, Shapes

KEY = "id"
IRI = "iri"
# A `guessed_orcid` was not given with the work. An item that is `cut` names nobody: it says that the list goes on.
# One that is `unranked` has no known place in it. One that is `claimed` is no item of the list, but someone who
# says that they are on it.
BYLINE_DETAILS = ("affiliation", "group", "guessed_orcid", "cut", "unranked", "claimed")
# Inputs that are taken apart into several fields, if the kind has those.
COMPOSITES = {
    "name": ("family_name", "given_name", "middle_name", "suffix"),
    "pages": ("first_page", "last_page"),
    "isbn": ("isbn10", "isbn13"),
}


class Input(NamedTuple):
    """`field` is the kind's own; `detail` is a field of what that points at, as in venue.issn."""

    field: str
    detail: str
    value_type: str
    many: bool  # the field takes a list
    many_details: bool = False  # each item of it takes a list
    one_of: str | None = None  # the kind or class that a type or a choice is drawn from


def inputs_of(shapes: Shapes, kind: Kind) -> dict[str, Input]:
    inputs = {KEY: Input(KEY, "", "code", False), IRI: Input(IRI, "", "code", False)}
    for name, own in _plain_inputs(kind):
        inputs[name] = own
    for name in [*kind.fields, *kind.listings]:
        if target := shapes.target(kind, name):
            inputs |= _nested_inputs(shapes, kind, name, target)
    return inputs | {alias: inputs[name] for alias, name in kind.aliases.items() if name in inputs}


def _plain_inputs(kind: Kind) -> Iterator[tuple[str, Input]]:
    for name, field in kind.fields.items():
        if not field.refers_to and (not field.derive or field.value_type == "date"):
            one_of = kind.name if field.value_type == "class" else field.one_of
            yield name, Input(name, "", field.value_type, field.many, one_of=one_of)
    for name, parts in COMPOSITES.items():
        if name not in kind.fields and parts[0] in kind.fields:
            yield name, Input(name, "", "text", kind.fields[parts[0]].many)


def _nested_inputs(shapes: Shapes, kind: Kind, name: str, target: Kind) -> dict[str, Input]:
    many = name in kind.listings or kind.fields[name].many
    details = {KEY: Input(KEY, "", "code", False)} | dict(_plain_inputs(target))
    if name in kind.listings:
        details |= {detail: Input(detail, "", "text", False) for detail in BYLINE_DETAILS}
        details |= dict(_plain_inputs(shapes.kinds[kind.listings[name].kind]))
    inputs = {}
    for detail, own in details.items():
        nested = Input(name, detail, own.value_type, many, own.many, own.one_of)
        inputs[f"{name}.{detail}"] = nested
        if detail in (KEY, *target.identifiers, target.label_field):
            inputs[f"{name.removesuffix('s')}_{detail}"] = inputs[f"{name}_{detail}"] = nested
    if many:
        inputs[f"{name.removesuffix('s')}_ids"] = inputs[f"{name}_ids"] = inputs[f"{name}.{KEY}"]
    bare = next(detail for detail in (target.label_field, *target.identifiers, KEY) if detail in details)
    return {name: inputs[f"{name}.{bare}"]} | inputs
