"""Values that are ours but stand in production in a form that VIVO's pages garble or hide.

Release 0.1 wrote text unencoded, and some of VIVO's forms save it so again.
"""

from ingest.model.values.cleaning import map_distinct
from ingest.model.values.markup import MAY_NEED_ENCODING, shows_wrongly
from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables
from ingest.terms import XSD


@step(
    reads="facts ledger shape_fields",
    makes={"repairs": "root varchar, kind varchar, entity varchar, field varchar, value varchar"},
    only_if="ledger",
    per_root=True,
)
def find_repairs(db: Tables) -> None:
    suspects = f"""
        select root, kind, entity, field, value, type, lexical(term) = value as unencoded,
            is_hidden or (type = 'pmcid' and starts_with(value, 'pmc'))
                or coalesce(datatype = '{XSD}string' and not ends_with(term, '"'), false) as is_wrong
        from facts join shape_fields using (kind, field)
        join (from ledger where written) using (kind, entity, field, value)
        where is_literal(term) and (is_wrong or regexp_matches(value, '{MAY_NEED_ENCODING}'))"""
    repairs = "select distinct root, kind, entity, field, value from suspects where is_wrong"
    if db.make("suspects", suspects):
        map_distinct(
            db,
            "select type, value from suspects where unencoded",
            "garbled",
            "type varchar, value varchar",
            lambda value_type, value: [(value_type, value)] * shows_wrongly(value_type, value),
        )
        repairs += " or (unencoded and (type, value) in (select (type, value) from garbled))"
    db.make("repairs", repairs)
