"""The table `cleaning`, which each step of cleaning works on in place, and what the steps share."""

from ingest.model.shapes.inputs import COMPOSITES, inputs_of
from ingest.model.shapes.model import Shapes
from ingest.pipeline.sql import listed, quoted
from ingest.pipeline.tables import Tables

# What cleaning has to say of a cell. It becomes a finding for each row with that content.
NOTES = "content bigint, level varchar, field varchar, value varchar, problem varchar, rule varchar, fix varchar"


def load_inputs(db: Tables, shapes: Shapes) -> None:
    """Makes `shape_inputs`: what each (kind, field, detail) of a cell has to be."""
    rows = set()
    for kind in shapes.whole_kinds:
        for given in inputs_of(shapes, kind).values():
            name = given.detail or given.field
            holder = shapes.target(kind, given.field) or kind
            composite = name if name in COMPOSITES and name not in holder.fields else None
            rows.add((kind.name, *given, composite))
    db.load(
        "shape_inputs",
        "kind varchar, field varchar, detail varchar, type varchar, many boolean, many_details boolean, one_of varchar,"
        "composite varchar",
        rows,
    )


def find_inputs(db: Tables) -> None:
    """Makes `given_inputs`: the rows of `shape_inputs` for which `cleaning` has cells."""
    db.make(
        "given_inputs",
        "from shape_inputs join (select distinct kind, field, detail from cleaning) using (kind, field, detail)",
    )


def cells_where(db: Tables, condition: str) -> str:
    """The condition for the cells of those `given_inputs` that meet this one. It is empty if there are none.

    A table's cells lie column by column, so naming the fields lets DuckDB pass over the others unread.
    """
    inputs = db.tuples(f"select distinct kind, field, detail from given_inputs where {condition} order by all")
    each = " or ".join("(kind = {} and field = {} and detail = {})".format(*map(quoted, given)) for given in inputs)
    return each and f"field in {listed(field for _, field, _ in inputs)} and ({each})"


def note(db: Tables, query: str, **parameters: object) -> None:
    """Adds a query's rows to `fresh_notes`, by column name."""
    db.run(f"insert into fresh_notes by name {query}", **parameters)


def usable(table: str) -> str:
    """A query for the clean cells of a table like `cleaning`. A refused value leaves its field unknown."""
    return f"""
        select content, field, detail, n, if(problem is null, value, null) as value from {table}
        where value is distinct from '' and (problem is null or detail in ('', 'id', 'type'))"""


def refusals(table: str) -> str:
    """A query for the notes on the values that a table like `cleaning` refuses."""
    return f"""
        select content, 'refused' as level, concat_ws('.', field, nullif(detail, '')) as field, value,
            'the value ' || problem as problem, 'type' as rule
        from {table} where problem is not null"""
