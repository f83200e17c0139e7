import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import traceback
from contextlib import closing
from pathlib import Path

import pytest

from ingest.errors import InputError
from ingest.sources import database
from ingest.sources.database import fetch_query, reach
from ingest.sources.formats.table import read_table

PASSWORD = "p@ss/w:rd%41#"


@pytest.fixture(scope="module")
def postgres():
    """The address of a server of the tests' own, on loopback."""
    programs = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if programs is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Debian's postgresql package")
    user = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root
    with tempfile.TemporaryDirectory() as folder:

        def run(program, *arguments):
            subprocess.run([programs.with_name(program), "-D", "data", *arguments], cwd=folder, user=user, check=True)

        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)
        run("initdb", "-U", "reader", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "-N")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        run("pg_ctl", "-l", "log", "-w", "-o", f"-h 127.0.0.1 -p {port} -k '' -F", "start")
        yield f"postgresql://reader:${{HR_PASSWORD}}@127.0.0.1:{port}/postgres"
        run("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture
def sqlite(tmp_path):
    with closing(sqlite3.connect(tmp_path / "hr.db")) as connection:
        connection.executescript(
            "create table staff (id, name); insert into staff values ('007', 'Żaneta'), (8.0, null)"
        )
    return f"sqlite:///{tmp_path}/hr.db"


@pytest.fixture
def fetched(db, tmp_path, monkeypatch):
    monkeypatch.setenv("HR_PASSWORD", PASSWORD)

    def fetch(url, query):
        fetch_query(url, query, tmp_path / "rows.parquet")
        headers = read_table(db, tmp_path / "rows.parquet", "grid").headers
        return headers, db.tuples("select * exclude (line) from grid order by line")

    return fetch


def test_sqlite(fetched, sqlite):
    assert fetched(sqlite, "select * from staff") == (["id", "name"], [("007", "Żaneta"), ("8", None)])
    assert fetched(sqlite, "select id from staff where name like ':x%'") == (["id"], [])
    assert reach(sqlite).startswith("sqlite 3.")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("select * from staf", "no such table"),
        ("select id, id from staff", "2 columns"),
        ("delete from staff", "readonly"),
    ],
)
def test_a_failed_query_leaves_the_last_result(fetched, sqlite, tmp_path, query, message):
    fetched(sqlite, "select * from staff")
    before = (tmp_path / "rows.parquet").read_bytes()
    with pytest.raises(InputError, match=message):
        fetched(sqlite, query)
    assert (tmp_path / "rows.parquet").read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["hr.db", "rows.parquet"]


def test_a_missing_sqlite_file_is_not_made(tmp_path):
    with pytest.raises(InputError, match="unable to open"):
        reach(f"sqlite:///{tmp_path}/missing.db")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("sqlite:///${NO_SUCH_NAME}", "NO_SUCH_NAME, which is not set"),
        ("hr.db", "wrong form"),
        ("nosuchdb://", "driver"),
    ],
)
def test_a_wrong_url(url, message):
    with pytest.raises(InputError, match=message):
        reach(url)


def test_postgres_values_become_text(fetched, postgres):
    query = """select date '2020-02-03' as a, timestamp '2020-02-03' as b, timestamp '2020-02-03 04:05' as c,
        1200.00 as d, 0.250 as e, 1e15::float8 as f, true as g,
        array['x', null, 'y'] as h, '李 100%' as i, null as j;"""
    row = (
        "2020-02-03",
        "2020-02-03",
        "2020-02-03T04:05:00",
        "1200",
        "0.25",
        "1" + "0" * 15,
        "true",
        "x||y",
        "李 100%",
        None,
    )
    assert fetched(postgres, query)[1] == [row]
    assert reach(postgres).startswith("postgresql ")


def test_postgres_result_in_several_batches(fetched, postgres, monkeypatch):
    monkeypatch.setattr(database, "BATCH_ROWS", 7)
    assert fetched(postgres, "select generate_series(1, 30)")[1] == [(str(n),) for n in range(1, 31)]
    with pytest.raises(InputError, match="division by zero"):
        fetched(postgres, "select 1 / (5000 - n) from generate_series(1, 6000) n")


def test_postgres_is_not_written_to(fetched, postgres):
    with pytest.raises(InputError, match="read-only"):
        fetched(postgres, "select 1 from pg_authid for update")


def test_no_error_shows_the_password(postgres, monkeypatch):
    monkeypatch.setenv("HR_PASSWORD", secret := "wr@ng/" + "secret")
    with pytest.raises(InputError, match="password authentication failed") as caught:
        reach(postgres)
    assert secret[-6:] not in "".join(traceback.format_exception(caught.value.with_traceback(None)))
