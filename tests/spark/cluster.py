"""A standalone Spark master with two workers on loopback. The benchmark uses it too."""

import os
import re
import subprocess
import time
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path

LOOPBACK = {"SPARK_LOCAL_IP": "127.0.0.1", "SPARK_LOCAL_HOSTNAME": "127.0.0.1"}


def environment(folder, defaults):
    """The variables under which Spark stays on loopback and takes `defaults` as its spark-defaults.conf."""
    (folder / "spark-defaults.conf").write_text("".join(f"{key} {value}\n" for key, value in defaults.items()))
    return LOOPBACK | {"SPARK_CONF_DIR": str(folder), "SPARK_LOCAL_DIRS": str(folder)}


@contextmanager
def running(folder, variables, memory="1g"):
    """Yields the master's URL once both workers, of one core each, have joined it."""
    with ExitStack() as stack:

        def start(name, role, *arguments):
            home = Path(find_spec("pyspark").origin).parent
            command = [home / "bin/spark-class", f"org.apache.spark.deploy.{role}", "--host", "127.0.0.1"]
            process = subprocess.Popen(
                [*command, "--port", "0", "--webui-port", "0", *arguments],
                env=os.environ
                | variables
                | {"SPARK_HOME": str(home), "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false"},
                cwd=folder,
                stdout=stack.enter_context((folder / f"{name}.log").open("w")),
                stderr=subprocess.STDOUT,
            )
            stack.callback(process.wait)
            stack.callback(process.terminate)
            return process, folder / f"{name}.log"

        url = _logged(*start("master", "master.Master"), r"Starting Spark master at (\S+)")
        workers = [
            start(name, "worker.Worker", "--cores", "1", "--memory", memory, "--work-dir", folder / name, url)
            for name in ("worker-1", "worker-2")
        ]
        for worker in workers:
            _logged(*worker, "(Successfully registered)")
        yield url


def _logged(process, log, pattern):
    deadline = time.monotonic() + 300
    while not (found := re.search(pattern + r"\s", log.read_text())):
        if process.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"Spark did not start:\n{log.read_text()}")
        time.sleep(0.2)
    return found[1]
