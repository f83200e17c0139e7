"""Starts and ends Spark's Java process, and turns its waits and stack traces into messages."""

import logging
import os
import re
import shutil
import socket
import subprocess
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ingest.config.model import Spark
from ingest.errors import IngestError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

SECONDS_TO_CONNECT = 5
SECONDS_TO_STOP = 20
SEE_LOG = "VIVO_INGEST_DEBUG=1 shows Spark's log."
JAVA = "Install Java 17 or later, or point JAVA_HOME at it."


class JobFailed(IngestError):
    """Spark took the job and gave up on it."""


class Driver:
    """Spark waits for workers for ever, so its calls run in a second thread while the first keeps the time."""

    def __init__(self, settings: Spark, folder: Path) -> None:
        self.settings, self.folder = settings, folder
        self._gateway = _start_java()
        self._thread = ThreadPoolExecutor(1)
        self._session: SparkSession | None = None

    def run(self, name: str, job: Callable[["SparkSession"], None]) -> None:
        """Waits as long as the job has a worker. `name` is what Spark's own pages and logs call it."""
        running, last_served = self._thread.submit(self._run, name, job), time.monotonic()
        while not wait([running], timeout=1).done:
            if self.workers():
                last_served = time.monotonic()
            elif time.monotonic() - last_served > self.settings.timeout:
                raise IngestError(
                    f"{self.settings.master} gave no worker for {self.settings.timeout:g} seconds. Check that it is a "
                    "Spark master, and that its workers have cores and memory free and can reach this machine. "
                    "On a busy cluster, raise spark.timeout."
                )
        if error := running.exception():
            raise JobFailed(f"Spark failed on {self.settings.master}: {_cause(error)}. {SEE_LOG}") from error

    def workers(self) -> int:
        """How many executors serve this session now."""
        from py4j.protocol import Py4JError

        with suppress(Py4JError, OSError):  # if Java has gone, the job fails and says so
            if self._session:
                return len(self._session.sparkContext._jsc.sc().statusTracker().getExecutorInfos()) - 1
        return 0

    def close(self) -> None:
        from pyspark import SparkContext
        from pyspark.sql import SparkSession

        if self._session:
            with suppress(Exception), warnings.catch_warnings(action="ignore"):  # Java may have gone already
                self._session.stop()
        java = self._gateway.proc
        java.stdin.close()  # on this it leaves the cluster and ends, as it does if this process is killed
        try:
            java.wait(SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            java.kill()
            java.wait()
        self._thread.shutdown()
        self._gateway.close()
        # pyspark expects one Java process in a program's life, and a program may run many nights.
        SparkContext._gateway = SparkContext._jvm = SparkContext._active_spark_context = None
        SparkSession._instantiatedSession = SparkSession._activeSession = None

    def _run(self, name: str, job: Callable[["SparkSession"], None]) -> None:
        self._session = self._session or self._open_session()
        self._session.sparkContext.setJobDescription(name)
        job(self._session)

    def _open_session(self) -> "SparkSession":
        from pyspark import SparkConf, SparkContext
        from pyspark.sql import SparkSession

        conf = SparkConf(_jvm=self._gateway.jvm).setMaster(str(self.settings.master)).setAppName("vivo-ingest")
        conf.set("spark.sql.warehouse.dir", (self.folder / "warehouse").as_uri())
        conf.setIfMissing("spark.ui.enabled", "false")  # it would open a port that asks for no password
        return SparkSession(SparkContext(conf=conf, gateway=self._gateway))


@contextmanager
def connect(settings: Spark, folder: Path) -> Iterator[Driver]:
    """Looks first for the faults that Spark is slow to report."""
    if not find_spec("pyspark"):
        raise IngestError("engine = \"spark\" needs the extra of that name. Run: pip install 'vivo-ingest[spark]'")
    home = os.environ.get("JAVA_HOME")
    if not shutil.which(Path(home, "bin", "java") if home else "java"):
        raise IngestError(f"Spark needs Java, and there is none {'in JAVA_HOME' if home else 'on the PATH'}. {JAVA}")
    _reach(str(settings.master))
    logging.root.addFilter(_not_from_py4j)
    try:
        with closing(Driver(settings, folder)) as driver:
            yield driver
    finally:
        logging.root.removeFilter(_not_from_py4j)


def _not_from_py4j(record: logging.LogRecord) -> bool:
    """If Java ends during a call, py4j logs a traceback as well as raising the error."""
    return Path(record.pathname).parent.name != "py4j"


def _reach(master: str) -> None:
    """A master with standbys is a list of addresses, of which one must answer."""
    for address in master.removeprefix("spark://").split(","):
        host, _, port = address.rpartition(":")
        try:
            socket.create_connection((host.strip("[]"), int(port)), SECONDS_TO_CONNECT).close()
            return
        except (OSError, UnicodeError) as error:
            reason = getattr(error, "strerror", None) or error
    raise IngestError(f"Cannot reach the Spark master {master}: {reason}. Start it, or correct spark.master.")


def _start_java() -> Any:
    from pyspark.errors import PySparkRuntimeError
    from pyspark.java_gateway import launch_gateway

    log = 2 if os.environ.get("VIVO_INGEST_DEBUG") else subprocess.DEVNULL
    try:
        return launch_gateway(popen_kwargs={"stdout": log, "stderr": log})  # type: ignore[no-untyped-call]
    except PySparkRuntimeError as error:
        raise IngestError(f"Java could not start Spark. {JAVA} {SEE_LOG}") from error


def _cause(error: BaseException) -> str:
    """The innermost message of a Java stack trace."""
    text = str(error)
    messages = re.findall(r"^(?:Caused by: |: |Error was: )(?:[\w.$]+(?:Exception|Error): )*(.+)", text, re.MULTILINE)
    return (messages[-1] if messages else text.strip().partition("\n")[0] or type(error).__name__)[:300].rstrip(". ")
