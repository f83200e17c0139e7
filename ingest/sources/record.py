"""What a format's reader yields. It only reads: cleaning, matching and RDF come later."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

Nested = Mapping[str, str | Sequence[str] | None]
Value = str | Sequence[str] | Nested | Sequence[Nested] | None
ET_AL: dict[str, str | None] = {"name": "et al."}  # ends a list of people that the source has cut short
CLAIMED = {"claimed": "true"}  # added to a person who says that a work is theirs; the night finds their place


@dataclass(frozen=True, slots=True)
class Record:
    """One source's account of one entity.

    `fields` uses the names of the kind's shape. None or an empty list says that the source has no value; a field
    that is left out is unknown. A field that points at another entity, such as a venue or each author, is a mapping
    of that entity's fields. `extra` marks an entity that was nested in a counted record and is not counted itself.
    """

    kind: str
    key: str
    place: str
    fields: Mapping[str, Value]
    extra: bool = False


@dataclass(frozen=True, slots=True)
class Deleted:
    """The source says outright that a record is withdrawn."""

    kind: str
    key: str
    place: str
    extra: bool = False


@dataclass(frozen=True, slots=True)
class Skipped:
    """A record that is left out on purpose."""

    place: str
    reason: str


@dataclass(frozen=True, slots=True)
class Rejected:
    """A record that cannot be read. Without its key, the whole read proves no absence."""

    place: str
    reason: str
    key: str | None = None


Item = Record | Deleted | Skipped | Rejected
