"""Compares statements about blank nodes, whose labels mean nothing outside their own file.

Statements joined by blank nodes form a cluster, which is known by its shape. A cluster can be added or retracted only
as a whole, since a blank node cannot be named from outside.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Statement(NamedTuple):
    s: str
    p: str
    o: str
    meaning: str


Cluster = list[Statement]


def unmatched(old: Iterable[Statement], new: Iterable[Statement]) -> tuple[Cluster, Cluster]:
    """The statements of the clusters that only OLD has, and of those that only NEW has."""
    before, after = _by_shape(old), _by_shape(new)
    return _surplus(before, after), _surplus(after, before)


def _surplus(ours: dict[str, list[Cluster]], theirs: dict[str, list[Cluster]]) -> Cluster:
    spare = (cluster for shape, alike in ours.items() for cluster in alike[len(theirs.get(shape, ())) :])
    return [statement for cluster in spare for statement in cluster]


def _by_shape(statements: Iterable[Statement]) -> dict[str, list[Cluster]]:
    shapes = defaultdict(list)
    for cluster in _clusters(sorted(statements)):
        shapes[_shape(cluster)].append(cluster)
    return shapes


def _blank_nodes(statement: Statement) -> list[str]:
    return [term for term in (statement.s, statement.o) if term.startswith("_:")]


def _clusters(statements: list[Statement]) -> Iterator[Cluster]:
    unvisited = defaultdict(list)
    for statement in statements:
        for node in _blank_nodes(statement):
            unvisited[node].append(statement)
    for start in list(unvisited):
        cluster: set[Statement] = set()
        reached = [start]
        while reached:
            for statement in unvisited.pop(reached.pop(), ()):
                cluster.add(statement)
                reached += _blank_nodes(statement)
        if cluster:
            yield list(cluster)


def _shape(cluster: Cluster) -> str:
    """Colours each blank node by its surroundings, again and again until that tells no more nodes apart.

    This is exact unless blank nodes form cycles among themselves that look alike from every node.
    """
    edges = {(statement.s, statement.p, statement.meaning) for statement in cluster}
    colours = {node: "_:" for statement in cluster for node in _blank_nodes(statement)}
    distinct = 0
    while distinct < (distinct := len(set(colours.values()))):
        around = defaultdict(list)
        for s, p, o in edges:
            around[s].append(("to", p, colours.get(o, o)))
            around[o].append(("from", p, colours.get(s, s)))
        colours = {node: _digest([colour, *sorted(around[node])]) for node, colour in colours.items()}
    return _digest(sorted(colours.values()))


def _digest(value: object) -> str:
    return "_:" + hashlib.blake2b(ascii(value).encode(), digest_size=16).hexdigest()
