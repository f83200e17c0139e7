"""Stops a source that would remove or rewrite too much at once."""

from dataclasses import dataclass

from ingest.config.model import Config, Source
from ingest.tables import Tables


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
            and line not in (select line from decided where verdict <> 'pending')""",
    )
    db.make(
        "accepted",
        """
        select distinct line from risky
        where list_contains($accept::varchar[], source) or line in (select line from last_accepted)""",
        accept=accept,
    )
    excesses = []
    for name, rewritten, last, tonight, read in db.tuples("""
            select source, count(distinct owner),
                (select count(*) from last_records r where r.source = risky.source),
                (select count(*) from records r where r.source = risky.source),
                (select count(*) from records r where r.source = risky.source and inputs > 0)
            from risky anti join accepted using (line) where source is not null group by source order by source"""):
        limits = config.sources.get(name) or Source()
        if rewritten <= max(limits.limit_records, limits.limit_share * last):
            continue
        before = max(last, _count_owned(db, name)) or tonight
        if rewritten > limits.limit_share * before:
            excesses.append(Excess(name, rewritten, before, read if limits.absent == "end" else tonight))
    return excesses


def _count_owned(db: Tables, source: str) -> int:
    owned: int = db.value(
        """
        select count(*) from all_ledger
        where source = $source and field = 'exists' and entity = owner
            and entity in (select entity from last_links where not weak)""",
        source=source,
    )
    return owned
