"""Times a whole process."""

import compileall
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ingest.model.shipped import PACKAGE

compileall.compile_dir(PACKAGE, quiet=1)  # as pip has done for the peers, and would for a wheel of ours

COMMAND = Path(sys.executable).with_name("vivo-ingest")


class Cost(NamedTuple):
    seconds: float
    peak_gb: float


def measure(command: Sequence[str | Path]) -> Cost:
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"Failed: {command}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 2**20)
