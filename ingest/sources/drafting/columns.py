"""Guesses which column holds which field of a kind."""

import difflib
from dataclasses import dataclass

from ingest.model.shapes.inputs import IRI, KEY, Input, inputs_of
from ingest.model.shapes.model import Kind, Shapes
from ingest.sources.drafting import key_trials, vocabulary
from ingest.sources.drafting.grids import Grid
from ingest.sources.drafting.vocabulary import fits, plain
from ingest.sources.formats.table import header_key

MOST = 0.9
CODES = r"[\w./-]*\d[\w./-]*( ?[,;|] ?[\w./-]*\d[\w./-]*)*"
# A column that points at something may hold these instead of names.
FORMS = {"orcid": r"(\S*orcid.org/)?(\d{4}-){3}\d{3}[\dX]", "email": r"\S+@\S+", KEY: CODES}


@dataclass(frozen=True)
class Guess:
    """A table read as one kind."""

    grid: Grid
    kind: Kind
    inputs: dict[str, Input]
    columns: dict[str, str]  # each input's header

    def giving(self, field: str) -> list[str]:
        """The headers that give the field. Where it points at something by key, the key's alone."""
        wanted = (field, "name") if field == "family_name" else (field,)
        names = [name for name in self.columns if self.inputs[name].field in wanted]
        return [self.columns[name] for name in [n for n in names if self.inputs[n].detail == KEY] or names]

    @property
    def missing(self) -> list[str]:
        required = (name for name, field in self.kind.fields.items() if field.required and not field.derive)
        return [field for field in dict.fromkeys([*self.kind.joins, *required]) if not self.giving(field)]

    @property
    def unread(self) -> list[str]:
        return [header for header in self.grid.headers if header not in self.columns.values()]


def guess_columns(grid: Grid, shapes: Shapes, kind: Kind) -> Guess:
    inputs = inputs_of(shapes, kind)
    found = _by_headers(grid.headers, kind, inputs)
    if "person" in kind.joins and any(given.field in kind.joins and given.field != "person" for given in found):
        found = _with_person_key(grid, inputs, found)
    for given, header in list(found.items()):
        better = _by_values(grid, inputs, given, found) if given.detail in ("name", "title") else given
        if better not in found:
            del found[given]
            found[better] = header
    ordered = sorted(found, key=lambda given: grid.places[found[given]])
    return Guess(grid, kind, inputs, {_usual_name(inputs, given): found[given] for given in ordered})


def local_numbers(grid: Grid) -> list[str]:
    """Columns such as UFID. "Valid" and "Paid" are told from them by having no digits."""
    return [header for header in grid.named(vocabulary.LOCAL_NUMBER) if grid.share(header, CODES) > MOST]


def _by_headers(headers: list[str], kind: Kind, inputs: dict[str, Input]) -> dict[Input, str]:
    """A field's own name counts first, then what others call it, then its aliases, then a near spelling."""
    spelled = {header_key(name): name for name in reversed(inputs) if name not in (KEY, IRI)}
    # "Author Keywords" is not `authors.keywords`, so what belongs to another entity must be spelled out.
    own = {key: name for key, name in spelled.items() if not inputs[name].detail}
    usual = [*vocabulary.FIELDS_OF.get(kind.name, {}).items(), *vocabulary.FIELDS.items()]
    headers = [header for header in headers if not fits(header, vocabulary.NOT_OWN)]
    exact = [(spelled[header_key(header)], header) for header in headers if header_key(header) in spelled]
    offers = [
        *((name, header) for name, header in exact if name not in kind.aliases),
        *((name, header) for name, pattern in usual if name in inputs for header in headers if fits(header, pattern)),
        *exact,
        *((own[near], h) for h in headers for near in difflib.get_close_matches(plain(h), own, 1, 0.9)),
    ]
    found: dict[Input, str] = {}
    for name, header in offers:
        if inputs[name] not in found and header not in found.values():
            found[inputs[name]] = header
    return found


def _with_person_key(grid: Grid, inputs: dict[str, Input], found: dict[Input, str]) -> dict[Input, str]:
    """In a list of jobs, a number that nothing else explains is the person's. It makes the name needless."""
    key, naming = inputs["person_id"], [header for given, header in found.items() if given.field == "person"]
    bare = [header for header in grid.named("id") if not _is_rows_own(grid, header, naming)]
    free = [h for h in [*local_numbers(grid), *grid.named(vocabulary.ACCOUNT), *bare] if h not in found.values()]
    if header := found.get(key) or next(iter(free), None):
        return {given: own for given, own in found.items() if given.field != "person"} | {key: header}
    return found


def _is_rows_own(grid: Grid, header: str, naming: list[str]) -> bool:
    """An `id` is not the person's if it stands beside `person`, counts the rows, or differs for one person."""
    if grid.named("person.*") or key_trials.counts_rows(grid, header):
        return True
    return bool(naming) and key_trials.splits(grid, header, naming[0], naming) and key_trials.is_unique(grid, header)


def _by_values(grid: Grid, inputs: dict[str, Input], given: Input, found: dict[Input, str]) -> Input:
    """A header such as "PI" or "Parent" does not say whether names or keys are below it."""
    header = found[given]
    if given.field == "parent" and "name" in inputs and (names := found.get(inputs["name"])):
        known = grid.db.value(f"select avg((value in (from {grid.values(names)}))::int) from {grid.values(header)}")
        return inputs["parent.id"] if known == 0 and grid.share(header, r"\S+") > MOST else given
    for detail, form in FORMS.items():
        if (name := f"{given.field}.{detail}") in inputs and grid.share(header, form) > MOST:
            return inputs[name]
    return given


def _usual_name(inputs: dict[str, Input], given: Input) -> str:
    return min((name for name in inputs if inputs[name] == given), key=lambda name: "." in name)
