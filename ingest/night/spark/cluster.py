"""The engine that runs on a Spark cluster. Tables go there and come back as Parquet files in a shared folder."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from ingest.config.model import Spark
from ingest.errors import IngestError
from ingest.night.spark.driver import Driver, JobFailed, connect
from ingest.pipeline.engine import Engine, weights_query
from ingest.pipeline.sql import exact_file, named
from ingest.pipeline.tables import Tables
from ingest.site.folders import Folders

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

SENT_AS_TEXT = {"HUGEINT", "UHUGEINT", "UUID"}  # Parquet rounds the first two, and Spark cannot read the third


class SparkEngine(Engine):
    def __init__(self, driver: Driver, folder: Path) -> None:
        self.driver, self.folder = driver, folder

    def anti_join(self, db: Tables, into: str, left: str, right: str, columns: Sequence[str]) -> None:
        """Only the keys travel. Those that Spark finds missing then pick the rows here."""
        keys = [f"k{n}" for n in range(len(columns))]

        def job(session: "SparkSession") -> None:
            missing = _read(session, files, "left").join(_read(session, files, "right"), keys, "left_anti")
            _write(missing, files)

        with self._files() as files:
            db.save(_keys_query(db, left, columns), files / "left.parquet")
            db.save(_keys_query(db, right, columns), files / "right.parquet")
            self.driver.run("anti-join", job)
            same = " and ".join(
                f"kept.{named(column)} is not distinct from cast_to_type(missing.{key}, kept.{named(column)})"
                for column, key in zip(columns, keys, strict=True)
            )
            db.make(into, f"from ({left}) kept semi join ({_result(files)}) missing on {same}")

    def weigh(self, db: Tables, into: str, table: str, settings: dict[str, Any]) -> None:
        from splink.backends.spark import SparkAPI

        def job(session: "SparkSession") -> None:
            for name in ("pairs", "one_pair"):
                _read(session, files, name).createOrReplaceTempView(name)
            backend = SparkAPI(  # type: ignore[no-untyped-call]
                spark_session=session,
                break_lineage_method="persist",  # needs no checkpoint folder
                num_partitions_on_repartition=session.sparkContext.defaultParallelism,
                register_udfs_automatically=False,  # no text is compared there, so Splink's jar is not needed
            )
            _write(session.sql(weights_query(backend, "pairs", "one_pair", settings)), files)
            session.catalog.clearCache()

        with self._files() as files:
            db.save(f"from {table}", files / "pairs.parquet")
            db.save(f"from {table} limit 1", files / "one_pair.parquet")
            self.driver.run("scoring", job)
            db.make(into, _result(files))

    def try_folder(self, db: Tables) -> None:
        """Has a worker copy a file, so that a folder which it does not share fails before any work is done."""
        advice = f"Every worker must be able to read and write {self.folder.parent} under that path. Set spark.folder."
        with self._files() as files:
            db.save("select 1 as n", files / "trial.parquet")
            try:
                self.driver.run("trial", lambda session: _write(_read(session, files, "trial"), files))
            except JobFailed as failure:
                raise IngestError(f"{failure} {advice}") from failure
            if not _parts(files):
                raise IngestError(f"What a Spark worker wrote did not arrive here. {advice}")

    @contextmanager
    def _files(self) -> Iterator[Path]:
        with TemporaryDirectory(dir=self.folder, ignore_cleanup_errors=True) as files:
            yield Path(files)


@contextmanager
def open_spark(db: Tables, settings: Spark, folders: Folders) -> Iterator[SparkEngine]:
    """One Spark session, known to work. It leaves nothing in the shared folder."""
    default = folders.cache if folders.cache.is_dir() else folders.root  # `check` makes no cache/
    shared = folders.root / settings.folder if settings.folder else default
    if not shared.is_dir():
        raise IngestError(f"spark.folder: {shared} is not a folder. Make it, or mount it.")
    with (
        TemporaryDirectory(prefix="spark-", dir=shared, ignore_cleanup_errors=True) as folder,
        connect(settings, Path(folder)) as driver,
    ):
        engine = SparkEngine(driver, Path(folder))
        engine.try_folder(db)
        yield engine


def _keys_query(db: Tables, query: str, columns: Sequence[str]) -> str:
    types = db.column(f"select column_type from (describe select {', '.join(map(named, columns))} from ({query}))")
    keys = (
        f"{named(column)}{'::varchar' if kind in SENT_AS_TEXT else ''} as k{n}"
        for n, (column, kind) in enumerate(zip(columns, types, strict=True))
    )
    return f"select {', '.join(keys)} from ({query})"


def _read(session: "SparkSession", files: Path, table: str) -> "DataFrame":
    """Spark would take brackets in a folder's name for a pattern."""
    return session.read.parquet("file://" + re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", str(files / f"{table}.parquet")))


def _write(rows: "DataFrame", files: Path) -> None:
    rows.write.parquet(f"file://{files / 'result'}")


def _parts(files: Path) -> list[Path]:
    return sorted((files / "result").glob("*.parquet"))


def _result(files: Path) -> str:
    parts = ", ".join(map(exact_file, _parts(files)))
    return f"from read_parquet([{parts}], hive_partitioning = false)"
