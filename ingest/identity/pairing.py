"""Pairs two sets off, one to one."""

from ingest.pipeline.tables import Tables


def pair_off(db: Tables, candidates: str, into: str) -> None:
    """Adds to `into(a, b)` from a query for (a, b, cost), cheapest first. What `into` holds already is taken."""
    db.make("candidate_pairs", f"select a, b, min(cost) as cost from ({candidates}) group by a, b")
    while db.value(f"""
            insert into {into}
            select a, b from candidate_pairs anti join {into} using (a) anti join {into} t using (b)
            qualify row_number() over (partition by a order by cost, b) = 1
                and row_number() over (partition by b order by cost, a) = 1"""):
        pass
    db.drop("candidate_pairs")
