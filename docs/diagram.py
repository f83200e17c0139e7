"""Draws the night's steps from their declarations, folder by folder."""

from collections import Counter
from functools import cache

from ingest.night.inputs import night_steps

STEPS = {step.name: step for step in night_steps()}
PRODUCERS = {table: step.name for step in STEPS.values() for table in step.makes}


def diagram() -> str:
    """An arrow is left out where a longer way leads between the same two folders."""
    sizes, per_root = Counter(map(_folder, STEPS)), Counter(_folder(name) for name in STEPS if STEPS[name].per_root)
    arrows = {(_folder(read), _folder(name)) for name in STEPS for read in _direct(name)}
    arrows = {(start, end) for start, end in arrows if start != end}
    for arrow in sorted(arrows, key=lambda arrow: (-abs(_depth(arrow[0]) - _depth(arrow[1])), arrow)):
        if _leads(*arrow, arrows - {arrow}):
            arrows.remove(arrow)
    lines = ["flowchart TD"]
    for folder in sorted(sizes, key=lambda folder: (_depth(folder), folder)):
        batched = f", {per_root[folder]} per root" * bool(per_root[folder])
        lines.append(f'    {_node(folder)}["{folder} ({sizes[folder]}{batched})"]')
        lines += [f"    {_node(start)} --> {_node(folder)}" for start, end in sorted(arrows) if end == folder]
    return "\n".join(lines)


def _folder(step: str) -> str:
    module = step.rpartition(".")[0] if STEPS[step].function else step
    return module.rpartition(".")[0].replace(".", "/")


def _node(folder: str) -> str:
    return folder.replace("/", "_")


def _sources(step: str) -> set[str]:
    return {PRODUCERS[table] for table in STEPS[step].inputs if table in PRODUCERS}


@cache
def _ancestors(step: str) -> frozenset[str]:
    return frozenset(_sources(step)).union(*map(_ancestors, _sources(step)))


def _direct(step: str) -> set[str]:
    return _sources(step).difference(*map(_ancestors, _sources(step)))


@cache
def _depth(folder: str) -> int:
    """How late its typical step comes."""
    depths = sorted(len(_ancestors(name)) for name in STEPS if _folder(name) == folder)
    return depths[len(depths) // 2]


def _leads(start: str, end: str, arrows: set[tuple[str, str]]) -> bool:
    """Only a way that runs forward counts."""
    onward = [after for before, after in arrows if before == start and _depth(start) < _depth(after) <= _depth(end)]
    return end in onward or any(_leads(after, end, arrows) for after in onward)
