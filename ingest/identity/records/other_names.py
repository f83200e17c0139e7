"""Production's names in its other languages, which count in matching."""

from ingest.identity.profiles import other_names_sql
from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables


@step(reads="all_facts shape_kinds", makes="other_names", versioned_by_content="other_names")
def find_other_names(db: Tables) -> None:
    db.make("other_names", other_names_sql("all_facts"))
