"""Production and the sources are read at once, in one database."""

import threading

from ingest.model.shapes.catalog import CATALOG, CLASSES
from ingest.pipeline.supervising import tables_read
from ingest.pipeline.tables import Tables


def test_the_thread_that_reads_production_shares_only_the_shapes_tables(site, monkeypatch):
    shared, execute = set(), Tables._execute

    def noted(db, sql, parameters):
        if threading.current_thread() is not threading.main_thread():
            schemas = db.connection.sql(
                "select table_name, list(table_schema) from information_schema.tables group by 1"
            )
            shared.update(tables_read(sql) & {table for table, found in schemas.fetchall() if found == ["main"]})
        return execute(db, sql, parameters)

    monkeypatch.setattr(Tables, "_execute", noted)
    site.checks_cache = False
    site.edit("?n vcard:telephone '555-0101'")
    site.night()
    assert "shape_fields" in shared and shared <= {*CATALOG.split(), *CLASSES.split()}
