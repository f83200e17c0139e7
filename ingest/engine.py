"""Where the two steps run that can leave this machine: the anti-join of triple tables, and Splink's scoring."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ingest.sql import named

if TYPE_CHECKING:
    from ingest.config.model import Config
    from ingest.folders import Folders
    from ingest.tables import Tables


class Engine:
    """Runs them in the tables' own DuckDB."""

    def anti_join(self, db: "Tables", into: str, left: str, right: str, columns: Sequence[str]) -> None:
        """Makes `into`: the rows of the query `left` whose `columns` are in no row of the query `right`.

        The rows come in any order. As in SQL, a null equals nothing.
        """
        db.make(into, f"from ({left}) kept anti join ({right}) others using ({', '.join(map(named, columns))})")


@contextmanager
def chosen_engine(db: "Tables", config: "Config", folders: "Folders") -> Iterator[None]:
    """Gives the tables the engine that the configuration names, for the length of the block."""
    db.engine = Engine()
    yield
