"""Runs a site's SQL over several tables, for joins, unions and aggregation."""

from pathlib import Path

import duckdb

from ingest.errors import InputError
from ingest.pipeline.tables import Tables, named
from ingest.sources.formats.table import read_table


def run_query(inputs: dict[str, Path], query: str, target: Path) -> None:
    """Each input is a table of text columns named by its headers."""
    with Tables(target.parent) as db:
        for table, path in inputs.items():
            layout = read_table(db, path, "grid")
            if layout.broken:
                raise InputError(f"{path.name} row {layout.broken[0][0]}: {layout.broken[0][1]}")
            columns = ", ".join(f"tidy(c{n}) as {named(header)}" for n, header in enumerate(layout.headers) if header)
            db.make(named(table), f"select {columns} from grid order by line")
        try:
            db.save(f"from (\n{query.strip().removesuffix(';')}\n) order by all", target)
        except (duckdb.ProgrammingError, duckdb.DataError) as error:
            raise InputError(f"the query fails: {str(error).splitlines()[0]}") from error
