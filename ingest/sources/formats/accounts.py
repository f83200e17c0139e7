"""Small parts of a record that research information systems and registries all spell alike."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from ingest.sources.record import Deleted, Item, Skipped

Given = TypeVar("Given")


def known(fields: Mapping[str, Given | None]) -> dict[str, Given]:
    """Only the fields that have a value: in a partial account, the others are unknown, not empty."""
    return {name: value for name, value in fields.items() if value}


def withheld(kind: str, key: str, place: str, *, extra: bool = False) -> Iterator[Item]:
    """A private record. It also counts as deleted, since it may have been public last night."""
    if not extra:
        yield Skipped(place, "it is marked private")
    yield Deleted(kind, key, place, extra=True)


def date_of(year: str | None, month: str | None = None, day: str | None = None) -> str | None:
    """ISO text, as precise as its parts allow."""
    if not year or not month or not month.strip("0"):
        return year
    return "-".join([year, month.zfill(2), *([day.zfill(2)] if day and day.strip("0") else [])])


def day_of(moment: str | None) -> str | None:
    return moment and moment[:10]


def with_subtitle(title: str | None, subtitle: str | None) -> str | None:
    if not title or not subtitle or subtitle.casefold() in title.casefold():
        return title
    return f"{title}{'' if title[-1] in ':?!.' else ':'} {subtitle}"


def money(amount: str | None, currency: str | None) -> str | None:
    """Three decimals get a fourth, or they would be taken for thousands."""
    if amount and len(amount.partition(".")[2]) == 3:
        amount += "0"
    return amount and " ".join(filter(None, [amount, currency]))
