import os
from pathlib import Path

import duckdb
import pytest
from support import JOBS, STAFF, UNITS, WORKS, Site

from ingest.pipeline.runner import Runner
from ingest.pipeline.supervising import supervised

Runner.supervisor = supervised  # every night in the tests checks that its steps keep to their declarations
SHARED = Path(__file__).resolve().parent.parent.parent / "shared"
if "PYTEST_XDIST_WORKER" in os.environ:
    # CI's allocator is for the workers, not for the servers and browsers that they start.
    os.environ.pop("LD_PRELOAD", None)


@pytest.fixture(scope="session")
def shared():
    """Public data and tools that lie beside the checkout. Tests that need them skip without them, except in CI."""
    if not SHARED.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the folder ../shared")
    return SHARED


@pytest.fixture(autouse=True)
def one_thread(request, monkeypatch):
    """On a few rows, DuckDB's threads only slow the other workers down. Tests on real data keep them."""
    if "shared" not in request.fixturenames:
        connect = duckdb.connect
        monkeypatch.setattr(duckdb, "connect", lambda *path, config=(): connect(*path, config=dict(config, threads=1)))


@pytest.fixture
def db():
    from ingest.pipeline.tables import Tables

    with Tables() as tables:
        yield tables


@pytest.fixture
def new_site(tmp_path):
    """Makes a site from feeds given as text."""
    return lambda **options: Site(tmp_path / "site", **options)


@pytest.fixture(scope="session")
def settled_site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("settled"), units=UNITS, staff=STAFF, jobs=JOBS, works=WORKS).settle()
    site.night()  # it takes in the run, which each test would else have to
    return site


@pytest.fixture
def site(settled_site, tmp_path):
    """Two units, two people with a position each, and one work, all applied, and seen so by a second night."""
    return settled_site.copy(tmp_path / "site")


def pytest_make_parametrize_id(val, argname):
    """Packed bytes hold the time of packing, and parallel workers must agree on every test's name."""
    return argname if isinstance(val, bytes) else None
