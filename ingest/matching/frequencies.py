"""How common names are, from a shipped table and from the names at hand."""

from ingest.matching.model import SHIPPED
from ingest.pipeline.sql import exact_file
from ingest.pipeline.tables import Tables

TABLE = SHIPPED / "names.csv.gz"  # made by training/name_frequencies.py
UNLISTED = {"family": 2**-18, "given": 2**-16}
IMAGINED = 2000
"""The names at hand are counted among so many others, since a few people cannot show that a name is common."""


def measure_names(db: Tables, names: str) -> None:
    """Makes m_frequencies from a table like m_names: the shares of people who have each `written` name's parts.

    `given_share` and `initial_share` are among those with the family name. The `origin` is CN, KR, IN or null.
    """
    db.make(
        "m_frequencies",
        f"""with shipped as materialized (
            select part, name, origin, 2 ** -bits as share from read_csv({exact_file(TABLE)}, auto_detect = false,
                header = true, columns = {{part: varchar, name: varchar, origin: varchar, bits: double}})),
        named as materialized (
            select written, family_keys[1] as family, if(is_full, first_keys[1], null) as first, first[1] as initial
            from {names}),
        people as materialized (select distinct family, first from named where first is not null),
        everyone as (select count(*) + {IMAGINED} as total from people),
        initials as (
            select name[1] as initial, sum(share::decimal(18, 12)) / sum(sum(share::decimal(18, 12))) over () as share
            from shipped where part = 'given' and origin is null group by name[1])
        select written, f.origin,
            greatest(f.share, (families.n - 2) / total, {UNLISTED["family"]}) as family_share,
            if(first is null, null, greatest(g.share, alike.share, (firsts.n - 2) / total,
                {UNLISTED["given"]} * if(f.origin is null, 1, 4))) as given_share,
            if(initial is null, 1, greatest(initials.share, 0.01)) as initial_share
        from named cross join everyone left join initials using (initial)
        left join (select family, count(*) as n from people group by all) families using (family)
        left join (select first, count(*) as n from people group by all) firsts using (first)
        left join (from shipped where part = 'family') f on f.name = family
        left join (from shipped where part = 'given' and origin is null) g on g.name = first
        left join (from shipped where part = 'given') alike on alike.name = first and alike.origin = f.origin""",
    )
