import os
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parent.parent.parent / "shared"


@pytest.fixture(scope="session")
def shared():
    """Public data and tools that lie beside the checkout. Tests that need them skip without them, except in CI."""
    if not SHARED.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the folder ../shared")
    return SHARED


@pytest.fixture
def db():
    from ingest.tables import Tables

    with Tables() as tables:
        yield tables
