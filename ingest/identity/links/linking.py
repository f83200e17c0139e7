"""Links the records that have no link yet, kind by kind, since each kind is matched with the help of earlier ones.

People are checked for reused keys and suppressions before the kinds that refer to them, so there are two steps. Each
works in the scratch tables `linked`, `asked`, `dropped` and `noted`.
"""

from ingest.identity.links.batches import Batch
from ingest.identity.links.referring import referred_by
from ingest.model.shapes.model import Kind
from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables
from ingest.site import Site
from ingest.state.tables import FINDINGS, LINKS

CANDIDATES = "record bigint, type varchar, candidate varchar, probability double, evidence varchar"
DROPPED = "record bigint, cause varchar"  # replaced by another key, incomplete, or incomplete through a suppression
READS = """
    unsettled_kinds records_to_resolve cells_to_resolve records cells pointers lapsed unlisted mixed_keys record_answers
    all_answers forbidden released earlier_links earlier_names other_names anchored entities gone shape_kinds
        shape_fields ancestry
    accumulators"""


@step(
    reads=f"{READS} settled_links last_suppressed suppressions",
    makes={"first_links": LINKS, "first_candidates": CANDIDATES, "first_dropped": DROPPED, "first_findings": FINDINGS},
    only_if="unsettled_first_kinds",
)
def link_people(db: Tables, site: Site) -> None:
    """Links organisations and people."""
    suppressed = "select entity from last_suppressed where suppression in (select id from suppressions)"
    _start(db, "settled_links", suppressed)
    db.load("asked", CANDIDATES)
    db.load("pointing_at_suppressed", "record bigint, field varchar")
    for kind in _kinds(db, site, "unsettled_first_kinds"):
        _link_kind(db, site, kind, "records_to_resolve")
    _finish(db, "first", "settled_links")


@step(
    reads=f"{READS} checked_links people_candidates suppressed suppressed_pointers silenced",
    makes={"later_links": LINKS, "later_candidates": CANDIDATES, "later_dropped": DROPPED, "later_findings": FINDINGS},
    only_if="unsettled_later_kinds",
)
def link_the_rest(db: Tables, site: Site) -> None:
    """`later_candidates` takes in those of people."""
    _start(db, "checked_links", "select entity from suppressed")
    db.make("asked", "from people_candidates")
    db.make("pointing_at_suppressed", "select record, field from suppressed_pointers")
    for kind in _kinds(db, site, "unsettled_later_kinds"):
        _link_kind(db, site, kind, "(from records_to_resolve anti join silenced using (record))")
    _finish(db, "later", "checked_links")


def _kinds(db: Tables, site: Site, table: str) -> list[Kind]:
    names = db.column(f"from {table}")
    return [kind for kind in site.shapes.whole_kinds if kind.name in names]


def _start(db: Tables, links: str, suppressed: str) -> None:
    db.make("linked", f"from {links}")
    db.load("dropped", DROPPED)
    db.load("noted", FINDINGS)
    replaced = "select record from dropped where cause = 'replaced'"
    db.run(f"create or replace view referred_so_far as {referred_by('linked', replaced, suppressed)}")


def _finish(db: Tables, name: str, earlier: str) -> None:
    db.make(f"{name}_links", f"from linked anti join {earlier} using (record)")
    db.run(f"""
        drop view referred_so_far; drop table linked; alter table asked rename to {name}_candidates;
        alter table dropped rename to {name}_dropped; alter table noted rename to {name}_findings""")


def _link_kind(db: Tables, site: Site, kind: Kind, records: str) -> None:
    if db.make("todo", f"from {records} anti join linked using (record) where kind = $kind", kind=kind.name):
        batches = "select if(fill_only, null, source) as batch from todo group by batch order by min(precedence), batch"
        for source in db.column(batches):
            Batch(db, site, kind, source).link()
    if db.has("from unlisted"):
        _drop_replaced_records(db, kind)
    if db.make("unborn", "from linked anti join anchored using (entity) where kind = $kind", kind=kind.name):
        _reject_incomplete(db)


def _drop_replaced_records(db: Tables, kind: Kind) -> None:
    """If a new key of its source has taken an unlisted record's entity, the record merely got another key."""
    db.run(
        """
        insert into dropped
        select distinct old.record, 'replaced' from (from linked semi join unlisted using (record)
            where kind = $kind) old
        join (from linked anti join earlier_links using (record) anti join unlisted using (record) where not fill_only)
            using (source, entity)""",
        kind=kind.name,
    )
    db.run("delete from linked where record in (select record from dropped)")


def _reject_incomplete(db: Tables) -> None:
    """A new entity needs every value that its shape requires. A record that adds to an existing one does not.

    It needs a type too if the one given was refused, since the default would say something else.
    """
    lacking = """
        with given as (
            select entity, field from unborn join cells_to_resolve using (record)
            where detail = '' and value is not null
            union all
            select unborn.entity, field from unborn join referred_so_far using (record))
        select record, arg_min(field, turn) as field
        from unborn join shape_fields using (kind) anti join given using (entity, field)
        where derive is null and field <> 'exists' and (required or (field = 'type' and entity in (
            select entity from unborn semi join (from cells where field = 'type' and value is null) using (record))))
        group by record"""
    if not db.make("lacking", lacking):
        return
    db.run("""
        insert into noted by name
        select 'rejected' as level, source, r.kind, r.key, place, field, p.key as value, inputs as records, case
            when field = 'type' then 'its type was refused, so it waits'
            when p.key is null and field = 'title' and not list_contains(mapped, field)
                then 'it has no title, so it waits until VIVO or another source has it'
            when p.key is null then 'it has no ' || replace(field, '_', ' ')
            when target in (select record from asked) then 'its ' || field || ' waits for the answer to a question'
            else 'its ' || field || ' is not known' end as problem
        from lacking join records_to_resolve r using (record) left join pointers p using (record, field)
        where not fill_only;

        insert into dropped
        select record, if((record, field) in (select (record, field) from pointing_at_suppressed), 'suppressed',
            'incomplete')
        from lacking;

        delete from linked where record in (select record from lacking)""")
