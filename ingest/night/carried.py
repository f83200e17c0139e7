"""The tables that one night hands to the next. With schema.sql, they are the format of `state/`."""

from pathlib import Path

from ingest.findings import FINDINGS
from ingest.identity import DOUBTFUL
from ingest.identity.authors import AUTHOR_LINKS
from ingest.identity.bylines import VETOES
from ingest.identity.keys import RELEASED
from ingest.identity.links import LINKS, LINKS_TO_KEEP
from ingest.identity.people import NAMES
from ingest.identity.suppressed import SUPPRESSED
from ingest.layers import save_changes
from ingest.merge.absences import ABSENT
from ingest.merge.ledger import LEDGER
from ingest.merge.lines import EDITS
from ingest.merge.suppression import SUPPRESSED_NODES, SUPPRESSED_TRIPLES
from ingest.merge.taking_over import STILL_UNEXPLAINED, UNEXPLAINED
from ingest.night.catching_up import FOLDED
from ingest.quality.intake import CELLS, RECORDS
from ingest.review.standing import DECIDED
from ingest.sql import parquet
from ingest.state.nights import Night, attach_empty
from ingest.tables import Tables

LINES = (
    "line bigint, entity varchar, owner varchar, unit varchar, removes boolean, asks boolean, undoes boolean, "
    "offered boolean"
)

# Each table's columns before the first night, and the query that tonight saves under its name.
CARRIED = {
    "records": (RECORDS, "from records"),
    "cells": (CELLS, "from cells semi join replaced_keys using (record)"),
    "findings": (FINDINGS, "from findings"),
    "links": (LINKS, LINKS_TO_KEEP),
    "author_links": (AUTHOR_LINKS, "from author_links"),
    "names": (NAMES, "from names"),
    "family_names": ("entity varchar, family_name varchar, rest varchar", "from family_names"),
    "entities": (
        "kind varchar, entity varchar",
        "from entities semi join (from shape_kinds where part_of is null) using (kind)",
    ),
    "released": (RELEASED, "from released"),
    "vetoes": (VETOES, "from vetoes"),
    "doubtful": (DOUBTFUL, "from doubtful"),
    "suppressed": (SUPPRESSED, "from suppressed"),
    "suppressed_nodes": (SUPPRESSED_NODES, "select distinct person, node from doomed"),
    "suppressed_triples": (SUPPRESSED_TRIPLES, "select distinct s, p, o from suppressed_triples"),
    "absent": (ABSENT, "from absent"),
    "unexplained": (UNEXPLAINED, f"select distinct * from ({STILL_UNEXPLAINED})"),
    "barred": ("line bigint", "select distinct line from barred"),
    "moved_links": ("record bigint, former varchar", "from moved_links"),
    "restored": ("entity varchar", "from restored"),
    "ledger": (LEDGER, "from next_ledger"),
    "paths": ("kind varchar, field varchar, predicate varchar", "select kind, field, predicate from shape_fields"),
    "folded": (FOLDED, "from folded"),
    "decided": (DECIDED, "from decided"),
    "accepted": ("line bigint", "from accepted"),
    "edits": (EDITS, "from edits"),
    "lines": (
        LINES,
        "select *, line in (select line from standing where status in ('pending', 'approved')) as offered from lines",
    ),
    "offers": (EDITS + ", age integer", "from offers anti join lines using (line)"),
}
# The large ones are saved by their changes: tonight's rows take the place of those with these keys.
REPLACED = {
    "cells": """
        select record from records now full join last_records before using (record)
        where now.print is distinct from before.print""",
    "ledger": "from awake",
    "author_links": "from awake",
}
# Only reviewing and applying read these.
PENDING = ("changes", "line_triples", "needs", "questions", "watches", "watched")
# After a first night these fill the memory that the pending files and staging need.
BULKY = ("edits", "line_triples")
USED_UP = ("credits", "parts", "author_links", "ledger", "next_ledger", "slots", "labels", "nodes")


def load_last_night(db: Tables, night: Night | None) -> None:
    """Makes a view `last_NAME` of each carried table."""
    for name, (schema, _) in CARRIED.items():
        if night:
            night.attach_or_empty(db, name, schema, prefix="last_")
        else:
            attach_empty(db, name, schema, prefix="last_")


def save_night(db: Tables, folder: Path, last: Night | None) -> None:
    queries = {name: query for name, (_, query) in CARRIED.items()} | {name: f"from {name}" for name in PENDING}
    db.run("set preserve_insertion_order = false")  # lets all threads write
    for name, query in queries.items():
        if name in REPLACED:
            db.make("replaced_keys", REPLACED[name])
            save_changes(db, name, folder, last.folder if last else None, "from replaced_keys", query)
        else:
            db.save(query, folder / f"{name}.parquet")
    db.run("reset preserve_insertion_order")
    db.drop(*BULKY, *USED_UP)
    for name in BULKY:
        db.run(f"create view {name} as from {parquet(folder, name)}")
