import pytest
from live import rig

from ingest.production import base


@pytest.fixture(scope="session")
def running_store():
    with rig.oxigraph() as server:
        yield server


@pytest.fixture
def store(running_store, monkeypatch):
    """An empty SPARQL server on loopback."""
    monkeypatch.setattr(base, "FIRST_PAUSE", 0.001)
    for name in ("STAGING_USER", "STAGING_PASSWORD"):
        monkeypatch.delenv(name, raising=False)
    running_store.update("DROP ALL")
    return running_store
