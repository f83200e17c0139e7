"""Follows the references between records to the entities that they mean."""

from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables


def referred_by(links: str, replaced: str, suppressed: str) -> str:
    """A query for each pointer with its entity. A key may also be an IRI, or that of a record which has gone."""
    return f"""
        with targets as (
            select record as target, entity from {links} anti join mixed_keys using (source, kind, key)
            where not waiting
            union all
            select record, entity from earlier_links semi join entities using (entity)
            where record not in (select record from records_to_resolve) or record in ({replaced}))
        select record, field, n, kind, entity from (
            select p.*, entity from pointers p join targets using (target)
            union all
            select p.*, entity from (from pointers anti join targets using (target)) p
            join entities e on e.kind = p.kind and entity = key)
        where entity not in (select entity from gone union all {suppressed}) and record not in ({replaced})"""


@step(
    reads="""
        links replaced_records suppressed pointers mixed_keys earlier_links records_to_resolve entities
        gone""",
    makes="referred",
    versioned_by_content="referred",
)
def follow_references(db: Tables) -> None:
    db.make("referred", referred_by("links", "from replaced_records", "select entity from suppressed"))
