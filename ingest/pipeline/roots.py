"""Derives from the declarations which roots a night must look at. A root is an entity with its parts.

A per-root step reads three sorts of tables from outside: slices, which are fingerprinted by root; lookups, which are
fingerprinted by key; and all others, whose change makes every root dirty. `dirty_roots.sql` compares the fingerprints
with last night's.
"""

from ingest.pipeline.runner import Runner, version_of
from ingest.pipeline.sql import ROW_HASH, quoted
from ingest.pipeline.steps import DIRTY_ROOTS, Step
from ingest.pipeline.tables import Tables


def fingerprint_step(runner: Runner) -> Step:
    """The step that makes `fingerprints(root, key, fingerprint)`. Each row has a root, or else a lookup's key."""
    slices, lookups, shared = _inputs_of_roots(runner)

    def make_fingerprints(db: Tables) -> None:
        common = quoted(version_of([runner.version(table) for table in shared]))
        by_root = " union all ".join(
            f"select root, hash({number}, {ROW_HASH}) as row_hash from ({runner.query_of(step)})"
            for number, step in enumerate(slices)
        )
        by_key = " union all ".join(
            f"select quick_hash({step.lookup}) as key, hash({number}, {ROW_HASH}) as row_hash from {step.makes[0]}"
            for number, step in enumerate(lookups)
        )
        db.make(
            "fingerprints",
            f"""
            select root, hash(sum(row_hash), {common}) as fingerprint from ({by_root}) group by root
            union all by name
            select key, hash(sum(row_hash)) as fingerprint from ({by_key}) group by key""",
        )

    reads = [*(table for step in slices for table in step.reads), *(step.makes[0] for step in lookups), *shared]
    return Step(
        "pipeline.fingerprints",
        tuple(dict.fromkeys(reads)),
        ("fingerprints",),
        function=make_fingerprints,
    )


def _inputs_of_roots(runner: Runner) -> tuple[list[Step], list[Step], list[str]]:
    """The slices, the lookups and the other tables that per-root steps read before any root is looked at."""
    steps = list({step.name: step for table, step in runner.producers.items() if table not in runner.inputs}.values())
    later = _downstream(steps, DIRTY_ROOTS)
    slices = [step for step in steps if step.sliced]
    read = {table for step in steps if step.per_root and not step.sliced for table in step.inputs}
    read -= later | {table for step in slices for table in step.stands_for}
    lookups = [step for step in steps if step.lookup and step.makes[0] in read]
    return slices, lookups, sorted(read - {step.makes[0] for step in lookups})


def _downstream(steps: list[Step], table: str) -> set[str]:
    found = {table}
    while more := {made for step in steps if not found.isdisjoint(step.inputs) for made in step.makes} - found:
        found |= more
    return found
