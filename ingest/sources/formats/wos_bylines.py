"""Gives each author what Web of Science lists apart from the byline: addresses, identifiers and e-mail."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from anyascii import anyascii

from ingest.sources.formats.works import Person, split

_CORRESPONDING = re.compile(r"\((?:reprint|corresponding) author\),?", re.IGNORECASE)


class Byline:
    """Those lists spell names in their own ways. A detail goes only to an author whom the name singles out."""

    def __init__(self, authors: Sequence[Person]) -> None:
        self.authors = [author for author in authors if "group" not in author]
        self._by_name: dict[str, list[Person]] = {}
        for author in self.authors:
            for form in set(_forms(_name_of(author))):
                self._by_name.setdefault(form, []).append(author)

    def named(self, name: str) -> Person | None:
        found = next((self._by_name[form] for form in _forms(name) if form in self._by_name), [])
        return found[0] if len(found) == 1 else None

    def add_address(self, names: Iterable[str], address: str) -> None:
        for author in filter(None, map(self.named, names)):
            author["affiliation"] = "; ".join(filter(None, [author.get("affiliation"), address.strip(" .;")]))

    def add_shared_addresses(self, addresses: Sequence[str]) -> None:
        """Addresses without names are everybody's only if there is one address or one author."""
        if len(addresses) == 1 or len(self.authors) == 1:
            for author in self.authors:
                author["affiliation"] = "; ".join(address.strip(" .") for address in addresses) or None

    def add_corresponding(self, line: str) -> bool:
        """From "Pell, O (corresponding author), Address". Says whether the line is of that form."""
        names, *addresses = _CORRESPONDING.split(line, maxsplit=1)
        for name in split(names) if addresses else []:
            if author := self.named(name):
                author["corresponding"] = "true"
                author["affiliation"] = author.get("affiliation") or addresses[0].strip(" .;") or None
        return bool(addresses)

    def add_identifiers(self, field: str, text: str | None) -> None:
        """From "Pell, Osric/A-1234-2010; ...". Of several for one author, the first counts."""
        for name, _, identifier in (entry.rpartition("/") for entry in split(text)):
            if author := self.named(name):
                author.setdefault(field, identifier.strip())

    def add_emails(self, text: str | None) -> None:
        """The list has no names, so an address must hold one author's family name."""
        if not text:
            return
        families = [(_letters(_name_of(author).partition(",")[0]), author) for author in self.authors]
        for email in split(text, r";\s")[:200]:
            mailbox = _letters(email.partition("@")[0])
            owners = [author for family, author in families if family in mailbox and len(family) > 3]
            if len(owners := self.authors if len(self.authors) == 1 else owners) == 1:
                owners[0].setdefault("email", email)


def _name_of(author: Person) -> str:
    return author.get("name") or f"{author.get('family_name')}, {author.get('given_name') or ''}"


@lru_cache(maxsize=20_000)
def _forms(name: str) -> tuple[str, str]:
    """In full, and with one initial."""
    family, given = map(_letters, [*name.split(","), ""][:2])
    return f"{family},{given}", f"{family} {given[:1]}"


def _letters(text: str) -> str:
    return re.sub("[^a-z]", "", anyascii(text).lower())
