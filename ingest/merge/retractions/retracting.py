"""All the triples that go when values do."""

from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables
from ingest.terms import LABEL, TYPE


@step(
    reads="retracted_values retracted_objects retracted_shortcuts emptying edited_nodes replaced_cards around",
    makes={"retracted": "proposal bigint, s varchar, p varchar, o varchar"},
    only_if="edited_nodes",
)
def retract(db: Tables) -> None:
    """Deepest first, a node that is left with only its types and the links to its parent loses those too."""
    db.make("retracted", "from retracted_values union all from retracted_objects union all from retracted_shortcuts")
    for depth in db.column("select distinct depth from emptying join edited_nodes using (node) order by depth desc"):
        db.run(f"""
            insert into retracted
            with candidates as (from edited_nodes semi join emptying using (kind, entity, node) where depth = {depth}),
            remaining as materialized (
                from (
                    select node, s, p, o,
                        p = '{TYPE}' or o = parent
                            or (p = '{LABEL}' and node in (select node from replaced_cards)) as frame
                    from candidates join around on s = node
                    union
                    select node, s, p, o, s = parent from candidates join around on o = node
                ) anti join retracted using (s, p, o))
            select distinct proposal, s, p, o from remaining join emptying using (node)
            where node not in (select node from remaining where not frame)""")
