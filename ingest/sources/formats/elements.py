"""Reads replies of the Symplectic Elements API: users, publications, grants, and the relationships between them."""

import re
from collections.abc import Iterator
from pathlib import Path

from ingest.errors import InputError
from ingest.sources.formats.accounts import withheld
from ingest.sources.formats.elements_fields import READERS, Claim, history, user_key
from ingest.sources.formats.xml_input import Element, local_name, root_of, text_of
from ingest.sources.formats.xml_trees import outermost, text_in
from ingest.sources.record import Deleted, Item, Record, Rejected, Skipped

NAMESPACE = "symplectic.co.uk/publications/api"
ENTRIES = ("entry", "result", "object", "relationship", "deleted-object")


def read(path: Path) -> Iterator[Item]:
    root = root_of(path)
    if not any(NAMESPACE in name for each in root.iter() for name in each.nsmap.values()):
        raise InputError(f"{path} is not a reply of the Elements API: <{local_name(root)}> does not use its namespace.")
    owner = _owner(root)
    for number, entry in enumerate(outermost(path, [*ENTRIES, "error"]), 1):
        if (error := next(entry.iter("error"), None)) is not None:
            raise InputError(f"{path} is an error reply from Elements: {error.get('code')}: {text_of(error)}")
        yield from _items(entry, f"entry {number}", owner)


def _owner(root: Element) -> str | None:
    """The user whose own list this is."""
    addresses = [text_in(root, "{*}id"), *(each.get("href") for each in root.iterfind("{*}link"))]
    addresses += [each.get("href") for each in root.iterfind("{*}request")]
    found = re.search(r"/users/(\d+)/(?:relationships|publications|grants)", " ".join(filter(None, addresses)))
    return found[1] if found else None


def _items(entry: Element, place: str, owner: str | None) -> Iterator[Item]:
    objects = sorted(entry.iter("object", "deleted-object"), key=lambda each: each.get("category") == "user")
    if not objects:
        yield Skipped(place, "the entry holds no object")
        return
    subject = objects[0]
    category, number = subject.get("category", ""), subject.get("id")
    is_patent = category == "publication" and subject.get("type") == "patent"
    if category not in READERS:
        yield Skipped(place, f"the shapes have no kind for an Elements {category or 'object'}")
        return
    kind, fields_of = READERS["patent" if is_patent else category]
    key = user_key(number) if category == "user" else number
    if not key:
        yield Rejected(place, "the object has no id")
    elif subject.tag == "deleted-object":
        yield Deleted(kind, key, place)
        yield from [Deleted("patents", key, place, extra=True)] if category == "publication" else []
    elif _is_private(subject):
        yield from withheld(kind, key, place)
        yield from (
            each for item in history(subject, key, place) for each in withheld(item.kind, item.key, place, extra=True)
        )
    elif any(map(_is_hidden_link, entry.iter("relationship"))):
        yield Skipped(place, "the person has hidden their link to it")
    elif subject.find("records") is None and subject.find("last-name") is None:
        yield Rejected(place, "the object is only a reference: ask the API for detail=full", key)
    else:
        yield Record(kind, key, place, fields_of(subject, _claim(entry, owner)))
        yield from history(subject, key, place)


def _is_private(subject: Element) -> bool:
    confidential = "records/record/native/field[@name='confidential']/boolean"
    return (
        text_in(subject, "is-public") == "false"
        or _is_restricted(subject)
        or any(text_of(flag) == "true" for flag in subject.iterfind(confidential))
    )


def _is_hidden_link(relationship: Element) -> bool:
    return text_in(relationship, "is-visible") == "false" or _is_restricted(relationship)


def _is_restricted(holder: Element) -> bool:
    levels = [text_in(holder, name) or "public" for name in ("privacy-level", "effective-privacy-level")]
    return any(level.lower() != "public" for level in levels)


def _claim(entry: Element, owner: str | None) -> Claim | None:
    link = next(entry.iter("relationship"), None)
    if link is None:
        return None
    users = [each for each in link.iter("object", "related") if each.get("category") == "user" and each.get("id")]
    key = user_key(users[-1].get("id") if users else owner)
    return Claim(key, link.get("type", ""), text_in(link, "related/object/last-name")) if key else None
