"""Notes when a value last changed, for the fields in which the site wants the most recent one."""

from ingest.pipeline.tables import Tables
from ingest.quality.tables import CHANGED


def note_changes(db: Tables) -> None:
    """Adds a cell for each such field of the `new_records`."""
    if not db.has("from choices where way = 'recent'"):
        return
    said = """
        select record, field, list(value order by value) as said from {}_cells join new_records using (record)
        semi join (from choices where way = 'recent') using (kind, field) where value is not null group by all"""
    db.run(f"""
        insert into new_cells
        with counts as (from last_cells where starts_with(field, '{CHANGED}'))
        select new.record, '{CHANGED}' || new.field, '', 1, case
            when new.said is null or new.said = last.said then coalesce(counts.value, '0')
            else (select coalesce(max(value::bigint), 0) + 1 from counts)::varchar end
        from (
            select record, field, said from ({said.format("new")}) full join (
                select record, field from new_cells semi join choices using (field) where value is null group by all)
            using (record, field)) new
        left join ({said.format("last")}) last using (record, field)
        left join counts on counts.record = new.record and counts.field = '{CHANGED}' || new.field""")
