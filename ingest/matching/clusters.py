"""Joins linked records into clusters, surest link first, and answers for every member.

A cluster holds at most one known entity. Two clusters join only if all the compared pairs between them agree on
average and none rules it out, so one vague record cannot chain two entities together.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ingest.matching.decisions import MOST_CANDIDATES
from ingest.matching.evidence import evidence_sql
from ingest.matching.job import Job
from ingest.matching.model import Model
from ingest.pipeline.tables import Tables

TIE = 2.0  # known entities whose weights are closer than this are a curator's choice
DECISIVE = 15.0  # a link this strong, as from an identifier, is not outvoted by the other pairs

Node = tuple[bool, str]
"""Whether it is known, and its id."""


class Link(NamedTuple):
    number: int
    one: Node
    other: Node
    weight: float
    probability: float
    apart: bool


@dataclass
class Bond:
    """All the links between two clusters."""

    best: Link
    weights: float
    probabilities: float
    apart: bool
    count: int = 1

    def absorb(self, other: "Bond") -> None:
        self.best = min(self.best, other.best)
        self.weights += other.weights
        self.probabilities += other.probabilities
        self.apart |= other.apart
        self.count += other.count

    @property
    def probability(self) -> float:
        return round(self.probabilities / self.count, 6)


@dataclass(eq=False)
class Cluster:
    members: list[str]
    known: str | None = None
    bonds: dict["Cluster", Bond] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.known or min(self.members)


class Answer(NamedTuple):
    id: str
    match: str
    decision: str
    link: int | None = None
    probability: float | None = None
    runner_up: str | None = None
    runner_up_probability: float | None = None
    apparent: str | None = None


ANSWER = """id varchar, match varchar, decision varchar, link bigint, probability double, runner_up varchar,
    runner_up_probability double, apparent varchar"""


def answer_by_clusters(db: Tables, job: Job, model: Model, links: str, *, directed: bool = False) -> None:
    """Answers every incoming record from a query for (id, match, known, weight, probability, apart, findings).

    `known` says that `match` is a known id; `apart`, that the two may not share a cluster. If `directed`, a
    doubtful link is a question about `id`; otherwise, about the smaller of the two clusters.
    """
    _number_links(db, job, model, links)
    clustering = _Clustering(_read_links(db), model, directed)
    db.load("m_answers", ANSWER, clustering.answers())
    evidence = evidence_sql("findings", "runner_up", "runner_up_probability")
    db.run(f"""insert into {job.into} by name
        select a.id, a.match, decision, a.probability, weight, {evidence} as evidence, apparent
        from m_answers a left join m_links on link = number""")
    answer_rest_as_own_clusters(db, job)


def answer_rest_as_own_clusters(db: Tables, job: Job) -> None:
    db.run(f"""insert into {job.into} by name
        select distinct id, id as match, 'new' as decision
        from (select id::varchar as id from {job.incoming}) anti join {job.into} using (id)""")


def _number_links(db: Tables, job: Job, model: Model, links: str) -> None:
    """Makes m_links, strongest first: one link per pair, for the records that have a likely one, and the verdicts."""
    verdicts = "select null::varchar as id, null::varchar as match where false"
    if job.forbidden:
        verdicts = f"select id::varchar as id, match::varchar as match from {job.forbidden}"
    db.make(
        "m_links",
        f"""with given as materialized ({links}),
        likely as (
            select unnest([id, if(known, null, match)]) as id from given where probability >= {model.review_at}),
        every as (
            from given semi join likely using (id)
            union all by name
            select id, match, unnest([true, false]) as known, -99 as weight, 0 as probability, true as apart
            from ({verdicts}) semi join likely using (id)),
        best as (
            from every qualify 1 = row_number() over (partition by id, match, known
                order by findings is not null, weight desc, findings))
        select row_number() over (order by weight desc, known desc, id, match) as number, * from best""",
    )


def _read_links(db: Tables) -> list[Link]:
    rows = db.tuples("""select number, id, known, match, weight::double, probability::double, apart from m_links
        where known or id <> match order by number""")
    return [Link(number, (False, one), (known, other), *rest) for number, one, known, other, *rest in rows]


class _Clustering:
    def __init__(self, links: list[Link], model: Model, directed: bool) -> None:
        self.model = model
        self.directed = directed
        self.cluster_of: dict[Node, Cluster] = {}
        self.links_of: dict[str, list[Link]] = defaultdict(list)
        for link in links:
            self._add(link)
        for link in links:
            if link.probability >= model.match_at:
                self._join(link)

    def _add(self, link: Link) -> None:
        for node in (link.one, link.other):
            known, name = node
            if node not in self.cluster_of:
                self.cluster_of[node] = Cluster([], name) if known else Cluster([name])
            if not known:
                self.links_of[name].append(link)
        bond = Bond(link, link.weight, link.probability, link.apart)
        _bind(self.cluster_of[link.one], self.cluster_of[link.other], bond)

    def _join(self, link: Link) -> None:
        kept, gone = self.cluster_of[link.one], self.cluster_of[link.other]
        if kept is gone or (kept.known and gone.known):
            return
        bond = kept.bonds[gone]
        if bond.apart or (bond.weights <= 0 and link.weight < DECISIVE):
            return
        if len(kept.members) < len(gone.members):
            kept, gone = gone, kept
        for neighbour, inherited in gone.bonds.items():
            del neighbour.bonds[gone]
            if neighbour is not kept:
                _bind(kept, neighbour, inherited)
        self.cluster_of.update({(False, member): kept for member in gone.members})
        kept.members += gone.members
        if gone.known:
            kept.known = gone.known
            self.cluster_of[True, gone.known] = kept

    def answers(self) -> Iterator[Answer]:
        """A cluster in doubt is asked about as a whole, against clusters that are known or settled before it."""
        clusters = {cluster for cluster in self.cluster_of.values() if cluster.members}
        settled: set[Cluster] = set()
        for cluster in sorted(clusters, key=self._turn):
            rivals = self._rivals(cluster, settled)
            if cluster.known:
                yield from self._link_to_known(cluster, rivals)
            elif rivals:
                yield from _ask(cluster, [(name, bond.best, bond.probability) for name, bond in rivals])
            else:
                settled.add(cluster)
                yield from self._accept(cluster, rivals)

    def _turn(self, cluster: Cluster) -> tuple[bool, int, str]:
        asks = self.directed and any(self._is_doubt(cluster, other) for other in cluster.bonds)
        return asks, -len(cluster.members), min(cluster.members)

    def _is_doubt(self, cluster: Cluster, other: Cluster) -> bool:
        bond = cluster.bonds[other]
        if bond.apart or bond.probability < self.model.review_at:
            return False
        if self.directed:
            return self.cluster_of[bond.best.one] is cluster
        # Records that confirm each other are held back only for a likely twin.
        return bool(other.known) or len(cluster.members) == 1 or bond.probability >= 0.5

    def _rivals(self, cluster: Cluster, settled: set[Cluster]) -> list[tuple[str, Bond]]:
        others = (other for other in cluster.bonds if other.known or other in settled)
        rivals = [(other.name, cluster.bonds[other]) for other in others if self._is_doubt(cluster, other)]
        return sorted(rivals, key=lambda rival: (-rival[1].probability, rival[1].best))

    def _link_to_known(self, cluster: Cluster, rivals: list[tuple[str, Bond]]) -> Iterator[Answer]:
        best = min(
            link for one in cluster.members for link in self.links_of[one] if link.other == (True, cluster.known)
        )
        tied = [
            (name, bond.best)
            for name, bond in rivals
            if bond.best.other == (True, name) and bond.best.weight > best.weight - TIE
        ]
        if not tied:
            return self._accept(cluster, rivals)
        choices = [(cluster.name, best), *tied]
        return _ask(cluster, [(name, link, round(link.probability / len(choices), 6)) for name, link in choices])

    def _accept(self, cluster: Cluster, rivals: list[tuple[str, Bond]]) -> Iterator[Answer]:
        name = cluster.name
        runner_up = (rivals[0][0], rivals[0][1].probability) if rivals else (None, None)
        for member in cluster.members:
            if cluster.known or member != name:
                inside = (x for x in self.links_of[member] if self.cluster_of[x.one] is self.cluster_of[x.other])
                link = min(inside, key=lambda x: (x.probability < self.model.match_at, not x.other[0], x.number))
                yield Answer(member, name, "match", link.number, link.probability, *runner_up)


def _bind(one: Cluster, other: Cluster, bond: Bond) -> None:
    if other in one.bonds:
        one.bonds[other].absorb(bond)
    else:
        one.bonds[other] = other.bonds[one] = bond


def _ask(cluster: Cluster, choices: list[tuple[str, Link, float]]) -> Iterator[Answer]:
    apparent = min(cluster.members)
    for name, link, probability in choices[:MOST_CANDIDATES]:
        runner_up, its_chance = next(((other, p) for other, _, p in choices if other != name), (None, None))
        for member in cluster.members:
            yield Answer(member, name, "review", link.number, probability, runner_up, its_chance, apparent)
