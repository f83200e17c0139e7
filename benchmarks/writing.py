"""Records to N-Triples alone: python benchmarks/writing.py WORKSPACE OUT.nt

It takes the values of a first night, cleaned and identified, as Morph-KGC takes its tables in the stock night.
"""

import sys
from pathlib import Path

from ingest import Workspace
from ingest.night.inputs import start_night

folders = Workspace(sys.argv[1]).folders
site = folders.site()
with folders.tables() as db:
    runner = start_night(db, site)
    runner.give_query("writable_edits", f"from {folders.night().table('edits')}")
    runner.give_rows("dirty_roots", "root varchar")
    runner.need("added")
    db.run("set preserve_insertion_order = false")  # Morph-KGC writes in any order too
    db.write_lines("select statement(s, p, o) from (select distinct s, p, o from added)", Path(sys.argv[2]))
