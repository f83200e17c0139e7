"""Where each value of an entity came from."""

import json
from typing import Any

from ingest.errors import UsageError
from ingest.pipeline.tables import Row, Tables
from ingest.review.session import ReviewSession


def explain(session: ReviewSession, iri: str) -> dict[str, Any]:
    """Needs `facts`, `term_names` and `shape_fields`. Changes applied since the night count as written.

    A record, as SOURCE:KEY, will do for the IRI.
    """
    db = session.db
    session.night.attach(db, ("ledger", "links", "records", "cells", "rulings"))
    named = iri
    iri = db.value("select min(entity) from links where source || ':' || key = $iri and not fill_only", iri=iri) or iri
    if named in session.night.report.get("suppressed_keys", ()) or db.has(
        "from withheld_nodes where node = $iri", iri=iri
    ):
        raise UsageError(f"{named} is about a suppressed person, so nothing of it is shown.")
    _gather(db, iri)
    _tell_stories(db)
    if not session.night.report.get("has_rules"):
        db.run("update stories set rule = null")
    values = _values(db, iri)
    records = db.rows(
        "select source, key, place, how, evidence, fill_only as weak from own_records order by fill_only, source, key"
    )
    if not values and not records:
        raise UsageError(f"Neither production nor any source has {iri}.")
    records = [record | {"evidence": json.loads(record["evidence"] or "null")} for record in records]
    return {"iri": iri, "records": records, "values": values}


def _gather(db: Tables, iri: str) -> None:
    """What the sources, the ledger, production and the proposals say of the entity and its parts."""
    db.make(
        "own_records",
        """
        select record, links.kind, entity, links.source, links.key, place, how, evidence, fill_only
        from links left join records using (record) where entity = $iri""",
        iri=iri,
    )
    db.make(
        "members",
        """
        select $iri as entity
        union select entity from ledger where root = $iri
        union select entity from edits where root = $iri
        union select entity from facts join shape_kinds using (kind) where field = part_of and value = $iri""",
        iri=iri,
    )
    db.make(
        "own_edits", "from edits semi join members using (entity) join review_status using (proposal) where not undoes"
    )
    db.make("own_bases", "from ledger semi join members using (entity) join shape_fields using (kind, field)")
    db.make(
        "own_facts",
        """
        select distinct kind, entity, field, value from facts semi join members using (entity)
        where value is not null""",
    )


def _tell_stories(db: Tables) -> None:
    """Makes `stories(kind, entity, field, value, source, origin, rule)`."""
    db.make(
        "stories",
        """
        with agreeing as (
            select f.*, b.value as base, source, written, run
            from own_facts f join own_bases b using (kind, entity, field)
            where agree(type, f.value, b.value)),
        paired as (
            select *, true as shown from own_facts left join agreeing using (kind, entity, field, value)
            union all by name
            select kind, entity, field, value, source, false as shown from own_bases
            where (entity, field, value) not in (select (entity, field, base) from agreeing)),
        replaced as (select entity, field, unnest(old) as value from own_edits where status = 'applied')
        select kind, entity, field, value, source,
            case
                when not shown then 'not in VIVO: edited or removed there'
                when written then 'written' || coalesce(' by run ' || run, '')
                when base is not null then 'found in VIVO, and agrees'
                when (entity, field) in (select (entity, field) from own_bases where not many) then 'edited in VIVO'
                else 'only in VIVO'
            end as origin,
            coalesce(
                (select min(rule) from rulings r
                    where r.entity = paired.entity and r.field = paired.field
                        and list_contains(value_list, paired.value)),
                if(base is null, 'only in VIVO', 'agrees')) as rule
        from paired anti join replaced using (entity, field, value)
        union all
        select kind, entity, field, new, source,
            case status when 'applied' then 'written' when 'asked' then 'in question' else status end, rule
        from own_edits e anti join own_bases b on b.entity = e.entity and b.field = e.field and value = new
        where new is not null""",
    )
    db.run("""
        insert into stories
        select kind, entity, field, value, source, 'given, but outranked or not yet used', null
        from cells c join own_records using (record) join shape_fields using (kind, field)
        where detail = '' and value is not null and not exists (
            from stories s where s.field = c.field and s.source is not null and agree(type, s.value, c.value))""")


def _values(db: Tables, iri: str) -> list[Row]:
    return db.rows(
        """
        with labels as (
            select entity as iri, arg_min(value, field not in ('label', 'name')) as label
            from (select kind, entity, field, value from facts union all select kind, entity, field, new from edits)
            join shape_kinds using (kind)
            where field in ('label', 'name', 'title', caption_field) and entity in (select value from stories)
            group by entity
            union all
            select term, name from term_names),
        ranks as (
            -- A part goes by its place in VIVO. Its rank gets rows of its own only if there is more to tell.
            select entity, count(distinct value) > 1 as moves,
                try_cast(coalesce(min(value) filter (own_facts.kind is not null), min(value)) as integer) as rank
            from stories left join own_facts using (entity, field, value) where field = 'rank' group by entity)
        select if(entity = $iri, field, concat_ws(' ', noun, rank) || ': ' || field) as field,
            case when form = 'iri' then coalesce(label, value) when type = 'formatted' then unformatted(value)
                else value end as value, source, origin, rule
        from (select distinct * from stories) s
        join shape_fields f using (kind, field)
        join shape_kinds using (kind)
        left join ranks using (entity)
        left join labels on iri = value
        where s.field <> 'exists' and s.field is distinct from part_of and (entity = $iri or s.field <> 'rank' or moves)
        order by entity <> $iri, rank, entity, f.turn, value""",
        iri=iri,
    )
