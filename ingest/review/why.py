"""Where each value of an entity came from."""

import json
from typing import Any

from ingest.errors import UsageError
from ingest.review.desk import Desk


def explain(desk: Desk, iri: str) -> dict[str, Any]:
    """Needs `facts`, `term_names` and `shape_fields`. Changes applied since the night count as written."""
    db = desk.db
    desk.night.attach(db, ("ledger", "links", "records", "cells", "author_links"))
    db.make(
        "own_records",
        """
        select record, links.source, links.key, place, how, evidence, weak from links left join records using (record)
        where entity = $iri""",
        iri=iri,
    )
    values = db.rows(
        """
        with members as (
            select $iri as entity
            union select entity from ledger where owner = $iri union select entity from edits where owner = $iri
            union select entity from facts join shape_kinds using (kind) where field = part_of and value = $iri),
        moves as (from edits semi join members using (entity) join standing using (line) where not undoes),
        shown as (select distinct kind, entity, field, value from facts semi join members using (entity) where value is not null),
        based as (select kind, entity, field, value, source, written, run from ledger semi join members using (entity)),
        stories as (
            select kind, entity, field, s.value, b.source, case
                when written then 'written' || coalesce(' by run ' || run, '') when b.source is not null or written = false then 'found in VIVO, and agrees'
                when (entity, field) in (select (entity, field) from based) then 'edited in VIVO' else 'only in VIVO' end as origin
            from shown s left join (select *, type from based join shape_fields using (kind, field)) b using (kind, entity, field)
            where (b.value is null or agree(type, s.value, b.value)) and not exists (
                from moves m where m.entity = s.entity and m.field = s.field and status = 'applied' and list_contains(old, s.value))
            union all
            select kind, entity, field, s.value, null, if(many, 'only in VIVO', 'edited in VIVO') from shown s join shape_fields using (kind, field)
            where (entity, field) in (select (entity, field) from based) and not exists (
                from based b where b.entity = s.entity and b.field = s.field and agree(type, s.value, b.value))
            union all
            select kind, entity, field, b.value, source, 'not in VIVO: edited or removed there' from based b join shape_fields using (kind, field)
            where not exists (from shown s where s.entity = b.entity and s.field = b.field and agree(type, s.value, b.value))
            union all
            select kind, entity, field, new, source, case status when 'applied' then 'written' when 'asked' then 'in question' else status end
            from moves where new is not null and new not in (select value from based b where b.entity = moves.entity and b.field = moves.field)
            union all
            select kind, $iri, field, value, source, 'given, but outranked or not yet used'
            from cells join own_records using (record) join (select distinct kind from links where entity = $iri) on true
            join shape_fields using (kind, field)
            where detail = '' and value is not null and not exists (
                from (select field, value from based union all select field, new from moves) k where k.field = cells.field and agree(type, k.value, cells.value))),
        labels as (
            select entity as iri, min(value) as label from (select entity, field, value from facts union all select entity, field, new from edits)
            where field in ('label', 'name') or (field = 'title' and entity not in (select entity from entities where kind = 'people'))
            group by entity
            union all select term, name from term_names),
        ranks as (select entity, min(try_cast(value as integer)) as rank from stories where field = 'rank' group by entity)
        select distinct if(entity = $iri, field, concat_ws(' ', noun, rank) || ': ' || field) as field,
            case when form = 'iri' then coalesce(label, value) else value end as value, source, origin, entity <> $iri as of_part, rank, entity, f.turn
        from stories join shape_fields f using (kind, field) join shape_kinds using (kind) left join ranks using (entity) left join labels on iri = value
        where stories.field <> 'exists' and stories.field is distinct from part_of and not (entity <> $iri and stories.field = 'rank')
        order by of_part, rank, entity, f.turn, value""",
        iri=iri,
    )
    records = db.rows("select source, key, place, how, evidence, weak from own_records order by weak, source, key")
    if not values and not records:
        raise UsageError(f"Neither production nor any source has {iri}.")
    return {
        "iri": iri,
        "records": [record | {"evidence": json.loads(record["evidence"] or "null")} for record in records],
        "values": [{key: value[key] for key in ("field", "value", "source", "origin")} for value in values],
    }
