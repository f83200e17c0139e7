"""A kind's VIVO pattern, as compiled from its shape."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Node:
    """A node that belongs to one entity, such as its card or a date. The entity itself is the node ''."""

    name: str
    parent: str
    depth: int
    predicate: str
    inverse: str | None
    classes: tuple[str, ...]
    told_by_class: bool  # other nodes hang on the same predicate
    excluded_class: str | None
    hidden_by: str | None  # a class that is never written, since VIVO would not show the node with it
    per_value: bool


@dataclass(frozen=True)
class Field:
    name: str
    node: str
    predicate: str
    inverse: str | None
    also_by: tuple[tuple[str, str | None], ...]  # (predicate, inverse): links that are read too, and never written
    value_type: str
    datatype: str | None
    many: bool
    required: bool
    lasting: bool  # stays when its entity has to outlive its records
    group: str  # fields of one group are compared and reviewed as one
    stands_in: bool  # part of the name card that stands in for a profile
    refers_to: tuple[str, ...]
    told_by_class: bool
    object_class: str | None
    one_of: str | None
    mention_type: str | None
    also_in: str | None
    derive: str | None
    default: str | None
    default_from: tuple[str, ...]  # fields whose value makes a better default
    blanked: bool  # VIVO's form for the entity wipes it on saving


@dataclass(frozen=True)
class Listing:
    """A list of parts in an entity's record, such as a work's authors."""

    name: str
    kind: str
    mention_type: str | None


@dataclass(frozen=True)
class Shortcut:
    """A link that VIVO's forms assert besides the fields' own: from a field's value or a node, to a field's value."""

    start: str
    predicate: str
    inverse: str
    end: str


@dataclass(frozen=True)
class Kind:
    name: str
    noun: str
    roots: tuple[str, ...]
    excluded_class: str | None
    base: str | None
    nodes: tuple[Node, ...]
    fields: Mapping[str, Field]
    listings: Mapping[str, Listing]
    shortcuts: tuple[Shortcut, ...]
    aliases: Mapping[str, str]
    identifiers: tuple[str, ...]
    joins: tuple[str, ...]
    part_of: str | None
    made_by_mention: bool

    @cached_property
    def label_field(self) -> str:
        """The field that a bare name fills when another record mentions this kind."""
        return "title" if "title" in self.fields and "family_name" not in self.fields else "name"

    @cached_property
    def caption_field(self) -> str:
        """What a curator knows the entity by. It plays no part in matching.

        A kind without a name or a title, such as a room, goes by its identifier or else by its first value.
        """
        if self.joins or self.part_of or not self.fields.keys().isdisjoint((self.label_field, "family_name")):
            return self.label_field
        plain = [field for field in self.fields.values() if field.value_type not in ("reference", "class")]
        plain.sort(key=lambda field: (not field.required, field.value_type != "text", field.many))
        names = ("label", *self.identifiers, *(field.name for field in plain))
        return next((name for name in names if name in self.fields), self.label_field)

    @cached_property
    def agent(self) -> Field:
        """In a part, the field that says who plays it."""
        return next(field for field in self.fields.values() if field.refers_to and field.name != self.part_of)

    @property
    def identifying_fields(self) -> list[str]:
        """When one of these changes in a record, its link is looked at again."""
        return [self.label_field, "given_name", "family_name", "start", "iri", *self.identifiers, *self.joins]

    @cached_property
    def described_by(self) -> tuple[str, ...]:
        """The one or two references by which a curator knows an entity that need not have a name."""
        if self.part_of:
            return (self.agent.name,)
        naming = ("label", "name", self.caption_field)
        if any(field.required for name, field in self.fields.items() if name in naming):
            return ()
        references = [field for field in self.fields.values() if field.refers_to]
        references.sort(key=lambda field: (not field.required, field.many))
        return self.joins or tuple(field.name for field in references[:2])

    def describes(self, field: Field) -> int | None:
        """The field's place in `described_by`, from 1."""
        return self.described_by.index(field.name) + 1 if field.name in self.described_by else None

    def has_card(self, field: Field) -> bool:
        """Whether a name card may stand in for the profile that the field refers to."""
        return bool(field.refers_to) and any(
            other.stands_in and other.group == field.group for other in self.fields.values()
        )


@dataclass(frozen=True)
class Shapes:
    kinds: Mapping[str, Kind]
    subclasses: tuple[tuple[str, str], ...]  # (class, parent)
    individuals: tuple[tuple[str, str], ...]  # (individual, class)
    labels: Mapping[str, str]

    @cached_property
    def whole_kinds(self) -> list[Kind]:
        """The kinds that a source can feed, each after those that it joins or needs for matching."""
        return sorted(
            (kind for kind in self.kinds.values() if not kind.part_of),
            key=lambda kind: (bool(kind.joins), kind.name != "organizations", kind.name != "people", kind.name),
        )

    @cached_property
    def part_kinds(self) -> list[Kind]:
        return [kind for kind in self.kinds.values() if kind.part_of]

    def target(self, kind: Kind, name: str) -> Kind | None:
        """The kind that a field or a list of the kind points at."""
        if name in kind.listings:
            return self.kinds[self.kinds[kind.listings[name].kind].agent.refers_to[0]]
        if name in kind.fields and kind.fields[name].refers_to:
            return self.kinds[kind.fields[name].refers_to[0]]
        return None
