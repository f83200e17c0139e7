"""The NSF Awards API. It has no filter for changes and reports no deletions, so all is listed each time."""

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from functools import partial
from typing import Any

from ingest.config.harvest import Harvest
from ingest.errors import UsageError
from ingest.model.values.refusal import Refused
from ingest.sources.formats import nsf_awards
from ingest.sources.formats.json_input import objects_at, text_at
from ingest.sources.harvest.client import Request, Unusable
from ingest.sources.harvest.listing import Page, Span, Walk, by_dates, count_in, next_offset
from ingest.sources.harvest.service import Reply, Service, quoted
from ingest.sources.record import Record

CAP = 9_975  # its count stops at 10,000, and a page may not reach past that
FIRST_DAY = date(1950, 1, 1)
DAY = "%m/%d/%Y"
_UEI = re.compile(r"[A-HJ-NP-Z0-9]{12}")
# Parameters, each with the fields of an award that show whether it was heeded.
CHECKED = {"id": ("id",), "ueiNumber": ("ueiNumber", "parentUeiNumber"), "awardeeName": ("awardeeName", "awardee")}


class Awards(Service):
    name = "NSF"
    default_url = "https://api.nsf.gov/services/v1"
    default_page_size = max_page_size = 25
    takes = ()
    options = ("printFields",)

    @classmethod
    def is_incremental(cls, settings: Harvest) -> bool:
        return False

    @classmethod
    def own_parameters(cls, settings: Harvest) -> list[str]:
        places = ["ueiNumber" if _UEI.fullmatch(each) else "awardeeName" for each in settings.institution]
        return [*places, "keyword"] if settings.query else places

    @staticmethod
    def clean_id(text: str) -> str:
        if not (found := re.fullmatch(r"(?:[A-Za-z]+[- ]?)?([0-9]{7})", text)):
            raise Refused("is not an NSF award number")
        return found[1]

    def probe(self) -> str:
        parameters = self._searches()[0]
        with self.asking(Request(self.at("awards.json"), parameters | {"rpp": 1})) as reply:
            total = self._page(parameters, reply, 0).total
        return "it gives no count" if total is None else f"{total:,} found"

    def search(self) -> None:
        whole = (self._limit("dateStart", FIRST_DAY), self._limit("dateEnd", self.run.plan.day + timedelta(days=366)))
        for parameters in self._searches():
            by_dates(self, partial(self._list, parameters), whole)

    def fetch(self, ids: Sequence[str]) -> None:
        for number in ids:
            if not self._list({"id": number}, None):
                self.missing(number)

    def _searches(self) -> list[dict[str, Any]]:
        """A name without quotes would match any of its words."""
        common = {**self.settings.parameters, **({"keyword": self.settings.query} if self.settings.query else {})}
        if isinstance(name := common.get("awardeeName"), str) and '"' not in name:
            common["awardeeName"] = quoted(name)
        places = [
            {"ueiNumber": each} if _UEI.fullmatch(each) else {"awardeeName": quoted(each)} for each in self.institutions
        ]
        return [common | place for place in places] or [common]

    def _limit(self, name: str, default: date) -> date:
        try:
            return datetime.strptime(str(self.settings.parameters.get(name, f"{default:{DAY}}")), DAY).date()
        except ValueError:
            raise UsageError(f"The harvest's parameter {name} must be written as MM/DD/YYYY.") from None

    def _list(self, parameters: dict[str, Any], span: Span | None) -> set[str]:
        dates = {"dateStart": f"{span[0]:{DAY}}", "dateEnd": f"{span[1]:{DAY}}"} if span else {}

        def request(offset: int) -> Request:
            return Request(self.at("awards.json"), parameters | dates | {"rpp": self.page_size, "offset": offset})

        return Walk(self, request, partial(self._page, parameters), 0, cap=CAP).ids()

    def _page(self, parameters: dict[str, Any], reply: Reply, offset: int) -> Page:
        if reply.json() == {"response": {}}:  # one of its ways to say that nothing matches
            return Page([], None, None)
        ids = [item.key for item in nsf_awards.read(reply.path) if isinstance(item, Record)]
        for award in objects_at(reply.json(), "response", "award"):
            _check_fit(parameters, award)
        if (count := text_at(reply.json(), "response", "metadata", "totalCount")) is None:
            return Page(ids, None, offset + len(ids) if len(ids) >= self.page_size else None)
        return Page(ids, total := count_in(reply, count), next_offset(offset, ids, total))


def _check_fit(parameters: dict[str, Any], award: Any) -> None:
    """Only a single value or phrase is checked. Older replies lack some of the fields."""
    for name, fields in CHECKED.items():
        wanted = parameters.get(name)
        if isinstance(wanted, str) and re.fullmatch(r'"[^"]*"|\w+', wanted) and text_at(award, fields[0]):
            values = [text_at(award, field) or "" for field in fields]
            if not any(_words(wanted) in _words(value) for value in values):
                raise Unusable(
                    f"NSF did not keep to {name} = {wanted}: it sent an award with {values[0]}. "
                    f"Check the value; an institution is best named by its UEI."
                )


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))
