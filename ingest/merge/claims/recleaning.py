"""A record that is no longer read keeps its values as an earlier release cleaned them. These are cleaned again."""

from ingest.model.values.cleaning import clean_distinct
from ingest.model.values.markup import MAY_NEED_DECODING
from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables

# The values that cleaning may now spell otherwise, or refuse.
OUTDATED = f"""case type
    when 'url' then not starts_with(lower(value), 'http')
    when 'pmcid' then starts_with(value, 'pmc')
    when 'formatted' then regexp_matches(value, '{MAY_NEED_DECODING}')
    else false end"""


@step(reads="settled_claims shape_fields", makes="recleaned", per_root=True)
def reclean(db: Tables) -> None:
    fields = "(from shape_fields where type in ('url', 'pmcid', 'formatted'))"
    outdated = f"select type, value as text from settled_claims join {fields} using (kind, field) where {OUTDATED}"
    clean_distinct(db, outdated, "recleaned")
