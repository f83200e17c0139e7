"""Keeps in `triples` only the part of `all_triples` that touches the nodes at hand."""

from ingest.pipeline.tables import Tables


def fetch_none(db: Tables) -> None:
    db.make("triples", "from all_triples limit 0")
    db.load("fetched", "node varchar")
    db.run("set variable all_fetched = $empty", empty=not db.has("from all_triples"))


def fetch(db: Tables, nodes: str) -> bool:
    """Adds the statements that have one of a query's nodes at either end. Returns whether any node was new."""
    if db.value("select getvariable('all_fetched')"):
        return False
    db.make("fetching", f"select distinct node from ({nodes}) asked(node) anti join fetched using (node)")
    if not db.has("from fetching where node is not null"):
        return False
    db.run("""
        insert into triples
        with near as materialized (from all_triples where s in (from fetching) or o in (from fetching))
        from near where s not in (from fetched) and o not in (from fetched);
        insert into fetched from fetching where node is not null""")
    return True


def fetch_all(db: Tables) -> None:
    if not db.value("select getvariable('all_fetched')"):
        db.make("triples", "from all_triples")
        db.run("set variable all_fetched = true")
