"""Reads ORCID 3.0 replies in JSON or XML: a record, a person, a section of activities, or single activities."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ingest.blocks import blocks
from ingest.errors import InputError
from ingest.sources.formats.accounts import known, withheld
from ingest.sources.formats.json_input import Object, at, documents, list_at, objects_at, text_at
from ingest.sources.formats.orcid_fields import ACTIVITIES, activity_of, is_public, person_fields, value_at
from ingest.sources.formats.xml_input import Element, local_name, root_of
from ingest.sources.formats.xml_trees import whole
from ingest.sources.record import Item, Nested, Record, Rejected, Skipped

_ORCID = re.compile(r"\d{4}-\d{4}-\d{4}-\d{3}[\dX]")
_NO_PLACE = "the shapes have no kind for this activity"


def read(path: Path) -> Iterator[Item]:
    is_xml = next(blocks(path), b"").lstrip(b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n").startswith(b"<")
    for number, document in enumerate([_from_xml(path)] if is_xml else documents(path), 1):
        yield from _Reply(path, document, f"reply {number}", counts_copies=is_xml).items()


def _from_xml(path: Path) -> Any:
    if "orcid.org/ns/" not in (start := root_of(path)).tag:
        raise InputError(
            f"{path} is not ORCID XML: its root element <{local_name(start)}> is not in ORCID's namespace."
        )
    root = whole(path, "Keep one reply in a file.")
    document = _as_json(root)
    if root.tag == "bulk":
        return {"bulk": [{child.tag: _as_json(child)} for child in root]}
    if root.tag in ACTIVITIES and isinstance(document, dict):
        return {"bulk": [{root.tag: document}]}
    is_section = "/ns/activities}" in start.tag and root.tag != "activities-summary"
    return {"group": []} | (document if isinstance(document, dict) else {}) if is_section else document


def _as_json(element: Element) -> Any:
    """ORCID's two syntaxes use the same names."""
    content: Object = {str(name): value for name, value in element.items()}
    if not len(element):
        return content | {"value": element.text} if content else element.text
    children: dict[str, list[Any]] = {}
    for child in element:
        children.setdefault(child.tag, []).append(_as_json(child))
    return content | {tag: values[0] if len(values) == 1 else values for tag, values in children.items()}


