"""Runs the per-root steps on one batch of roots after another, when too many are dirty to hold all at once."""

from collections.abc import Iterable, Mapping

from ingest.pipeline.roots import fingerprint_step
from ingest.pipeline.runner import Held, Memo, Runner, Source, in_place
from ingest.pipeline.steps import DIRTY_ROOTS, Step
from ingest.pipeline.tables import Tables

BATCH_ROOTS = 100_000


class BatchingRunner(Runner):
    """With one batch it is a plain runner. With more, each has a runner and a schema of its own."""

    def __init__(self, db: Tables, steps: Iterable[Step], memo: Memo, schemas: Mapping[str, str]) -> None:
        super().__init__(db, steps, memo, schemas)
        self._batches: list[Batch] = []
        self._batched_version = ""

    def fingerprint_roots(self) -> None:
        self.add(fingerprint_step(self))

    def is_per_root(self, table: str) -> bool:
        return bool((step := self._producer(table)) and step.per_root)

    def _replan(self) -> None:
        super()._replan()
        for batch in self._batches:
            batch._replan()

    def _is_batched(self, step: Step) -> bool:
        if not step.per_root:
            return False
        if self._batched_version != (version := self.version(DIRTY_ROOTS)):
            self._batched_version = version
            self._divide()
        return bool(self._batches)

    def _divide(self) -> None:
        """Tied roots share the first batch. So do the clean roots that a merge, a suppression or an undo edits."""
        for table in [table for table in self._held if self.is_per_root(table)]:
            self.drop(table)
        for batch in self._batches:
            self.db.run(f"drop schema {batch.schema} cascade")
        count = -(-self.rows("dirty_count")[0][0] // BATCH_ROOTS)
        self._batches = []
        if count > 1:
            self.need(DIRTY_ROOTS, "root_ties")
            self.db.make(
                "later_batches",
                f"""
                select root, hash(root) % {count} as batch from {DIRTY_ROOTS}
                where batch > 0 and root not in (select unnest([root, needed]) from root_ties)""",
            )
            self._batches = [Batch(self, number) for number in range(count)]

    def _resolve(self, step: Step) -> dict[str, str]:
        """Only what a global step asks for is made, so that a batch runs as many steps in a row as it can."""
        if self._is_batched(step) and not self._is_idle(step):
            return dict.fromkeys(step.makes, self._key(step))
        return super()._resolve(step)

    def _provide(self, table: str) -> None:
        step, version, saved = self._producer(table), self.version(table), self.saved.get(table)
        if not step or not self._is_batched(step) or self._is_idle(step) or (saved and saved.version == version):
            super()._provide(table)
            return
        for batch in self._batches:
            batch.targets = self._exports()
            batch.need(table)
        whole = " union all ".join(f"from {batch.schema}.{table}" for batch in self._batches)
        self._attach(table, self.view_of(table, whole, version), reads=step.inputs)

    def _exports(self, *latest: str) -> set[str]:
        """The per-root tables that a global step or the caller has yet to read."""
        waiting = [self._producer(table) for table in self._wanted(*latest) if not self._is_settled(table)]
        read = [table for step in waiting if step and not step.per_root for table in step.inputs]
        return set(filter(self.is_per_root, [*read, *self.targets, *self._asked]))

    def _drop_used_up(self, *latest: str) -> None:
        super()._drop_used_up(*latest)
        for batch in self._batches if self.targets else ():
            batch.targets = self._exports(*latest)
            batch._drop_used_up()


class Batch(Runner):
    """Of any table from outside that has a `root` column, it sees the rows of its own roots alone."""

    def __init__(self, whole: BatchingRunner, number: int) -> None:
        self.whole, self.schema = whole, f"batch_{number}"
        super().__init__(whole.db.in_schema(self.schema), [], schemas=whole.schemas)
        self.producers, self.values, self.seconds = whole.producers, whole.values, whole.seconds
        self.own_rows = (
            f"semi join (from later_batches where batch = {number})" if number else "anti join later_batches"
        )

    def _producer(self, table: str) -> Step | None:
        return self.producers[table] if self.whole.is_per_root(table) else None

    def _input(self, table: str) -> Source:
        return in_place(self.whole.version(table))

    def _provide(self, table: str) -> None:
        if self._producer(table):
            super()._provide(table)
        elif table not in self.values:
            self.whole.need(table)
            if table not in self._held and "root" in self.whole.db.columns(table):
                self.db.run(f"create view {table} as from main.{table} {self.own_rows} using (root)")
            self._held[table] = Held(self.version(table), what="")
