"""What can be told of a query without running it."""

import re
from contextlib import suppress
from uuid import uuid4

from pyoxigraph import Literal, Store, Variable

from ingest.staging.names import PREFIXES

_COMMENT = r"#[^\r\n]*+"
_DECLARATION = rf"""(?:PREFIX|BASE|VERSION)(?:{_COMMENT}|[^<"'#])*+(?:<[^>]*>|"[^"]*"|'[^']*')"""
_GRAPH_FORM = re.compile(rf"(?:\s|{_COMMENT}|{_DECLARATION})*+(?:CONSTRUCT|DESCRIBE)", re.IGNORECASE)


def check_syntax(query: str) -> None:
    """Raises SyntaxError for anything but a query. Functions that only other stores have are fine.

    pyoxigraph cannot just parse, and would call a SERVICE even from an empty store. But given a value for a variable
    that the query lacks, it gives up between parsing and running.
    """
    with suppress(RuntimeError):
        Store().query(query, prefixes=PREFIXES, substitutions={Variable(uuid4().hex): Literal("")})


def gives_graph(query: str) -> bool:
    return _GRAPH_FORM.match(query) is not None
