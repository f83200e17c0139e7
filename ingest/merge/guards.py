"""Stops a source that would remove or rewrite too much at once."""

from dataclasses import dataclass

from ingest.config.model import Config, Source
from ingest.sources.feed import absent_means
from ingest.tables import Tables

MOST = 0.5  # of its records: however few a listing has, it is held if it loses more
SMALLEST_PART = 3  # records; a file with fewer may be one person's, and goes when they do


@dataclass(frozen=True)
class Excess:
    source: str
    rewritten: int
    before: int
    tonight: int

    def __str__(self) -> str:
        return (
            f"it would remove or rewrite {self.rewritten:,} of its {self.before:,} records "
            f"(tonight it has {self.tonight:,}). If that is meant, run: vivo-ingest nightly --accept {self.source}"
        )


def find_excesses(db: Tables, config: Config, accept: list[str]) -> list[Excess]:
    """Makes `accepted` and `risky`. All that is not yet reviewed counts, whichever night first proposed it."""
    db.make(
        "risky",
        """
        select distinct line, owner, unnest([source, base_source]) as source from lines
        where rewrites and not (asks or weak or undoes or unit = 'suppress')
            and line not in (select line from decided where verdict <> 'pending')
            and line not in (select line from edits semi join repairs using (entity, field) where new is not null)""",
    )
    db.make(
        "accepted",
        """
        select distinct line from risky
        where list_contains($accept::varchar[], source) or line in (select line from last_accepted)""",
        accept=accept,
    )
    excesses = [
        excess for name, source in config.sources.items() if name not in accept for excess in _losses(db, name, source)
    ]
    for name, rewritten, last, tonight, read in db.tuples("""
            select source, count(distinct owner),
                (select count(*) from last_records r where r.source = risky.source),
                (select count(*) from records r where r.source = risky.source),
                (select count(*) from records r where r.source = risky.source and inputs > 0)
            from risky anti join accepted using (line) where source is not null group by source order by source"""):
        limits = config.sources.get(name) or Source()
        if any(excess.source == name for excess in excesses) or rewritten <= max(
            limits.limit_records, limits.limit_share * last
        ):
            continue
        before = max(last, _count_owned(db, name)) or tonight
        if rewritten > limits.limit_share * before:
            excesses.append(Excess(name, rewritten, before, read if limits.absent == "end" else tonight))
    return excesses


def _losses(db: Tables, name: str, source: Source) -> list[Excess]:
    """An excess if the listing has lost most of its entities: tonight, or with the removals not yet reviewed.

    So it is if one of its files has lost them all. One that has only changed its key, or that a question names, is
    not lost.
    """
    if absent_means(source) == "keep":
        return []
    lost, before, tonight, largest_lost_file = db.tuples(
        r"""
        with listed as (
            select record from records where source = $name and (inputs > 0 or not $ends)),
        present as (
            select entity from links semi join listed using (record)
            union select entity from last_links semi join listed using (record)
            union select candidate from doubts semi join listed using (record)),
        known as (select record, entity from last_links where source = $name and not weak),
        earlier as (
            select entity from known semi join (from last_records where inputs > 0 or not $ends) using (record)
            union
            select entity from known semi join listed using (record)
            union
            select entity from known
            where entity in (select owner from risky anti join accepted using (line) where source = $name)),
        lost_files as (
            select count(*) as size from known join last_records using (record) where inputs > 0
            group by regexp_extract(place, '^.*?\.\w+ ') having bool_and(entity not in (from present)))
        select count(*) filter (entity not in (from present)), count(*), (select count(*) from listed),
            (select coalesce(max(size), 0) from lost_files)
        from earlier""",
        name=name,
        ends=absent_means(source) == "end",
    )[0]
    lost_a_file = largest_lost_file >= SMALLEST_PART and not source.harvest and source.limit_share < 1
    return [Excess(name, lost, before, tonight)] * (lost_a_file or lost > max(MOST, source.limit_share) * before)


def bar_held_sources(db: Tables, held: list[str]) -> None:
    """A held source proposes nothing that it did not propose already, whatever has changed around it.

    What a curator asked for goes on, and so does a journal or the like that another source's work may need.
    """
    if held:
        db.run(
            """
            insert into barred select line from lines
            where list_contains($held, source) and not undoes and unit not in ('suppress', 'merge')
                and line not in (select line from last_lines except from last_barred)
                and not (weak and entity not in (select entity from entities))""",
            held=held,
        )


def _count_owned(db: Tables, source: str) -> int:
    owned: int = db.value(
        """
        select count(*) from all_ledger
        where source = $source and field = 'exists' and entity = owner
            and entity in (select entity from last_links where not weak)""",
        source=source,
    )
    return owned
