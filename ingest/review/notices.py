"""Findings that only the merge's outcome shows, and that no change or question would tell of."""

from ingest.findings import report
from ingest.tables import Tables
from ingest.terms import FOAF, TYPE

EDITED = """
    select 'edited' as level, s.source, s.kind, l.key, place, field_words(field) as field,
        shown(type, w, given.label) as value,
        coalesce('changed in VIVO to "' || shown(type, p, now.label) || '"', 'removed in VIVO' || if(
            s.entity in (select entity from unconfirmed), ', unless the dump was cut off', '')) as problem
    from slots s
    join active_links l on l.entity = owner and l.source = s.source
    join subjects using (record)
    left join labels given on given.iri = w
    left join labels now on now.iri = p
    where derive is null and (outcome = 'edited' or (outcome = 'found' and not fits))"""

# A disagreement that cannot be put as a question is reported too, since either answer would change nothing.
UNREACHABLE = """
    select 'unreachable' as level, l.source, l.kind, entity as key, name as place, field,
        if(unit = 'suppress', null, before) as value,
        case
            when unit = 'suppress' then 'not all of this suppressed profile can be removed: '
            when asks then concat(l.source, ' says ', coalesce('"' || after || '"', 'nothing'),
                ', but VIVO''s value cannot be changed: ')
            else 'cannot be retracted: ' end || reason as problem
    from out_of_reach join lines l using (line) join changes using (change)"""

# People are left out: it is usual for a leaver to keep positions and works, and their leaving is a change.
DROPPED = """
    with dropped as materialized (
        select kind, entity, min(source) as source, arg_min(key, (source, key)) as key
        from last_links anti join subjects using (record)
        where not weak and kind <> 'people' and entity in (select entity from entities)
            and entity not in (select entity from links where not weak union all select entity from leaving)
        group by kind, entity),
    referrers as (
        select r.entity, l.kind, l.entity as referrer
        from (from referred semi join dropped using (entity)) r join links l using (record)
        union
        select value, kind, entity
        from (from all_facts semi join dropped on value = dropped.entity)
        semi join (from shape_fields where type = 'reference') using (kind, field)
        anti join (select entity, field, unnest(old) as value from edits) using (entity, field, value)
        anti join (from shape_kinds where part_of is not null) using (kind)),
    names as (
        select entity, arg_min(value, (abroad, value)) as name from all_facts semi join dropped using (entity)
        where field in ('name', 'title') group by entity)
    select 'flagged' as level, 'dropped' as rule, source, d.kind, key, name as value,
        'it is no longer listed, but stays in VIVO since ' || string_agg(distinct r.kind, ' and ' order by r.kind)
            || ' still name it' as problem
    from dropped d join referrers r using (entity) left join names using (entity)
    group by source, d.kind, key, name"""

# VIVO shows a position only if it relates to a foaf:Organization, which a committee or a team is not.
IN_A_GROUP = f"""
    with group_classes as (select class from ancestry where above = '{FOAF}Group'),
    posts as materialized (
        select record, entity from referred
        where field = 'organization' and record in (select record from links where kind = 'positions') and entity in (
            select iri from rows_organizations where type in (from group_classes)
            union all select entity from edits where field = 'type' and new in (from group_classes))),
    changing as (from line_triples where p = '{TYPE}' and s in (select entity from posts)),
    classes as (
        select s, o from all_triples where p = '{TYPE}' and s in (select entity from posts)
        except select s, o from changing where not adds
        union select s, o from changing where adds)
    select 'flagged' as level, 'group' as rule, source, kind, key, place, 'organization' as field, label as value,
        'VIVO shows no position in a committee or team; send it as one of the memberships' as problem
    from posts join subjects using (record) left join labels on iri = entity
    where entity not in (select s from classes join ancestry on class = o where above = '{FOAF}Organization')"""


def report_notices(db: Tables) -> None:
    """`DROPPED` and `IN_A_GROUP` look at the whole site, so they are the same whoever is awake."""
    report(db, " union all by name ".join(f"from ({query})" for query in (EDITED, UNREACHABLE, DROPPED, IN_A_GROUP)))
