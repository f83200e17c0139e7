"""Finds which source's keys a field such as `person_id` holds."""

from collections.abc import Mapping

from ingest.config.model import Source
from ingest.errors import InputError
from ingest.model.shapes.inputs import inputs_of
from ingest.model.shapes.model import Shapes
from ingest.pipeline.sql import quoted
from ingest.pipeline.tables import Tables
from ingest.sources.feed import kind_of


def key_columns(
    db: Tables, sources: Mapping[str, Source], shapes: Shapes, records: str, cells: str
) -> dict[tuple[str, str, str], list[str]]:
    """For each (source, kind, field) that holds keys: the sources whose keys they may be. Several are a mistake."""
    found = db.tuples(f"""
        select distinct source, kind, field, kinds from (from {cells} where detail = 'id') join {records} using (record)
        join (select source, list(distinct kind) as kinds from {records} group by source) using (source)
        order by source, kind, field""")
    return {
        (name, kind, field): _referred(sources, shapes, name, kind, field, kinds) for name, kind, field, kinds in found
    }


def _referred(
    sources: Mapping[str, Source], shapes: Shapes, name: str, kind: str, field: str, own_kinds: list[str]
) -> list[str]:
    target, inputs = shapes.target(shapes.kinds[kind], field), inputs_of(shapes, shapes.kinds[kind])
    for given, other in sources[name].refers.items() if name in sources else ():
        if given in inputs and inputs[given].field == field:
            return [other]
    if target is None or target.name in own_kinds:
        return [name]
    fitting = [other for other, source in sources.items() if kind_of(source) == target.name and not source.same_keys_as]
    return fitting or [name]


def check_references(db: Tables, sources: Mapping[str, Source], shapes: Shapes, name: str) -> None:
    """Raises InputError if the keys in a source that has just been read could be those of several others."""
    records = f"(from read_records where source = {quoted(name)})"
    for (_, _, field), fitting in key_columns(db, sources, shapes, records, "read_cells").items():
        if len(fitting) > 1:
            raise InputError(
                f"its {field} keys could be those of {' or '.join(fitting)}. Say which: refers = "
                f'{{ {field} = "{fitting[0]}" }}'
            )
