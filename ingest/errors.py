"""Expected failures. Each is one plain message that says what to do next."""

import difflib
from collections.abc import Iterable


class IngestError(Exception):
    """The work could not be done."""

    exit_status = 1


class UsageError(IngestError):
    """The call or the configuration is wrong."""

    exit_status = 2


class InputError(IngestError):
    """A file or reply cannot be read as what it should be, so it proves nothing about its records."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that names the closest choice, or all of them."""
    spellings = {choice.lower(): choice for choice in choices}
    if close := difflib.get_close_matches(word.lower(), spellings, n=1):
        return f'Did you mean "{spellings[close[0]]}"?'
    return f"Choose from: {', '.join(spellings.values())}." if spellings else "There are none."
