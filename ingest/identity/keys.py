"""Keys that change, and keys that pass to something else."""

from ingest.shapes.model import Kind
from ingest.site import Site
from ingest.sources.shared_keys import MIXED
from ingest.tables import Tables, quoted

RELEASED = "record bigint, entity varchar"
FLAT_FORMATS = ("table", "xml", "json")  # they nest no records, so one that counts no input was not read tonight


def find_lapsed_records(db: Tables, site: Site) -> None:
    """Makes `lapsed`: records that were read last night and are only kept tonight. A new key may be one of them."""
    flat = [name for name, source in site.config.sources.items() if source.format in FLAT_FORMATS]
    db.make(
        "lapsed",
        """
        select record from records
        where inputs = 0 and list_contains($flat::varchar[], source)
            and record in (select record from last_records where inputs > 0)""",
        flat=flat,
    )


def drop_replaced_records(db: Tables) -> None:
    """A lapsed record whose entity has passed to a new key of its source is that key's old self."""
    if not db.has("from lapsed"):
        return
    db.make(
        "replaced",
        """
        select old.record from (from links semi join lapsed using (record)) old
        join (from links anti join last_links using (record) where not weak) using (source, entity)""",
    )
    if db.has("from replaced"):
        for table in ("records", "cells", "subjects", "pointers", "links"):
            db.run(f"delete from {table} where record in (from replaced)")


def release_keys(db: Tables, kind: Kind) -> None:
    """Adds to `released` the links whose keys now plainly name something else, and which need no question."""
    if kind.joins:
        return
    db.make(
        "altered",
        """
        select record, l.source, entity from last_links l join todo using (record)
        where l.fingerprint <> todo.fingerprint and not l.weak and how <> 'verdict'""",
    )
    if db.has("from altered"):
        db.run(f"insert into released {_heirs_of_the_removed() if kind.name == 'people' else _other_things(kind)}")


def _heirs_of_the_removed() -> str:
    """Someone with a wholly different name gets nothing of a person who has left VIVO, not even the IRI."""
    return """
        select record, entity from altered join names using (entity) join cells using (record)
        where entity not in (from anchored) and field in ('given_name', 'family_name')
        group by all
        having not bool_or(names_alike(value, given_name) or names_alike(value, family_name))"""


def _other_things(kind: Kind) -> str:
    """An unlike name, with another identifier or with the old name now under another key, as when rows are numbered."""
    label, numbers = quoted(kind.label_field), ", ".join(map(quoted, ["", *kind.identifiers]))
    return f"""
        with compared as (
            select record, source, entity, field, now.value as now, before.value as before
            from altered join cells now using (record) join last_cells before using (record, field)
            where now.detail = '' and before.detail = ''),
        unlike as (
            from compared where field = {label} and jaro_winkler_similarity(fold(now), fold(before)) < 0.85),
        numbered as (
            select record, bool_or(now = before) as same from compared where field in ({numbers}) group by record)
        select distinct record, entity from unlike left join numbered using (record)
        where coalesce(
            not same,
            (source, before) in (
                select (source, value) from cells join records using (record) where field = {label}))"""


def pin_references(db: Tables) -> None:
    """Makes `pinned`. When a key passes to someone else, what VIVO credits to its old holder stays theirs."""
    db.make(
        "pinned",
        """
        select distinct l.record, subject::bigint as target, a.target as entity
        from answers a join all_ledger on value = a.target join last_links l on l.entity = all_ledger.owner
        where a.type = 'reused' and answer = 'different'""",
    )


def hold_reassigned_records(db: Tables) -> None:
    """A position whose row now names an unknown person is no longer about its holder, so it says nothing new."""
    db.run("""
        update links set waiting = true where entity in (from anchored) and record in (
            select record from unresolved where field = 'person' and target not in (select record from last_links))""")
    db.run("delete from active_links where record in (select record from links where waiting)")


def hold_mixed_keys(db: Tables, kind: Kind) -> None:
    """While a source lists two things under one key, what refers to that key may mean either, and waits too."""
    db.run(
        f"""
        update links set waiting = true where kind = $kind and (source, key) in (
            select (source, key) from findings where rule = '{MIXED}' and kind = $kind)""",
        kind=kind.name,
    )
