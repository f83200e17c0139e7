"""Where the two steps run that can leave this machine: the anti-join of triple tables, and Splink's scoring."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ingest.pipeline.sql import named

if TYPE_CHECKING:
    from ingest.pipeline.tables import Tables


class Engine:
    """Runs them in the tables' own DuckDB."""

    def anti_join(self, db: "Tables", into: str, left: str, right: str, columns: Sequence[str]) -> None:
        """Makes `into`: the rows of the query `left` whose `columns` are in no row of the query `right`.

        The rows come in any order. As in SQL, a null equals nothing. An engine may run `left` twice.
        """
        db.make(into, f"from ({left}) kept anti join ({right}) others using ({', '.join(map(named, columns))})")

    def weigh(self, db: "Tables", into: str, table: str, settings: dict[str, Any]) -> None:
        """Makes `into`(unique_id, match_weight) with Splink, from a table in which each row describes a whole pair.

        The weights' last digits depend on the engine.
        """
        from splink import DuckDBAPI  # slow to load, and many nights have no pair to score

        db.make("m_splink_one", f"from {table} limit 1")
        backend = DuckDBAPI(db.connection)
        db.make(into, weights_query(backend, table, "m_splink_one", settings))
        backend.delete_tables_created_by_splink_from_db()  # type: ignore[no-untyped-call]


def weights_query(backend: Any, table: str, one_row: str, settings: dict[str, Any]) -> str:
    """Has one of Splink's back ends score its `table`, and returns the query that reads the weights there."""
    from splink import Linker

    pairs = backend.register(table)
    linker = Linker(pairs, settings, log_level=None, validate_settings=False)
    # A row already describes both records, so the right-hand side is a single row that no level reads.
    scores = linker.inference.score_pairs(pairs, backend.register(one_row))
    return f"select unique_id_l as unique_id, match_weight from {scores.physical_name}"
