"""Chooses a key that is safe for later nights too, or says why there is none.

Being unique today is not enough: a name, a phone or a row number may be. So only a column whose header makes it the
record's own identifier is tried, or for a kind such as positions, the things that it joins and when.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ingest.sources.drafting import key_trials, vocabulary
from ingest.sources.drafting.columns import CODES, MOST, Guess, local_numbers
from ingest.words import counted

# Besides those that the shapes name.
IDENTIFYING_FIELDS = {"people": ("email",), "grants": ("local_number", "award_number")}
PARTING_FIELDS = ("title", "field", "type", "end")
CITING_FIELDS = ("doi", "pmid", "title", "date", "venue", "volume", "first_page", "pages")
MOST_HINTS = 30


@dataclass(frozen=True)
class Key:
    headers: list[str]  # none, if no key is safe
    remarks: list[str] = field(default_factory=list)


def choose_key(guess: Guess) -> Key:
    remarks: list[str] = []
    tried: list[str] = []
    for header in _identifiers(guess):
        if not (fault := _identifier_fault(guess, header, tried)):
            if vocabulary.fits(header, vocabulary.ANY_ID) and key_trials.counts_rows(guess.grid, header):
                remarks.append(f'"{header}" runs 1, 2, 3. If it only counts the rows, choose another key.')
            return Key([header], [*remarks, *_combined_rows(guess, [header])])
        remarks.append(f'"{header}" {fault}.')
        tried.append(header)
    if natural := _natural_key(guess):
        if not (fault := _fault(guess, natural)):
            return Key(natural, [*remarks, *_combined_rows(guess, natural)])
        remarks.append(f"{_together(natural)} {fault}.")
    elif not tried:
        remarks.append(f"No header names an identifier of {guess.kind.name}, and a name can change or be shared.")
    return Key([], [*remarks, *_hints(guess, tried)])


def own_numbers(guess: Guess) -> list[str]:
    """The columns whose headers say that they number records of this kind, such as "Staff No"."""
    kind, grid = guess.kind, guess.grid
    found = grid.named(vocabulary.OWN_NUMBERS.get(kind.name, "(?!)"))
    if not kind.joins:  # an "Award code" is the prize's
        found += grid.named(f"({vocabulary.plain(kind.noun)}|{kind.name.removesuffix('s')}){vocabulary.NUMBER}")
    if kind.name == "people":
        found += local_numbers(grid)
    return [header for header in found if header not in _references(guess)]


def _references(guess: Guess) -> list[str]:
    return [header for name, header in guess.columns.items() if guess.inputs[name].detail]


def _identifiers(guess: Guess) -> list[str]:
    """The most lasting first."""
    grid, kind = guess.grid, guess.kind
    fields = (*IDENTIFYING_FIELDS.get(kind.name, ()), *kind.identifiers)
    found = [
        *own_numbers(guess),
        *(header for header in grid.named(vocabulary.ANY_ID) if grid.db.has(f"from {grid.values(header)}")),
        *(grid.named(vocabulary.ACCOUNT) if kind.name == "people" else ()),
        *(guess.columns[name] for name in fields if name in guess.columns),
    ]
    return [header for header in dict.fromkeys(found) if header not in _references(guess)]


def _identifier_fault(guess: Guess, header: str, better: list[str]) -> str:
    grid = guess.grid
    if fault := _fault(guess, [header]):
        return fault
    names = guess.giving("family_name") + guess.giving("given_name")
    for other in better if names else ():
        if key_trials.splits(grid, header, other, names):
            return f'would make two people of rows that have the same name and "{other}"'
    return ""


def _fault(guess: Guess, key: list[str]) -> str:
    grid = guess.grid
    return (
        key_trials.blanks(grid, key)
        or key_trials.clashes(grid, key, _compared(guess))
        or key_trials.respellings(grid, key)
    )


def _compared(guess: Guess) -> list[str]:
    """Rows that agree in these columns are one record. Unless the table is understood, they must agree in all."""
    if guess.missing or (guess.kind.joins and not _dates(guess)):
        return guess.grid.headers
    numbers = [header for header in _identifiers(guess) if not vocabulary.fits(header, vocabulary.ANY_ID)]
    return list(dict.fromkeys([*guess.columns.values(), *numbers]))


def _dates(guess: Guess) -> list[str]:
    # An end is filled in later, but that of a degree is its date.
    ends = guess.giving("end") if "degree" in guess.kind.fields else []
    return (guess.giving("date") or guess.giving("start") or ends) + [
        header for header in guess.grid.named(vocabulary.OCCASION) if header in guess.unread
    ]


def _natural_key(guess: Guess) -> list[str]:
    """Who, where and from when, even if less tells today's rows apart: else a move would rewrite the past."""
    if not guess.kind.joins or guess.missing:
        return []
    key = [header for name in (*guess.kind.joins, "degree") for header in guess.giving(name)] + _dates(guess)
    further = [header for name in PARTING_FIELDS for header in guess.giving(name)]
    for header in [*further, *guess.grid.named(vocabulary.FURTHER_NUMBERS)]:
        if key_trials.count_keys(guess.grid, [*key, header]) > key_trials.count_keys(guess.grid, key):
            key.append(header)
    return key


def _combined_rows(guess: Guess, key: list[str]) -> Iterator[str]:
    grid = guess.grid
    rows, records = grid.db.value(f"select count(*) from {grid.table}"), key_trials.count_keys(grid, key)
    if rows > records:
        differing = [f'"{h}"' for h in guess.unread if key_trials.count_keys(grid, [*key, h]) > records]
        how = f"differ only in what is not read: {', '.join(differing)}" if differing else "are the same throughout"
        yield f"{rows:,} rows make {counted(records, 'record')}. Those that share a key {how}."


def _hints(guess: Guess, tried: list[str]) -> Iterator[str]:
    grid = guess.grid
    for header in [header for header in guess.unread if header not in tried][:MOST_HINTS]:
        is_code = grid.share(header, CODES) > MOST and not key_trials.counts_rows(grid, header)
        if is_code and not _fault(guess, [header]):
            yield f'"{header}" tells today\'s rows apart. It will do if it is an identifier that never changes.'
    citation = [header for name in CITING_FIELDS for header in guess.giving(name)]
    if guess.kind.name == "publications" and len(citation) > 1 and not _fault(guess, citation):
        yield f"{_together(citation)} tells today's rows apart. With that key, a corrected work is matched afresh."


def _together(headers: list[str]) -> str:
    return "[" + ", ".join(f'"{header}"' for header in headers) + "]"
