"""Pairs one source's stirred records with the holders of its keys, one to one."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from ingest.identity.keys.judging import Fit, Pair
from ingest.identity.keys.marks import OWN_NUMBERS, Marks
from ingest.model.shapes.model import Kind

MOST_RIVALS = 20  # a mark that more holders share picks none of them out
MOST_LEFTOVERS = 40_000  # pairs; past that, it is all left to the matcher
# What its own key adds to a holder's likeness. It counts for less on a night when other keys have moved.
KEY_WEIGHT, SHAKEN_KEY_WEIGHT = 2.5, 0.5


class Holder(NamedTuple):
    entity: str | None
    was_listed: bool
    published: bool
    is_suppressed: bool
    answer: str | None  # a curator's, to the question whether its key still names it
    outdated: bool  # its source shares another's keys, and there this key names another
    marks: Marks


class Option(NamedTuple):
    record: int
    holder: int
    likeness: int


@dataclass
class Assignment:
    """`records` and `holders` are by record id, in the order of their keys. A record's own holder has its id."""

    kind: Kind
    records: dict[int, Marks]
    holders: dict[int, Holder]
    rarity: Callable[[str], float]
    is_still_named: Callable[[int], bool]  # whether most rows that referred to a holder still do
    holder_of: dict[int, int] = field(default_factory=dict)
    waiting: dict[int, bool] = field(default_factory=dict)  # whether to ask about each record that keeps a doubtful key

    def settle(self) -> None:
        own = {record: self._own_fit(record) for record in self.records if record in self.holders}
        options = [self._option(record, record) for record, fit in own.items() if fit in (Fit.SURE, Fit.LIKELY)]
        options += self._other_options()
        self._choose(options, KEY_WEIGHT)
        if any(record != holder for record, holder in self.holder_of.items()):
            self._choose(options, SHAKEN_KEY_WEIGHT)
        taken = set(self.holder_of.values())
        for record, fit in own.items():
            if fit in (Fit.DOUBTFUL, Fit.UNKNOWN) and record not in self.holder_of and record not in taken:
                self.waiting[record] = fit is Fit.DOUBTFUL
        self.waiting |= dict.fromkeys(self._close_calls(options), True)
        self.waiting |= dict.fromkeys(self._renamed_beside_a_namesake(), True)
        self._pair_leftovers()

    def displaced(self) -> list[int]:
        """The holders whose key now names something else, and who have no other."""
        placed = self._placed()
        return [record for record in self.holders if record in self.records and record not in placed]

    def _placed(self) -> set[int]:
        return {*self.holder_of.values(), *(self.waiting.keys() - self.holder_of.keys())}

    def _pair(self, record: int, holder: int) -> Pair:
        return Pair(self.kind, self.records[record], self.holders[holder].marks, self.rarity)

    def _option(self, record: int, holder: int) -> Option:
        is_confirmed = record == holder and self.holders[holder].answer == "same"
        return Option(record, holder, 1000 if is_confirmed else self._pair(record, holder).likeness)

    def _own_fit(self, record: int) -> Fit:
        holder, pair = self.holders[record], self._pair(record, record)
        if holder.answer:
            return Fit.LIKELY if holder.answer == "same" else Fit.OTHER
        if not (holder.marks or holder.published or holder.is_suppressed) or (holder.outdated and not pair.is_named):
            return Fit.OTHER
        if pair.fit not in (Fit.DOUBTFUL, Fit.UNKNOWN):
            return pair.fit
        if holder.is_suppressed:  # a question would show the record, so it is asked only of a likely newcomer
            return Fit.LIKELY if pair.same(["given_name", "email"]) else pair.fit
        if not holder.published:  # nothing in VIVO is at stake
            return Fit.LIKELY if holder.was_listed else Fit.OTHER
        # A unit that keeps its people has only been renamed.
        is_renamed = self.kind.name == "organizations" and self.is_still_named(record)
        return Fit.LIKELY if "iri" in pair.now or is_renamed else pair.fit

    def _other_options(self) -> Iterator[Option]:
        sharing: defaultdict[object, list[int]] = defaultdict(list)
        for record, holder in self.holders.items():
            for mark in self._telling(holder.marks):
                sharing[mark].append(record)
        turns: defaultdict[object, int] = defaultdict(int)
        for record, marks in self.records.items():
            whole, *others = self._telling(marks)
            # Rows that are alike in everything are taken in the order of their keys.
            rivals = set(sharing[whole][max(turns[whole] - MOST_RIVALS, 0) : turns[whole] + MOST_RIVALS])
            turns[whole] += 1
            rivals.update(*(sharing[mark] for mark in others if len(sharing[mark]) <= MOST_RIVALS))
            for rival in rivals - {record}:
                if (pair := self._pair(record, rival)).fit is Fit.SURE:
                    yield Option(record, rival, pair.likeness)

    def _telling(self, marks: Marks) -> list[object]:
        numbers = [(name, value) for name in (*self.kind.identifiers, *OWN_NUMBERS) for value in marks.get(name, ())]
        return [frozenset(marks.items()), self._name(marks), *numbers]

    def _choose(self, options: list[Option], key_weight: float) -> None:
        """Best first. Between two people who fit equally, it leaves the choice to the matcher's question."""
        records, holders = ({each: n for n, each in enumerate(ids)} for ids in (self.records, self.holders))
        levels: defaultdict[float, list[Option]] = defaultdict(list)
        for option in sorted(options, key=lambda option: (records[option.record], holders[option.holder])):
            levels[option.likeness + key_weight * (option.record == option.holder)].append(option)
        self.holder_of, taken = {}, set[int]()
        for _, level in sorted(levels.items(), reverse=True):
            free = [option for option in level if option.record not in self.holder_of and option.holder not in taken]
            for record, holder, _ in self._untied(free) if self.kind.name == "people" else free:
                if record not in self.holder_of and holder not in taken:
                    self.holder_of[record] = holder
                    taken.add(holder)

    def _untied(self, options: list[Option]) -> list[Option]:
        entities, claimants = defaultdict(set), defaultdict(set)
        for record, holder, _ in options:
            entities[record].add(self.holders[holder].entity)
            claimants[holder].add(record)
        return [each for each in options if len(entities[each.record]) == len(claimants[each.holder]) == 1]

    def _renamed_beside_a_namesake(self) -> list[int]:
        """A key's new name is in doubt if its old one turns up under another key, as when a dean is succeeded."""
        names = {self._name(marks) for record, marks in self.records.items() if record not in self.holder_of}
        return [
            record
            for record, holder in self.holder_of.items()
            if record == holder and (old := self.holders[record]).published and not self.kind.joins
            if not (old.answer or old.is_suppressed)
            and (name := self._name(old.marks)) in names
            and name != self._name(self.records[record])
        ]

    def _name(self, marks: Marks) -> object:
        kind = self.kind
        names = kind.joins or (("family_name", "given_name") if kind.name == "people" else (kind.caption_field,))
        return tuple(marks.get(name) for name in names)

    def _pair_leftovers(self) -> None:
        """A record may change on the night that its key does. Without the key's word for it, a person is a question."""
        placed = self._placed()
        records = [record for record in self.records if record not in self.holder_of and record not in self.waiting]
        holders = [each for each, holder in self.holders.items() if holder.was_listed and each not in placed]
        if len(records) * len(holders) > MOST_LEFTOVERS:
            return
        options = [
            Option(record, holder, pair.likeness)
            for record, holder in product(records, holders)
            if record != holder and (pair := self._pair(record, holder)).may_be_changed()
        ]
        for record, holder, _ in self._untied(options):
            self.holder_of[record] = holder
            if self.kind.name == "people" and self.holders[holder].published and not self.holders[holder].is_suppressed:
                self.waiting[record] = True

    def _close_calls(self, options: list[Option]) -> list[int]:
        """Namesakes who kept their keys only by the keys' weight, while each is more like another."""
        kept = {each.record: each.likeness for each in options if self.holder_of.get(each.record) == each.holder}
        better = [each for each in options if each.likeness > kept.get(each.record, each.likeness)]
        restless = {each.record for each in better}
        return [
            record
            for record, holder, _ in better
            if self.holder_of[record] == record and self.holders[record].published and not self.kind.joins
            if not self.holders[record].is_suppressed
            if holder in restless or holder not in self.holder_of.values()
        ]
