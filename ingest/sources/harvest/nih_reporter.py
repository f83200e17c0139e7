"""NIH RePORTER, version 2. It has no filter for changes and reports no deletions, so all is listed each time."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from ingest.config.harvest import Harvest
from ingest.model.values.refusal import Refused
from ingest.sources.formats.json_input import objects_at, text_at
from ingest.sources.harvest.client import Request, Unusable
from ingest.sources.harvest.listing import Incomplete, OverCap, Page, Walk, count_in, keys_of, next_offset, shortfall
from ingest.sources.harvest.service import Reply, Service, batches

Criteria = dict[str, Any]
CAP = 10_000
FIRST_YEAR = 1985
# Criteria that take a list, each with where a reply shows whether it was heeded.
CHECKED = {
    "org_names_exact_match": ("organization", "org_name"),
    "project_nums": ("core_project_num",),
    "fiscal_years": ("fiscal_year",),
}


class Reporter(Service):
    name = "NIH RePORTER"
    default_url = "https://api.reporter.nih.gov/v2"
    default_page_size = max_page_size = 500
    searches_by = ("institution", "parameters")
    takes = ()
    options = (
        "exclude_subprojects",
        "include_active_projects",
        "is_agency_admin",
        "is_agency_funding",
        "use_relevance",
    )

    @classmethod
    def is_incremental(cls, settings: Harvest) -> bool:
        return False

    @classmethod
    def own_parameters(cls, settings: Harvest) -> list[str]:
        return ["org_names_exact_match"] if settings.institution else []

    @staticmethod
    def clean_id(text: str) -> str:
        """The core number, which finds all years of a grant."""
        found = re.fullmatch(r"\d?([A-Z][A-Z\d]{2}[A-Z]{2}\d{6})(?:-\w+)?", text.upper().replace(" ", ""))
        if not found:
            raise Refused("is not an NIH project number")
        return found[1]

    def probe(self) -> str:
        return f"{self._count(self._criteria()):,} found"

    def check_search(self) -> None:
        """For the criteria that cannot be checked against the rows."""
        criteria = self._criteria()
        self.require_heeded(
            [name for name in self.filters(self.settings) if name not in CHECKED],
            lambda names: self._count({name: criteria[name] for name in ["exclude_subprojects", *names]}),
        )

    def search(self) -> None:
        criteria = self._criteria()
        try:
            self._list(criteria)
        except OverCap as error:
            years = criteria.get("fiscal_years") or range(FIRST_YEAR, self.run.plan.day.year + 2)
            rows = set().union(*(self._list(criteria | {"fiscal_years": [year]}) for year in years))
            if problem := shortfall(self, len(rows), error.total or 0):
                raise Incomplete(f"{self.name} did not list everything, even by year: {problem}", error.total) from None

    def fetch(self, ids: Sequence[str]) -> None:
        for numbers in batches(ids, 50):
            self._list({"project_nums": list(numbers), "exclude_subprojects": True})
        self.missing_unless_seen(ids)

    def _criteria(self) -> Criteria:
        names = {"org_names_exact_match": self.institutions} if self.institutions else {}
        return {
            "exclude_subprojects": True,
            **names,
            **{name: _typed(name, each) for name, each in self.settings.parameters.items()},
        }

    def _count(self, criteria: Criteria) -> int:
        with self.asking(self._request(criteria, 1, 0)) as reply:
            return self._page(criteria, reply, 0).total or 0

    def _list(self, criteria: Criteria) -> set[str]:
        request = partial(self._request, criteria, self.page_size)
        return Walk(self, request, partial(self._page, criteria), 0, cap=CAP).ids()

    def _request(self, criteria: Criteria, limit: int, offset: int) -> Request:
        paging = {"offset": offset, "limit": limit, "sort_field": "appl_id", "sort_order": "asc"}
        return Request(self.at("projects/search"), json={"criteria": criteria, **paging})

    def _page(self, criteria: Criteria, reply: Reply, offset: int) -> Page:
        document = reply.json()
        total = count_in(reply, text_at(document, "meta", "total"))
        rows = objects_at(document, "results")
        for row in rows:
            _check_fit(criteria, row)
        self.run.aliases.update(keys_of(rows, lambda row: (text_at(row, "core_project_num") or "").upper()))
        ids = keys_of(rows, lambda row: text_at(row, "appl_id"))
        return Page(ids, total, next_offset(offset, ids, total))


def _typed(name: str, value: str | list[str]) -> Any:
    if isinstance(value, str) and name not in CHECKED:
        return {"true": True, "false": False}.get(value, value)
    values = [value] if isinstance(value, str) else value
    return [int(each) if re.fullmatch("[1-9][0-9]*", each) else each for each in values]


def _check_fit(criteria: Criteria, row: Any) -> None:
    """RePORTER ignores a criterion that it does not know, and then sends everybody's grants."""
    for criterion, path in CHECKED.items():
        value = text_at(row, *path)
        wanted = [str(each).upper() for each in criteria.get(criterion, [])]
        if value and wanted and value.upper() not in wanted:
            raise Unusable(f"NIH RePORTER ignored {criterion}: it sent a project with {value}.")
