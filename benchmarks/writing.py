"""Records to N-Triples alone: python benchmarks/writing.py WORKSPACE OUT.nt

It takes the values of a first night, cleaned and identified, as Morph-KGC takes its tables in the stock night.
"""

import sys
from pathlib import Path

from ingest import Workspace
from ingest.rdf.reader import read_shapes
from ingest.rdf.writer import write_shapes
from ingest.review.standing import net_triples
from ingest.shapes.catalog import load_catalog

folders = Workspace(sys.argv[1]).folders
site = folders.site()
with folders.tables() as db:
    load_catalog(db, site.shapes)
    db.load("triples", "g varchar, s varchar, p varchar, o varchar")
    db.load("applied", "line bigint")
    read_shapes(db, site.config.language)
    folders.night().attach(db, ["edits", "lines"])
    write_shapes(db, "edits", site.config.language)
    db.run("set preserve_insertion_order = false")  # Morph-KGC writes in any order too
    db.write_lines(f"select statement(s, p, o) from ({net_triples('select line from lines')})", Path(sys.argv[2]))
