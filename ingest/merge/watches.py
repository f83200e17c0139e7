"""The parts of production that each line counts on, for `apply` to read back before it writes."""

from ingest.tables import Tables
from ingest.terms import TYPE

EVERYTHING = ""


def find_watches(db: Tables) -> None:
    """Makes `watches(line, node, p)` and `watched(s, p, o)`, the snapshot's triples under them.

    A watch covers a node's values for one predicate or, where `p` is empty, every triple that touches the node.
    """
    db.make(
        "watches",
        f"""
        with old as materialized (
            from edits join shape_fields using (kind, field) where entity in (select entity from entities)),
        steps as (
            select kind, field, slot, predicate from shape_links
            where predicate is not null and not (many and slot = '')
            union all
            select kind, field, parent_slot, predicate from field_paths)
        select * from (
            select line, node, predicate as p
                from (select line, kind, entity, field from old)
                join steps using (kind, field) join nodes using (kind, entity, slot)
            union select line, entity, '{TYPE}' from old
            union select line, new, '{TYPE}' from edits where new in (select entity from entities)
            union select line, new, inverse
                from edits join shape_kinds using (kind) join shape_fields using (kind, field)
                where field = part_of and new in (select entity from entities)
            union select line, s, '{EVERYTHING}' from line_triples t
                where p = '{TYPE}' and not adds and (
                    s not in (select entity from entities)
                    or line in (select line from edits where field = 'exists'))
        ) where not starts_with(node, '_:')""",
    )
    db.make(
        "watched",
        f"""
        select s, p, o from triples where (s, p) in (select (node, p) from watches)
        union select s, p, o from triples where s in (select node from watches where p = '{EVERYTHING}')
        union select s, p, o from triples where o in (select node from watches where p = '{EVERYTHING}')""",
    )
