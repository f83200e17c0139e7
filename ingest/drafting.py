"""`init --from FILE`: a first draft of a table's source block."""

import difflib
import json
import os
import re
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

from ingest.errors import InputError, UsageError, suggestion
from ingest.shapes.compile import load_shapes
from ingest.shapes.inputs import inputs_of
from ingest.shapes.model import Kind
from ingest.sources.formats.table import header_key, read_table
from ingest.tables import Tables
from ingest.values import dates

# What HR, library and grant systems tend to call a field, as patterns on a header without case or separators.
USUAL_HEADERS = {
    "given_name": "(first|given|fore)names?|vorname",
    "family_name": "(last|family|sur)name|nachname",
    "middle_name": "middle(name|initial)",
    "email": ".*e?mail(address)?",
    "phone": ".*(tele)?phone(number)?|tel",
    "fax": ".*fax",
    "prefix": "nameprefix|salutation",
    "suffix": "namesuffix",
    "title": "(job|working|position|project)title|job(code)?description|job",
    "start": "(start|begin)(date)?|from|datefrom",
    "end": "end(date)?|to|dateto|until",
    "name": "(full|display|unit|department|dept|organi[sz]ation|sponsor)name",
    "person_id": "(staff|employee|empl|person)(id|no|number)",
    "organization_id": "(dept|department|unit|org)(id|no|code)",
    "parent_id": "parent.*|partof|reportsto",
    "amount": "total(award(ed)?|amount)|awardamount",
    "award_number": "(sponsor)?award(no|number)|sponsorawardid",
}
USUAL_KINDS = ("organizations", "people", "positions")  # these win a tie
ENDING_KINDS = ("positions", "memberships")
NULL_MARKERS = ("null", "n/a", "#n/a", "-", "none", "unknown", "\\n")


def draft_source(path: Path, workspace: Path, kind: str | None = None, sheet: str | None = None) -> str:
    """The block as TOML. Every guess is open to the operator's eye: what is not listed under `columns` is not read."""
    if not path.is_file():
        raise InputError(f"{path} does not exist.")
    shapes = load_shapes(workspace.resolve() / "ontology")
    kinds = {each.name: each for each in shapes.whole_kinds}
    if kind and kind not in kinds:
        raise UsageError(f'The kind "{kind}" is unknown. {suggestion(kind, kinds)}')
    with Tables() as db:
        headers = read_table(db, path, "grid", expected=[*USUAL_HEADERS, "id"], sheet=sheet).headers
        guesses = {name: _guess_columns(headers, list(inputs_of(shapes, each))) for name, each in kinds.items()}
        chosen = kinds[kind or max(kinds, key=lambda name: (_fit(kinds[name], guesses[name]), name in USUAL_KINDS))]
        columns = guesses[chosen.name]
        key = [] if "id" in columns else _guess_key(db, headers, columns, chosen)
        settings = list(_settings(db, headers, columns))
    name = re.sub(r"^[^a-z]+|[^a-z0-9_-]", "", (sheet or kind or path.name.partition(".")[0]).lower()) or chosen.name
    relative = os.path.relpath(path, workspace)
    lines = [
        f"[sources.{name}]",
        f"kind = {_toml(chosen.name)}",
        f"path = {_toml(str(path.resolve()) if relative.startswith('..') else relative)}",
        *([f"sheet = {_toml(sheet)}"] if sheet else []),
        *([f"key = {_toml(key)}  # rows that share a key are combined"] if key else []),
        *(['absent = "end"  # one that leaves the file has ended'] if chosen.name in ENDING_KINDS else []),
        *settings,
        f"\n[sources.{name}.columns]",
        *(f"{_toml(field) if '.' in field else field} = {_toml(header)}" for field, header in columns.items()),
        *(f"# not read: {_toml(header)}" for header in headers if header and header not in [*columns.values(), *key]),
    ]
    return "\n".join(lines) + "\n"


def _fit(kind: Kind, columns: dict[str, str]) -> int:
    needed = {*kind.joins, *(name for name, field in kind.fields.items() if field.required and not field.derive)}
    return len(columns) - sum(not _gives(columns, field) for field in needed)


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _gives(columns: dict[str, str], field: str) -> bool:
    return any(name.startswith(field) or (name, field) == ("name", "family_name") for name in columns)


def _guess_columns(headers: list[str], inputs: list[str]) -> dict[str, str]:
    spelled = {header_key(name): name for name in reversed(inputs) if name != "iri"}
    usual = {name: pattern for name, pattern in USUAL_HEADERS.items() if name in inputs}
    found: dict[str, str] = {}
    for header in filter(None, headers):
        key = re.sub(r"[^a-z0-9.]", "", header.lower())
        fitting = (name for name, pattern in usual.items() if re.fullmatch(pattern, key))
        close = difflib.get_close_matches(key, spelled, n=1, cutoff=0.9)
        if field := next(fitting, None) or (spelled[close[0]] if close else None):
            found.setdefault(field, header)
    return found


def _settings(db: Tables, headers: list[str], columns: dict[str, str]) -> Iterator[str]:
    cells = "select distinct trim(unnest([*columns('^c[0-9]')])) as cell from grid"
    if markers := db.column(
        f"from ({cells}) where list_contains($markers, lower(cell)) order by 1", markers=list(NULL_MARKERS)
    ):
        yield f"null = {_toml(markers)}"
    texts = [
        text
        for field in ("start", "end", "date")
        if field in columns
        for text in db.column(
            f"select distinct trim(c{headers.index(columns[field])}) as cell from grid where cell is not null"
        )
    ]
    if any(map(dates.needs_order, texts)) and not dates.settled_order(texts):
        yield '# date_order = "day-first"  # or "month-first": the dates do not show which'


def _guess_key(db: Tables, headers: list[str], columns: dict[str, str], kind: Kind) -> list[str]:
    """The fewest columns that look like identifiers, or a start, and tell nearly all distinct rows apart.

    A staff number may tell today's positions apart, but as their key it would turn a move into a rewritten past.
    """
    if kind.joins and all(_gives(columns, field) for field in kind.joins):
        return [header for field, header in columns.items() if field.startswith((*kind.joins, "start", "date"))]
    likely = [
        n
        for n, header in enumerate(headers)
        if re.search(r"(?i)(id|no|number|code|key|doi)$", header) or header == columns.get("start")
    ]
    rows = db.value("select count(*) from (select distinct * exclude (line) from grid)")
    for size in range(1, 5):
        for chosen in combinations(likely[:6], size):
            if db.value(f"select count(distinct [{', '.join(f'c{n}' for n in chosen)}]) from grid") >= 0.97 * rows:
                return [headers[n] for n in chosen]
    return headers[:1]
