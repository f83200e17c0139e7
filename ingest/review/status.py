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
            yield f"{name} has a row that cannot be read or has no key, so no further record is taken to have gone."
    if counts["out_of_reach"]:
        yield (
            f"{counted(counts['out_of_reach'], 'value')} that a source changes or disputes cannot be reached, in "
            "another graph or on a blank node. See pending/problems.csv."
        )
    if counts.get("suppressed_in_vivo"):
        yield (
            f"{counted(counts['suppressed_in_vivo'], 'suppressed profile')} will stay in VIVO, whole or in part: the "
            "removal was rejected, or is out of reach. See pending/problems.csv and: vivo-ingest status --rejected"
        )
    if counts.get("unconfirmed"):
        yield (
            f"This dump newly lacks {counted(counts['unconfirmed'], 'value')}. In case it was cut off, nothing is "
            "proposed on that ground before the next dump."
        )
    for run in counts["unfinished"]:
        yield f"Run {run} was interrupted. Finish it: vivo-ingest apply"


def held_back(counts: dict[str, Any]) -> bool:
    held = any(source["held"] for source in counts["sources"].values())
    return held or bool(counts["out_of_reach"] or counts.get("suppressed_in_vivo"))
