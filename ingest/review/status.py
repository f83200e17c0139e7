"""The counts of what is pending, in words. It loads no heavy library, so that `status` answers at once."""

from collections.abc import Iterator
from typing import Any

from ingest.words import counted


def headline(counts: dict[str, Any]) -> str:
    changes, triples = counts["changes"], counts["triples"]
    words = f"{counted(changes['pending'], 'change')} to review, {changes['approved']:,} approved"
    words += f" and {counted(counts['questions']['open'], 'question')} to answer."
    return f"{words} {counted(triples['add'], 'triple')} to add and {triples['retract']:,} to retract."


def warnings(counts: dict[str, Any]) -> Iterator[str]:
    for name, source in counts["sources"].items():
        if source["held"]:
            yield f"{name} is held at its last good state: {source['held']}"
        elif not source["proves_absence"]:
            yield f"{name} has a row that cannot be read or has no key, so nothing that it lacks is taken to have gone."
    if counts["out_of_reach"]:
        yield (
            f"{counted(counts['out_of_reach'], 'value')} due for retraction cannot be reached. See "
            f"pending/problems.csv."
        )
    for run in counts["unfinished"]:
        yield f"Run {run} was interrupted. Finish it: vivo-ingest apply"


def held_back(counts: dict[str, Any]) -> bool:
    return any(source["held"] for source in counts["sources"].values()) or bool(counts["out_of_reach"])
