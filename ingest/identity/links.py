"""Links every subject to an entity, kind by kind.

A subject takes the first of these that fits: a verdict, its IRI, last night's link, a key, the matcher's answer, a new
IRI.
"""

from ingest.findings import report
from ingest.identity import keys, people
from ingest.identity.batches import Batch, add_links
from ingest.identity.suppressed import SUPPRESSED_POINTERS
from ingest.shapes.model import Kind
from ingest.site import Site
from ingest.sources.shared_keys import MIXED
from ingest.tables import Tables

# A `waiting` link is in question: its record says nothing new until a curator has answered.
LINKS = (
    "record bigint, source varchar, kind varchar, key varchar, weak boolean, entity varchar, how varchar, "
    "evidence varchar, fingerprint bigint, waiting boolean"
)
DOUBTS = "record bigint, type varchar, candidate varchar, probability double, evidence varchar"

# Pointers with their entities. A key may also be an IRI, or that of a record which has gone while its entity stays.
REFERRED = """
    with targets as (
        select record as target, entity from links where not waiting
        union all
        select record, entity from last_links anti join subjects using (record) semi join entities using (entity))
    select record, field, n, kind, entity from (
        select p.*, coalesce(pinned.entity, t.entity) as entity
        from pointers p join targets t using (target) left join pinned using (record, target)
        union all
        select p.*, entity from (from pointers anti join targets using (target)) p
        join entities e on e.kind = p.kind and entity = key)
    where entity not in (select entity from gone union all select entity from suppressed)"""

# Links outlive their records, so that a key that returns gets its old IRI.
LINKS_TO_KEEP = """
    from links
    union all by name
    from last_links anti join links using (record)
    where not weak and (record not in (select record from subjects)
        or (how <> 'verdict' and (record::varchar, entity) not in (select (id, match) from forbidden)))"""


def link_subjects(db: Tables, site: Site, rematch: bool) -> None:
    """Makes `links`, `doubts` (the candidates of records in question), and the view `referred`."""
    db.load("links", LINKS)
    db.load("doubts", DOUBTS)
    db.load("withheld", "record bigint, field varchar")
    db.make("suppressed", "from last_suppressed where suppression in (select id from suppressions)")
    db.load("silenced", "record bigint")
    db.load("suppressed_pointers", SUPPRESSED_POINTERS)
    db.make("anchored", "select entity from entities union select entity from ledger where field = 'exists'")
    db.make("forbidden", "select subject as id, target as match from answers where answer = 'different'")
    db.make("released", "from last_released")
    keys.pin_references(db)
    keys.find_lapsed_records(db, site)
    db.run(f"create or replace view referred as {REFERRED}")
    present = db.column("select distinct kind from subjects")
    mixed = db.column(f"select distinct kind from findings where rule = '{MIXED}'")
    for kind in site.shapes.whole_kinds:
        if kind.name in present:
            _link_kind(db, site, kind, rematch)
        if kind.name == "people":
            people.check_people(db)
        if kind.name in mixed:
            keys.hold_mixed_keys(db, kind)


def _link_kind(db: Tables, site: Site, kind: Kind, rematch: bool) -> None:
    _take_subjects(db, kind)
    if db.has("from answers"):
        _follow_verdicts(db)
    _follow_iris(db)
    keys.release_keys(db, kind)
    _keep_links(db, kind, rematch)
    batches = "select if(weak, null, source) as batch from todo group by batch order by min(precedence), batch"
    for source in db.column(batches):
        Batch(db, site, kind, source).link()
    keys.drop_replaced_records(db)
    _reject_incomplete(db, kind)


def _take_subjects(db: Tables, kind: Kind) -> None:
    """Makes `todo`. A subject's fingerprint changes with the fields that identify it."""
    naming = [kind.label_field, "given_name", "family_name", "start", "iri", *kind.identifiers, *kind.joins]
    db.make(
        "todo",
        """
        with own as (from subjects anti join silenced using (record) where kind = $kind),
        prints as (
            select record, bit_xor(digest(field || value)) as fingerprint from subject_cells
            semi join own using (record)
            where field in (select unnest($naming)) group by record)
        select own.*, coalesce(fingerprint, 0) as fingerprint from own left join prints using (record)""",
        kind=kind.name,
        naming=naming,
    )


def _follow_verdicts(db: Tables) -> None:
    add_links(
        db,
        """
        select subject::bigint as record, arg_max(target, id) as entity, 'verdict' as how from answers
        where type <> 'always' and (answer in ('same', 'new') or type = 'split')
        group by subject having arg_max(answer, id) = 'same'""",
    )


def _follow_iris(db: Tables) -> None:
    db.make("named_iris", "from todo join cells using (record) where field = 'iri'")
    if not db.has("from named_iris"):
        return
    add_links(
        db,
        "select record, entity, 'iri' as how from named_iris n join entities e on e.kind = n.kind and entity = value",
    )
    report(
        db,
        """
        select 'unresolved' as level, source, kind, key, place, field, value, 'VIVO has no such ' || noun as problem
        from named_iris semi join todo using (record) join shape_kinds using (kind)""",
    )


def _keep_links(db: Tables, kind: Kind, rematch: bool) -> None:
    """A link to an entity that is only pending lapses when someone makes one in VIVO that might be the same."""
    newcomers = db.has(
        """
        from entities anti join last_entities using (kind, entity) anti join last_links using (entity)
        where kind = $kind""",
        kind=kind.name,
    )
    add_links(
        db,
        f"""
        select record, entity, how, evidence from last_links l join todo using (record)
        where how <> 'verdict' and (record::varchar, entity) not in (select (id, match) from forbidden)
            and (record, entity) not in (select (record, entity) from released)
            and (entity in (from anchored) or (l.fingerprint = todo.fingerprint and not {rematch or newcomers}))""",
    )


def _reject_incomplete(db: Tables, kind: Kind) -> None:
    """A new entity needs every value that its shape requires. A record that adds to an existing one does not.

    It needs a type too if the one given was refused, since the default would say something else.
    """
    db.make("unborn", "from links anti join anchored using (entity) where kind = $kind", kind=kind.name)
    if not db.has("from unborn"):
        return
    db.make(
        "lacking",
        """
        with given as (
            select entity, field from unborn join subject_cells using (record) where detail = '' and value is not null
            union all
            select unborn.entity, field from unborn join referred using (record))
        select record, arg_min(field, turn) as field
        from unborn join shape_fields using (kind) anti join given using (entity, field)
        where derive is null and field <> 'exists' and (required or (field = 'type' and entity in (
            select entity from unborn semi join (from cells where field = 'type' and value is null) using (record))))
        group by record""",
    )
    report(
        db,
        """
        select 'rejected' as level, source, s.kind, s.key, place, field, p.key as value, inputs as records, case
            when field = 'type' then 'its type was refused, so it waits'
            when p.key is null then 'it has no ' || replace(field, '_', ' ')
            when target in (select record from doubts) then 'its ' || field || ' waits for the answer to a question'
            else 'its ' || field || ' is not known' end as problem
        from lacking join subjects s using (record) left join pointers p using (record, field) where not weak""",
    )
    db.run("insert into silenced select record from lacking semi join suppressed_pointers using (record, field)")
    db.run("delete from links where record in (select record from lacking)")
