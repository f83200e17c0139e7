"""Pairs bylines with the nodes that production or the ledger has for them."""

from ingest.identity.pairing import pair_off
from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables

PAIRS = "a bigint, b varchar"  # a byline and a part
DISTANCE = "coalesce(abs(b.rank - p.rank), 999)"
UNPAIRED = """
    from (from {} where byline not in (select a from aligned)) b
    join (from named_parts where part not in (select b from aligned)) p"""
IS_KEYED = "(family is null or (claimed and rank is null))"
NAMED = UNPAIRED.format(f"(from bylines where {IS_KEYED} is not true)")
KEYED = UNPAIRED.format(f"""(
    select byline, kind, root, rank, a.family, a.given
    from (from bylines where {IS_KEYED}) join agent_names a using (agent))""")
BY_AGENT = f"""
    select byline as a, part as b, [deleted::int, {DISTANCE}] as cost
    from bylines b join named_parts p using (kind, root, agent) where not remembered"""
SAME_NAME = f"""
    select byline as a, part as b,
        [deleted::int, (fold(b.given) is distinct from fold(p.given))::int, {DISTANCE}] as cost
    {{}} on b.kind = p.kind and b.root = p.root and fold(b.family) = fold(p.family)
    where (b.given is null or p.given is null or b.given = p.given or names_agree(b.given, p.given))"""
BY_NAME = SAME_NAME.format(NAMED)
# Someone who is known only by key takes a card's place, unless a namesake's card is there too.
BY_KEYS_NAME = f"""{SAME_NAME.format(KEYED)} and p.agent is null
    qualify dense_rank() over (partition by byline order by cost[:2]) = 1
        and count(distinct part) over (partition by byline, cost[:2]) = 1"""
BY_SIMILAR_NAME = f"""
    select byline as a, part as b, [deleted::int, {DISTANCE}] as cost
    {NAMED} on b.kind = p.kind and b.root = p.root
        and left(fold(b.given), 1) is not distinct from left(fold(p.given), 1)
    where names_alike(b.family, p.family) and (b.given is null or names_alike(b.given, p.given) or p.agent is null)"""


@step(reads="bylines parts agent_names root_entities", makes={"aligned": PAIRS}, only_if="parts", per_root=True)
def align_bylines(db: Tables) -> None:
    """By who they are, then by name. Among equals, the nearest rank wins."""
    db.load("aligned", PAIRS)
    db.make(
        "named_parts",
        """
        select kind, part, root, rank, agent, not present as remembered, coalesce(a.family, p.family) as family,
            if(a.agent is null, p.given, a.given) as given,
            part not in (select entity from root_entities where typed) as deleted
        from parts p left join agent_names a using (agent) where root in (select root from bylines)""",
    )
    for candidates, left in (
        (BY_AGENT, UNPAIRED.format("bylines")),
        (BY_NAME, NAMED),
        (BY_KEYS_NAME, KEYED),
        (BY_SIMILAR_NAME, NAMED),
    ):
        if db.has(f"{left} using (kind, root)"):
            pair_off(db, candidates, "aligned")
    db.drop("named_parts")


@step(reads="credited_bylines aligned parts", makes={"realigned": PAIRS}, only_if="parts", per_root=True)
def realign_bylines(db: Tables) -> None:
    """Once people are known, a byline takes a free part that links to its person."""
    db.make(
        "realigned",
        """
        from aligned where a not in (
            select byline from credited_bylines join parts using (kind, root, agent)
            where present and part not in (select b from aligned))""",
    )
    pair_off(
        db,
        """
        select byline as a, part as b, (not present)::int as cost from credited_bylines
        join parts using (kind, root, agent)
        where byline not in (select a from realigned)""",
        "realigned",
    )
