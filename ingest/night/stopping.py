"""Stops a night whose snapshot would make it propose far too much."""

from ingest.catchup.runs.offers import OFFERED_NIGHTS
from ingest.errors import IngestError, UsageError
from ingest.pipeline.tables import Tables
from ingest.production.comparing import TAIL_LINES
from ingest.production.played import Snapshot
from ingest.state.nights import Night
from ingest.state.runs import Run
from ingest.terms import LABEL
from ingest.words import counted

SHRINK_SHARE, SHRINK_TRIPLES = 0.2, 100
MOST_DANGLING = 10
LONGEST_TAIL = 50  # lines; more than one deletion by hand takes from the end of a dump


def check_language_kept(before: str, now: str) -> None:
    if before.lower() not in ("", now.lower()):
        raise UsageError(
            f"language was {before} and is now {now}, so all text in {before} would look as if it had been removed. "
            "Change it back or, once VIVO's text has the new tag, run: vivo-ingest nightly --accept production"
        )


def check_language(db: Tables, language: str, namespace: str) -> None:
    """Text in another language counts as missing, so under the wrong `language` all of it would be added again."""
    tags = db.column(
        f"""
        select tag from (
            select if(bool_and(other_language), min(literal_suffix(term))[2:], '') as tag
            from all_facts join shape_fields using (kind, field)
            where predicate = '{LABEL}' and starts_with(entity, $namespace) group by entity)
        group by tag order by count(*) desc, tag limit 1""",
        namespace=namespace,
    )
    if tags and tags[0]:
        raise UsageError(
            f"Most names in production are tagged {tags[0]}, and language is {language}, so each would be added a "
            f'second time. Set language = "{tags[0]}" in ingest.toml. '
            "If a second language is meant, run: vivo-ingest nightly --accept production"
        )


def check_size(triples: int, last: Snapshot | None) -> None:
    lost = last.expected - triples if last else 0
    if last and lost > 0 and (triples == 0 or lost > max(SHRINK_TRIPLES, SHRINK_SHARE * last.expected)):
        raise IngestError(
            f"The snapshot has {triples:,} triples, and last night's had {last.triples:,}. "
            "It may be cut off, so nothing was changed. "
            "If production was restored from a backup, run: vivo-ingest nightly --restored. "
            "If it really has shrunk, run: vivo-ingest nightly --accept production"
        )


def check_dump_is_whole(db: Tables, emptied: int) -> None:
    """VIVO deletes a node with the links to it, though only those in its own graph. A cut leaves them dangling."""
    if emptied <= MOST_DANGLING:
        return
    dangling, example = db.tuples("""
        select count(distinct node), min(node) from emptied e
        semi join (from all_quads where asserted and id is not null) q on q.o = e.node and q.g = e.g""")[0]
    if dangling > MOST_DANGLING:
        raise IngestError(
            f"{dangling:,} nodes, such as {example}, have lost all their triples since the last dump but are still "
            "linked to. The dump may be cut off or lack a piece, so nothing was changed. Make a new one. "
            "If they really were deleted, run: vivo-ingest nightly --accept production"
        )


def count_missing_tail(db: Tables, last: Night | None, runs: list[Run]) -> int:
    """How many of its last lines the previous dump has lost, if that is plainly a cut, and else 0.

    It is if they are many, or all that is missing. A line that has only another value now, or that we asked to have
    retracted, is not lost. Blank nodes are named anew in each dump, and tell nothing.
    """
    if not last or not db.has("from last_tail semi join went using (id)"):
        return 0
    recent = [run.table("triples") for run in runs if run.night > last.number - OFFERED_NIGHTS]
    ours = " union all ".join(
        f"select s, p, o from {t} where not adds" for t in [last.table("proposal_triples"), *recent]
    )
    lost, went = db.tuples(f"""
        with ending as (
            select from_end, id in (select id from went) and (s, p) not in (select (s, p) from came)
                and (s, p, o) not in (select (s, p, o) from ({ours})) as lost
            from last_tail join last_quads using (id) where not (starts_with(s, '_:') or starts_with(o, '_:')))
        select count(*), (
            select count(*) from last_quads semi join went using (id)
            where not (starts_with(s, '_:') or starts_with(o, '_:')) and (s, p) not in (select (s, p) from came)
                and (s, p, o) not in (select (s, p, o) from ({ours})))
        from ending where lost and from_end <= all (select from_end from ending where not lost)""")[0]
    return int(lost) if lost == went or lost > LONGEST_TAIL else 0


def check_tail(missing: int) -> None:
    if missing:
        raise IngestError(
            f"The dump ends early: it lacks the last {counted(missing, 'line')} of the one before"
            f"{' or more' * (missing >= TAIL_LINES)}. It may be cut off, so nothing was changed. Make a new one. "
            "If those statements really were deleted, run: vivo-ingest nightly --accept production"
        )
