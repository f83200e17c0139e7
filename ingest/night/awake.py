"""Loads the owners that tonight has to look at. All others rest: their rows stay on disk, as they were.

An owner is an entity with its parts, such as a work with its authorships.
"""

from ingest.tables import Tables

PARTS = "kind in (select kind from shape_kinds where part_of is not null)"


def start_asleep(db: Tables) -> None:
    """Makes `awake`, and `ledger`, `facts` and `nodes` for nobody. `entities` has all but the parts."""
    db.load("awake", "owner varchar")
    db.load("loaded_entities", "entity varchar")
    db.make("ledger", "from last_ledger limit 0")
    db.make("facts", "from all_facts limit 0")
    db.make("nodes", "from all_nodes limit 0")
    db.make("entities", f"select kind, entity from all_entities where not {PARTS}")
    db.run("create or replace view all_ledger as from last_ledger anti join awake using (owner) union all from ledger")


def wake(db: Tables, owners: str) -> None:
    """Adds the rows of a one-column query's owners."""
    db.make("waking", f"select distinct owner from ({owners}) asked(owner) anti join awake using (owner)")
    if not db.value("insert into awake from waking where owner is not null"):
        return
    db.run("insert into ledger from last_ledger semi join waking using (owner)")
    db.make(
        "loading",
        """
        select owner as entity from waking
        union select entity from ledger semi join waking using (owner) where entity <> owner
        union select entity from all_entities semi join waking using (owner)
        except from loaded_entities""",
    )
    db.run(f"""
        insert into loaded_entities from loading;
        insert into facts from all_facts semi join loading using (entity);
        insert into nodes from all_nodes semi join loading using (entity);
        insert into entities select kind, entity from facts semi join loading using (entity)
        where field = 'exists' and {PARTS}""")


def wake_all(db: Tables) -> None:
    wake(db, "select owner from last_ledger union all select owner from all_entities")
