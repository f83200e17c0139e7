"""`init --from FILE`: a first draft of a table's source block."""

import difflib
import json
import os
import re
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

from ingest.errors import InputError
from ingest.shapes.compile import load_shapes
from ingest.shapes.inputs import inputs_of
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
    "parent_id": "parent.*",
    "amount": "total(award(ed)?|amount)|awardamount",
    "award_number": "(sponsor)?award(no|number)|sponsorawardid",
}
NULL_MARKERS = ("null", "n/a", "#n/a", "-", "none", "unknown", "\\n")


def draft_source(path: Path, workspace: Path) -> str:
    """The block as TOML. Every guess is open to the operator's eye: what is not listed under `columns` is not read."""
    if not path.is_file():
        raise InputError(f"{path} does not exist.")
    shapes = load_shapes(workspace / "ontology")
    with Tables() as db:
        headers = read_table(db, path, "grid", expected=[*USUAL_HEADERS, "id"]).headers
        guesses = {kind.name: _guess_columns(headers, list(inputs_of(shapes, kind))) for kind in shapes.whole_kinds}
        needs = {
            k.name: [*k.joins, *(name for name, f in k.fields.items() if f.required and not f.derive)]
            for k in shapes.whole_kinds
        }
        kind = max(
            guesses,
            key=lambda name: len(guesses[name]) - sum(not _gives(guesses[name], f) for f in set(needs[name])) / 2,
        )
        name = re.sub(r"^[^a-z]+|[^a-z0-9_-]", "", path.name.lower().partition(".")[0]) or kind
        relative = os.path.relpath(path, workspace)
        lines = [
            f"# A draft from {_toml(path.name)}. Check each guess, then run: vivo-ingest check",
            f"[sources.{name}]",
            f"kind = {_toml(kind)}",
            f"path = {_toml(str(path.resolve()) if relative.startswith('..') else relative)}",
            *_settings(db, headers, guesses[kind]),
            f"\n[sources.{name}.columns]",
            *(
                f"{_toml(field) if '.' in field else field} = {_toml(header)}"
                for field, header in guesses[kind].items()
            ),
            *(f"# not read: {_toml(header)}" for header in headers if header and header not in guesses[kind].values()),
        ]
    return "\n".join(lines) + "\n"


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
    if "id" not in columns:
        key = _guess_key(db, headers, columns)
        yield f"key = {_toml(key or headers[:1])}  # " + (
            "these tell (nearly) all rows apart" if key else "rows that share a key are combined"
        )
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


def _guess_key(db: Tables, headers: list[str], columns: dict[str, str]) -> list[str] | None:
    """The fewest columns that look like identifiers, or a start, and tell all distinct rows apart."""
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
    return None
