"""XPath 1.0 for mappings, with the few functions that it lacks for them."""

import re
from collections.abc import Callable
from typing import Any

from lxml import etree

from ingest.errors import UsageError
from ingest.sources.formats.accounts import date_of
from ingest.sources.formats.works import iso_date
from ingest.sources.formats.xml_input import Element, text_of


def _texts(result: Any) -> list[str]:
    if isinstance(result, list):
        return [each.strip() if isinstance(each, str) else text_of(each) or "" for each in result]
    if isinstance(result, float):
        return ["" if result != result else f"{result:f}".rstrip("0").rstrip(".")]
    return [str(result).lower() if isinstance(result, bool) else result.strip()]


def _filled(arguments: tuple[Any, ...]) -> list[str]:
    return [text for argument in arguments for text in _texts(argument) if text]


def _first(_: object, *choices: Any) -> str:
    return next(iter(_filled(choices)), "")


def _join(_: object, separator: str, *parts: Any) -> str:
    return separator.join(_filled(parts))


def _when(_: object, condition: Any, then: Any, otherwise: Any = "") -> str:
    return _first(None, then if condition else otherwise)


def _date(_: object, *parts: Any) -> str:
    """Year, month and day, as far as they are given. A season leaves the year."""
    year, month, day = (_first(None, part) for part in (*parts, "", "")[:3])
    return (date_of(year, month, day) if month.isdecimal() else iso_date(year, month, day)) or year


def _matches(_: object, text: Any, pattern: str) -> bool:
    return any(re.search(pattern, each, re.IGNORECASE) for each in _texts(text))


FUNCTIONS: Any = {(None, each.__name__[1:]): each for each in (_first, _join, _when, _date, _matches)}
_FAILURES = (etree.XPathError, TypeError, ValueError, AttributeError, re.error)


class XmlPaths:
    """`$here` is the element from which a path starts."""

    def search(self, path: str) -> Callable[[Element], Any]:
        uses_functions = re.search(r"\b(first|join|when|date|matches)\s*\(", path)
        try:
            compiled: Any = etree.XPath(
                path, extensions=FUNCTIONS if uses_functions else None, smart_strings=False, regexp=False
            )
            compiled(trial := etree.Element("trial"), here=trial)
        except _FAILURES as error:
            raise ValueError(f"{error}. It has to be XPath 1.0, with no namespace prefixes.") from error

        def search(element: Element) -> Any:
            try:
                return compiled(element, here=element)
            except _FAILURES as error:
                raise UsageError(f"The mapping's path {path} fails: {error}") from error

        return search

    def nodes(self, path: str) -> Callable[[Element], list[Element]]:
        search = self.search(path)

        def nodes(element: Element) -> list[Element]:
            found = search(element)
            if not isinstance(found, list) or not all(map(etree.iselement, found)):
                raise UsageError(f"The mapping's path {path} has to lead to elements.")
            return found

        return nodes

    def texts(self, path: str) -> Callable[[Element], list[str]]:
        search = self.search(path)
        return lambda element: _texts(search(element))

    def test(self, path: str) -> Callable[[Element], bool]:
        return self.search(f"boolean({path})")
