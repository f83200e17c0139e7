"""The one place where plain text becomes the HTML that VIVO takes a literal for."""

from ingest.model.values.cleaning import map_distinct
from ingest.model.values.markup import MAY_NEED_ENCODING, encode
from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables


@step(reads="new_values shape_fields", makes="encoded", per_root=True)
def encode_texts(db: Tables) -> None:
    map_distinct(
        db,
        f"""
        select type, value from new_values join shape_fields using (kind, field)
        where form <> 'iri' and regexp_matches(value, '{MAY_NEED_ENCODING}')""",
        "encoded",
        "type varchar, value varchar, encoding varchar",
        lambda value_type, value: [(value_type, value, encode(value_type, value))],
    )
