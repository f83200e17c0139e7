"""Values that are ours but stand in production in a form that VIVO's pages garble or hide.

Release 0.1 wrote text unencoded, and some of VIVO's forms save it so again.
"""

from ingest.tables import Tables
from ingest.terms import TYPE, XSD
from ingest.values.cleaning import clean_distinct, map_distinct
from ingest.values.markup import MAY_NEED_DECODING, MAY_NEED_ENCODING, shows_wrongly

# The values that cleaning may now spell otherwise, or refuse.
OUTDATED = f"""case type
    when 'url' then not starts_with(lower(value), 'http')
    when 'pmcid' then starts_with(value, 'pmc')
    when 'formatted' then regexp_matches(value, '{MAY_NEED_DECODING}')
    else false end"""


def clean_kept_values(db: Tables) -> None:
    """In `wanted`. A record that is no longer read keeps the values that an earlier release cleaned."""
    outdated = f"select type, value as text from wanted join shape_fields using (kind, field) where {OUTDATED}"
    if not db.has(outdated):
        return
    clean_distinct(db, outdated, "recleaned")
    db.run("""
        update wanted set value = nullif(r.value, '') from recleaned r join shape_fields f using (type)
        where f.kind = wanted.kind and f.field = wanted.field and text = wanted.value;
        delete from wanted where value is null""")


def recognize_own_literals(db: Tables) -> None:
    """In `facts`. A literal that is letter for letter a base or a wanted value is that value, however it decodes.

    Nor is it an edit that VIVO's editor puts a text into a paragraph.
    """
    db.make(
        "respelled",
        """
        select kind, entity, field, term, value as decoded,
            unnest([lexical(term), if(type = 'formatted', regexp_extract(value, '^<p>(.*)</p>$', 1), null)]) as value
        from facts join shape_fields using (kind, field)
        where is_literal(term) and type <> 'date'
            and (if(type = 'exact', bare(value), value) is distinct from lexical(term) or type = 'formatted')""",
    )
    if db.has("from respelled"):
        db.run("""
            update facts set value = r.value from (
                from respelled
                anti join (select entity, field, value as decoded from ledger) using (entity, field, decoded)
                semi join (
                    select entity, field, value from ledger union all select entity, field, value from wanted
                ) using (entity, field, value)) r
            where r.entity = facts.entity and r.field = facts.field and r.term = facts.term""")


def find_repairs(db: Tables) -> None:
    """Makes `repairs(kind, entity, field, value)`."""
    db.make(
        "suspects",
        f"""
        select kind, entity, field, value, type, node, hidden_by,
            lexical(term) = value as unencoded, datatype = '{XSD}string' and not ends_with(term, '"') as tagged
        from facts join shape_fields using (kind, field)
        left join (select kind, slot, hidden_by from shape_nodes) using (kind, slot)
        semi join (from ledger where written) using (kind, entity, field, value)
        where is_literal(term) and (
            regexp_matches(value, '{MAY_NEED_ENCODING}') or {OUTDATED} or tagged or hidden_by is not null)""",
    )
    if not db.has("from suspects"):
        db.make("repairs", "select kind, entity, field, value from suspects")
        return
    map_distinct(
        db,
        "select type, value from suspects where unencoded",
        "garbled",
        "type varchar, value varchar",
        lambda value_type, value: [(value_type, value)] * shows_wrongly(value_type, value),
    )
    repairs = """
        select kind, entity, field, value from suspects
        where tagged or (type = 'pmcid' and starts_with(value, 'pmc'))
            or (unencoded and (type, value) in (select (type, value) from garbled))"""
    if db.has("from suspects where hidden_by is not null"):
        repairs += f"""
            union
            select kind, entity, field, value from suspects
            semi join (from all_triples where p = '{TYPE}') on s = node and o = hidden_by"""
    db.make("repairs", repairs)


def propose_repairs(db: Tables) -> None:
    """In `slots`. Where nothing else is to happen to such a value, it is written again, even if no source has it."""
    if db.has("from repairs"):
        db.run("""
            update slots set outcome = 'replace', w = coalesce(w, b), source = coalesce(source, base_source)
            where outcome = 'keep' and (entity, field, b) in (select (entity, field, value) from repairs)""")