class _Reply:
    """`counts_copies`: an XML reply counts each source's copy of an activity, and a JSON reply each group of copies."""

    def __init__(self, path: Path, document: Any, place: str, counts_copies: bool) -> None:
        self.path, self.document, self.place, self.counts_copies = path, document, place, counts_copies
        self.owner = _orcid_in(value_at(document, "orcid-identifier", "path"), text_at(document, "path"))
        self.owner = self.owner or _orcid_in(text_at(document, "name", "path"))
        self.person = at(document, "person") or document
        self.claimants: dict[str, Nested] = {}

    def items(self) -> Iterator[Item]:
        yield from self._content(self.document.keys() if isinstance(self.document, dict) else set())
        for orcid, name in self.claimants.items():
            yield Record("people", orcid, self.place, {"orcid": orcid, **name}, extra=True)

    def _content(self, keys: Any) -> Iterator[Item]:
        document = self.document
        if keys & {"error-code", "response-code", "error_description"}:
            raise InputError(f"{self.path} is an error reply from ORCID: {_error_text(document)}")
        if "num-found" in keys:
            hits = list_at(document, "result") + list_at(document, "expanded-result")
            yield from (Skipped(self.place, "a search hit only names an iD: fetch its record") for _ in hits)
        elif "bulk" in keys:
            for entry in objects_at(document, "bulk"):
                yield from self._bulk_entry(entry)
        elif keys & {"person", "activities-summary", "researcher-urls", "other-names"}:
            yield from self._person()
            yield from self._sections(at(document, "activities-summary"), extra=True)
        elif keys & {"works", "employments", "fundings", "group", "affiliation-group"}:
            yield from self._sections({"": document} | document, extra=False)
        elif "put-code" in keys and (name := _activity_named(text_at(document, "path"))):
            yield from self._activity(name, document, extra=False)
        else:
            raise InputError(f"{self.path} is not an ORCID 3.0 record, person, activity or list of activities.")

    def _person(self) -> Iterator[Item]:
        if not self.owner:
            yield Rejected(self.place, "the record has no ORCID iD")
        elif isinstance(name := at(self.person, "name"), dict) and is_public(name):
            yield Record("people", self.owner, self.place, {"orcid": self.owner} | person_fields(self.person))
        else:
            yield Skipped(self.place, "the person's name is private")

    def _bulk_entry(self, entry: Object) -> Iterator[Item]:
        """An error stands for a work that was asked for and is not there, so it is not counted."""
        for name, activity in entry.items():
            if name != "error" and isinstance(activity, dict):
                yield from self._activity(name, activity, extra=False)
            elif name == "error" and len(list_at(self.document, "bulk")) == 1:
                raise InputError(f"{self.path} is an error reply from ORCID: {_error_text(activity)}")

    def _sections(self, sections: Any, extra: bool) -> Iterator[Item]:
        for section in sections.values() if isinstance(sections, dict) else ():
            for group in objects_at(section, "group") + objects_at(section, "affiliation-group"):
                copies = sorted(_copies(group), key=lambda pair: _preference(pair[1]))
                if copies:
                    yield from self._activity(*copies[0], extra=extra)
                elif not extra:
                    yield Skipped(self.place, _NO_PLACE)
                if self.counts_copies and not extra:
                    yield from (Skipped(self.place, "another copy of it is preferred") for _ in copies[1:])
                for name, copy in copies[1:]:
                    yield from () if is_public(copy) else self._activity(name, copy, extra=True)

    def _activity(self, name: str, activity: Object, extra: bool) -> Iterator[Item]:
        """Its key is its path at ORCID."""
        code, reader = text_at(activity, "put-code"), activity_of(name, activity)
        orcid = _orcid_in(text_at(activity, "path")) or self.owner
        place, key = f"{self.place}, {name} {code or ''}".strip(), "/".join(filter(None, [orcid, name, code]))
        if not reader or not code:
            if not extra:
                yield Rejected(place, "it has no put-code") if reader else Skipped(place, _NO_PLACE)
        elif not is_public(activity):
            yield from withheld(reader.kind, key, place, extra=extra)
        else:
            claimant = self._claimant(activity, orcid) if orcid else {}
            yield Record(reader.kind, key, place, reader.fields(activity, claimant), extra)

    def _claimant(self, activity: Object, orcid: str) -> Nested:
        name = at(self.person, "name")
        claimant = known({"family_name": value_at(name, "family-name"), "given_name": value_at(name, "given-names")})
        if not (claimant and is_public(name)):
            claimant = known({"name": _own_name(at(activity, "source"), orcid)})
        self.claimants[orcid] = self.claimants.get(orcid) or claimant
        return {"id": orcid, "orcid": orcid, **claimant}


def _copies(group: Object) -> Iterator[tuple[str, Object]]:
    for holder in [group, *objects_at(group, "summaries")]:
        for key in holder:
            if key.endswith("-summary"):
                yield from ((key.removesuffix("-summary"), summary) for summary in objects_at(holder, key))


def _preference(summary: Object) -> tuple[bool, int, str]:
    """The highest display index is the owner's choice."""
    index = text_at(summary, "display-index") or ""
    rank = int(index) if index.isdecimal() and len(index) < 19 else 0
    return not is_public(summary), -rank, (text_at(summary, "put-code") or "").zfill(20)


def _own_name(source: Any, orcid: str) -> str | None:
    """Where people entered or authorised an activity themselves, its source gives their name."""
    roles = [role for role in ("source", "assertion-origin") if value_at(source, f"{role}-orcid", "path") == orcid]
    return value_at(source, f"{roles[0]}-name") if roles else None


def _orcid_in(*paths: str | None) -> str | None:
    return next((found[0] for path in paths if (found := _ORCID.search(path or ""))), None)


def _activity_named(path: str | None) -> str | None:
    found = re.search(r"/([a-z-]+)/\d+$", path or "")
    return found[1] if found else None


def _error_text(error: Any) -> str | None:
    return text_at(error, "developer-message") or text_at(error, "user-message") or text_at(error, "error_description")
