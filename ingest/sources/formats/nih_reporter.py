"""Reads NIH RePORTER's project replies, version 2 or 1. Its rows are the years of a grant, which become one record."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ingest.errors import InputError
from ingest.sources.formats.accounts import day_of, known
from ingest.sources.formats.json_input import Object, at, documents, list_at, objects_at, text_at, texts_at
from ingest.sources.record import Item, Nested, Record, Rejected, Skipped, Value

AGENCIES = {
    "NIH": "National Institutes of Health",
    "AHRQ": "Agency for Healthcare Research and Quality",
    "ALLCDC": "Centers for Disease Control and Prevention",
    "CDC": "Centers for Disease Control and Prevention",
    "FDA": "Food and Drug Administration",
    "HRSA": "Health Resources and Services Administration",
    "SAMHSA": "Substance Abuse and Mental Health Services Administration",
    "SAMSHA": "Substance Abuse and Mental Health Services Administration",
    "VA": "Department of Veterans Affairs",
}
# As in 5R01DA014232-04S1: type of application, core number, year of support, supplement.
_NUMBER = re.compile(r"\d?(?P<core>[A-Z][A-Z\d]{2}[A-Z]{2}\d{6})(?:-|$)")
_SUPPORT_YEAR = re.compile(r"-(\d\d)(?:A\d+)?(S\d+)?")
_SUMS = {"amount": "award_amount", "direct_costs": "direct_cost_amt"}


@dataclass
class _Grant:
    """What the rows of one grant add up to. The latest year describes it."""

    place: str
    rank: tuple[object, ...] = ()
    latest: dict[str, Value] = field(default_factory=dict)
    starts: set[str] = field(default_factory=set)
    ends: set[str] = field(default_factory=set)
    sums: dict[tuple[str, str], int | None] = field(default_factory=dict)
    years: set[int] = field(default_factory=set)
    goes_on: bool = False  # the latest year is over, and was not the project's last

    def add(self, row: Object) -> None:
        number = text_at(row, "project_num") or ""
        found = _SUPPORT_YEAR.search(number)
        year, is_supplement = (int(found[1]), bool(found[2])) if found else (0, False)
        if not is_supplement:
            self.years.add(year)
        rank = (not is_supplement, year, *(text_at(row, key) or "" for key in ("fiscal_year", "appl_id")), number)
        if rank > self.rank:
            self.rank, self.latest = rank, _description(row)
            paid, end = (day_of(text_at(row, key)) for key in ("budget_end", "project_end_date"))
            self.goes_on = bool(paid and end and paid < end) and at(row, "is_active") is not True
        self.starts.update(texts_at(row, "project_start_date"))
        self.ends.update(texts_at(row, "project_end_date"))
        for name, key in _SUMS.items():
            # Subprojects repeat their parent's number, and its amount includes theirs.
            dollars = [_dollars(text_at(row, key)), self.sums.get((name, number))]
            self.sums[name, number] = max((each for each in dollars if each is not None), default=None)

    def fields(self) -> dict[str, Value]:
        period = {"start": day_of(min(self.starts, default=None)), "end": day_of(max(self.ends, default=None))}
        return self.latest | known(period | {name: self._total(name) for name in _SUMS})

    def _total(self, name: str) -> str | None:
        """Unknown unless the file has every year so far: a part would pass for the whole."""
        amounts = [dollars for (of, _), dollars in self.sums.items() if of == name]
        if self.goes_on or not self.years or self.years != set(range(1, len(self.years) + 1)) or None in amounts:
            return None
        return f"{sum(filter(None, amounts))} USD"


def read(path: Path) -> Iterator[Item]:
    grants: dict[str, _Grant] = {}
    for number, row in enumerate(_rows(path), 1):
        place, core = f"result {number}", _core_number(row)
        if not core:
            yield Rejected(place, "the result has no project number")
        elif text_at(row, "subproject_id"):
            yield Skipped(place, "it is a subproject of a larger grant")
        else:
            if core in grants:
                yield Skipped(place, "it is joined with the other years of its grant")
            grants.setdefault(core, _Grant(place)).add(row)
    for core, grant in grants.items():
        yield Record("grants", core, grant.place, {"award_number": core, **grant.fields()})


def _rows(path: Path) -> Iterator[Any]:
    for document in documents(path):
        if isinstance(at(document, "results"), list) and any("total" in meta for meta in objects_at(document, "meta")):
            yield from list_at(document, "results")
        elif _core_number(document):
            yield document
        else:
            said = text_at(document) or text_at(document, "message") or text_at(document, "error")
            raise InputError(f"{path} is not a list of NIH RePORTER projects" + (f": it says {said}" if said else "."))


def _core_number(row: Any) -> str | None:
    number = text_at(row, "project_num")
    found = _NUMBER.match(number or "")
    return text_at(row, "core_project_num") or (found["core"] if found else number and number.partition("-")[0])


def _description(row: Object) -> dict[str, Value]:
    """A request can choose its fields, so one that is missing is unknown."""
    agency = text_at(row, "agency_code")
    funder = text_at(row, "agency_ic_admin", "name") or AGENCIES.get(agency or "", agency)
    holder = text_at(row, "organization", "org_name") or text_at(row, "org_name")
    fields: dict[str, Value] = {
        "title": text_at(row, "project_title"),
        "abstract": text_at(row, "abstract_text"),
        "funder": known({"name": funder}),
        "organization": [{"name": holder}] if holder else None,
        "principal_investigators": _investigators(row, holder),
    }
    return known(fields)


def _investigators(row: Object, holder: str | None) -> list[Nested]:
    """Only the contact is sure to work at the organisation that holds the grant."""
    people: list[Nested] = [
        {
            "family_name": text_at(person, "last_name"),
            "given_name": text_at(person, "first_name"),
            "middle_name": text_at(person, "middle_name"),
            "affiliation": holder if at(person, "is_contact_pi") is True else None,
        }
        for person in objects_at(row, "principal_investigators")
    ]
    return people or [{"name": name, "affiliation": holder} for name in texts_at(row, "contact_pi_name")]


def _dollars(text: str | None) -> int | None:
    found = re.fullmatch(r"([0-9]{1,15})(\.[0-9]*)?", text or "")
    return int(found[1]) if found else None
