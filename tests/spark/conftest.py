import os
import shutil
from importlib.util import find_spec

import pytest
from spark import cluster

# These processes are too short-lived to gain from Java's optimizing compiler or from a parallel collector.
QUICK_JAVA = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"


@pytest.fixture(scope="session")
def spark_folder(tmp_path_factory):
    if not (find_spec("pyspark") and shutil.which("java")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs pyspark and Java")
    return tmp_path_factory.mktemp("spark")


@pytest.fixture
def events(spark_folder, tmp_path, monkeypatch):
    """Sets Spark up for the commands of one test, and gives the folder in which each session logs its tasks."""
    folder = tmp_path / "events"
    folder.mkdir()
    defaults = {
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": folder.as_uri(),
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
        "spark.cores.max": 2,
        "spark.scheduler.minRegisteredResourcesRatio": 1,
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "300s",
        "spark.locality.wait": 0,
    }
    for name, value in (cluster.environment(tmp_path, defaults) | {"JAVA_TOOL_OPTIONS": QUICK_JAVA}).items():
        monkeypatch.setenv(name, value)
    return folder


@pytest.fixture(scope="session")
def master(spark_folder):
    with cluster.running(
        spark_folder, cluster.environment(spark_folder, {}) | {"JAVA_TOOL_OPTIONS": QUICK_JAVA}
    ) as url:
        yield url
