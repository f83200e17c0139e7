"""Brings `state/` up to the present format. Each step can be repeated, so one that is cut off loses nothing."""

import sqlite3
from pathlib import Path

from ingest.pipeline.sql import named, parquet, parquet_file
from ingest.pipeline.tables import Tables
from ingest.state.nights import make_durable
from ingest.state.tables import NIGHT_TABLES

TABLES_2 = {
    "lines": "proposals",
    "line_triples": "proposal_triples",
    "watches": "preconditions",
    "watched": "precondition_triples",
}
COLUMNS_2 = {
    "line": "proposal",
    "owner": "root",
    "owner_kind": "root_kind",
    "unit": "scope",
    "weak": "fill_only",
    "print": "fingerprint",
}
ADDED_2 = {"edits": "rule", "offers": "rule", "proposals": "rule", "author_links": "doubted"}


def to_format_2(state: Path, connection: sqlite3.Connection) -> None:
    """Format 2 renames some tables and columns, and adds the merge rule behind each edit and the keys' holders."""
    nights = [state / "nights" / str(number) for (number,) in connection.execute("select night from nights")]
    runs = [state / "runs" / str(number) for (number,) in connection.execute("select run from runs")]
    with Tables() as db:
        for folder in filter(Path.is_dir, [*nights, *runs]):
            for path in sorted(folder.glob("*.parquet")):
                _rewrite(db, path)
            if folder in nights and not (folder / "former_marks.parquet").exists():
                _remember_holders(db, folder, connection)
            for name, columns in NIGHT_TABLES.items() if folder in nights else ():
                if not (folder / f"{name}.parquet").exists():
                    db.load("missing", columns)
                    _replace(db, "from missing", folder / f"{name}.parquet")
            make_durable(folder)
    connection.execute("alter table verdicts rename column lines to proposals")


def _rewrite(db: Tables, path: Path) -> None:
    table, name = parquet_file(path.parent, path.stem), TABLES_2.get(path.stem, path.stem)
    old = db.columns(f"from {table}")
    columns = [f"{named(column)} as {named(COLUMNS_2.get(column, column))}" for column in old]
    if name in ADDED_2 and ADDED_2[name] not in old:
        columns.append(f"null::varchar as {ADDED_2[name]}")
    if COLUMNS_2.keys() & old:
        _replace(db, f"select {', '.join(columns)} from {table}", path)
    path.replace(path.with_stem(name))


def _replace(db: Tables, query: str, path: Path) -> None:
    db.save(query, partial := path.with_suffix(".partial"))
    make_durable(path.parent)
    partial.replace(path)


def _remember_holders(db: Tables, night: Path, connection: sqlite3.Connection) -> None:
    """Format 1 knew a key's former holder only by its link or by a curator's answer, and by what the ledger has of it.

    `former_marks` is written last, so that the night is done again if this is cut off.
    """
    db.create_views(
        {name: f"from {parquet(night, name)}" for name in ("links", "records", "cells", "ledger", "names", "released")}
    )
    answers = "select subject, target from answers where type = 'reused' and answer = 'different' and retired is null"
    db.load("passed", "subject varchar, entity varchar", connection.execute(answers).fetchall())
    db.make(
        "former",
        """select record as target, key as old_key, l.* replace (
            digest(concat(record, ' ', p.entity)) as record, key || ' (former holder)' as key, p.entity as entity,
            'match' as how, false as waiting)
        from links l join passed p on subject = record::varchar where l.entity <> p.entity
        union all
        select record, key, * from links where waiting""",
    )
    db.make(
        "pinned",
        """select distinct c.record, c.field, target, f.record as holder
        from former f join ledger on value = f.entity join links l on l.entity = root
        join cells c on c.record = l.record and c.detail = 'id' and c.value = old_key""",
    )
    db.make(
        "all_links",
        "from links anti join released using (record, entity) union select * exclude (target, old_key) from former",
    )
    db.make(
        "marks",
        """with holders as (
            select record, entity from all_links
            where not fill_only and (waiting or record not in (select record from records)))
        select record, field, value from holders join (
            unpivot (select entity, given_name, family_name from names) on given_name, family_name
            into name field value value) using (entity)
        union
        select record, field, if(field in ('name', 'title'), gist(value), value) from holders join ledger using (entity)
        where kind <> 'people' and field in ('name', 'title', 'person', 'start')""",
    )
    for name, table in (("links", "all_links"), ("pins", "pinned"), ("former_marks", "marks")):
        _replace(db, f"from {table}", night / f"{name}.parquet")
