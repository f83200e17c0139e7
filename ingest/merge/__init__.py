"""Compares what the sources want with the ledger and production, and turns the differences into lines and triples."""

from collections.abc import Sequence

from ingest.merge.absences import bar_unconfirmed, find_absences
from ingest.merge.claims import find_wanted
from ingest.merge.departures import settle_departures
from ingest.merge.duplicates import add_merge_edits, add_merge_triples
from ingest.merge.ledger import record_agreements
from ingest.merge.lines import find_needs, make_edits, make_lines
from ingest.merge.outcomes import compare
from ingest.merge.repairs import find_repairs, propose_repairs
from ingest.merge.suppression import add_suppression_edits, add_suppression_triples
from ingest.merge.undo import add_undo_lines
from ingest.rdf.neighbourhood import fetch
from ingest.rdf.writer import write_shapes
from ingest.site import Site
from ingest.state.runs import Run
from ingest.tables import Tables


def merge(db: Tables, site: Site, undo: Sequence[Run] = (), dump: str | None = None) -> None:
    """Makes `slots`, `edits`, `lines`, `line_triples`, `needs`, `next_ledger` and `barred`.

    `barred` lists the lines that cannot be applied. `dump` is when tonight's dump was written, if there is one.
    """
    find_wanted(db)
    find_repairs(db)
    compare(db, site)
    find_absences(db, dump)
    _fetch_surroundings(db)
    settle_departures(db)
    propose_repairs(db)
    make_edits(db)
    _waive_answered_conflicts(db)
    record_agreements(db)
    db.load("barred", "line bigint")
    bar_unconfirmed(db)
    add_merge_edits(db)
    add_suppression_edits(db, site)
    db.run("create or replace view writable as from edits anti join barred using (line)")
    write_shapes(db, "writable", site.config.language)
    add_merge_triples(db)
    add_suppression_triples(db)
    find_needs(db)
    for run in undo:
        add_undo_lines(db, run)
    make_lines(db)
    _find_unreachable_lines(db, site.config.production.graph)


def _fetch_surroundings(db: Tables) -> None:
    """Fetches the triples of the entities that may be edited, their nodes old and new, and what they point at."""
    fetch(
        db,
        """
        with open as (
            from slots
            where outcome <> 'keep' or (field = 'exists' and w is null) or entity in (select entity from repairs)),
        pointing as (from shape_fields where type = 'reference' or object_class is not null)
        select unnest([entity, owner]) from open
        union all select node from nodes semi join open using (entity)
        union all select own_node(entity, slot) from open join field_paths using (kind, field)
        union all select w from slots semi join open using (entity) semi join pointing using (kind, field)
        union all select term from facts semi join open using (entity) semi join pointing using (kind, field)""",
    )


def _waive_answered_conflicts(db: Tables) -> None:
    """The answer "keep VIVO's" makes the source's value the base, as does having rejected that value before."""
    db.run("""
        insert into decided by name
        select distinct e.line, verdict, who, "at" from edits e join decided d on d.line = e.plain
        where asks and verdict = 'rejected' and e.line not in (select line from decided)""")
    db.run("""
        update slots set outcome = case when w is null then 'forget' when w = p and w = b then 'keep' else 'found' end
        where outcome = 'conflict' and (kind, entity, grp) in (
            select (kind, entity, unit) from edits
            where asks and line in (select line from decided where verdict = 'rejected'))""")


def _find_unreachable_lines(db: Tables, graph: str) -> None:
    """Makes `out_of_reach`. Deleting from another graph, or deleting a blank node, would silently do nothing."""
    db.make(
        "out_of_reach",
        """
        select line, min(if(g in ('', $graph), 'it is on a blank node', 'it lies in the graph ' || g)) as reason
        from (from line_triples where not adds) t
        anti join (from line_triples where adds and present) using (line, s, p, o)
        join triples using (s, p, o)
        where g not in ('', $graph) or starts_with(s, '_:') or starts_with(o, '_:') group by line""",
        graph=graph,
    )
    if not db.has("from out_of_reach"):
        return
    # What can be removed of a suppressed profile still is.
    db.run(
        """
        delete from line_triples t
        where not adds
            and line in (select line from out_of_reach join lines using (line) where unit = 'suppress')
            and (starts_with(s, '_:') or starts_with(o, '_:')
                or (s, p, o) not in (select (s, p, o) from triples where g in ('', $graph)))""",
        graph=graph,
    )
    db.run("""
        insert into barred select line from out_of_reach join lines using (line)
        where unit <> 'suppress' or line not in (select line from line_triples where not adds)""")
