"""A shortcut is a direct link that VIVO's forms assert between two ends, such as a grant and its investigator.

Each end is a value or a node of one entity, here the role. The link is added when both ends are there, and retracted
when either goes, unless another entity still implies it.
"""

from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables


def shortcuts_of(ends: str) -> str:
    """A query for the shortcuts (kind, entity, s, p, o) that rows of (kind, entity, field, value) imply."""
    return f"""
        select distinct a.kind, a.entity, x.start, x.finish, unnest([a.value, b.value]) as s,
            unnest([predicate, inverse]) as p, unnest([b.value, a.value]) as o
        from shape_shortcuts x
        join {ends} a on a.kind = x.kind and a.field = x.start
        join {ends} b on b.kind = x.kind and b.field = x.finish and b.entity = a.entity"""


@step(
    reads="shortcut_ends ends_going triples_at_hand shape_shortcuts",
    makes={"retracted_shortcuts": "proposal bigint, s varchar, p varchar, o varchar"},
    only_if="ends_going",
)
def retract_shortcuts(db: Tables) -> None:
    db.make(
        "retracted_shortcuts",
        f"""
        with staying as (from shortcut_ends anti join ends_going using (kind, entity, field, value))
        select distinct proposal, s, p, o
        from ({shortcuts_of("shortcut_ends")}) x
        join ends_going e on e.kind = x.kind and e.entity = x.entity and e.field in (start, finish)
            and e.value in (s, o)
        anti join ({shortcuts_of("staying")}) using (s, p, o)
        semi join triples_at_hand using (s, p, o)""",
    )
