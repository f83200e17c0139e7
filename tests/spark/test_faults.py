import socket
import subprocess
import sys

import pytest


@pytest.fixture
def port():
    """Ours, and refusing connections until it is told to listen."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held


def choose_spark(site, port, more=""):
    site.settings[""] = f'engine = "spark"\n[spark]\nmaster = "spark://127.0.0.1:{port.getsockname()[1]}"\n{more}'
    site.feed()


def files(site):
    return {path: path.read_bytes() for path in site.folder.rglob("*") if path.is_file()}


def refused_night(site, capfd):
    before = files(site)
    message = site.run("nightly", expect=1)
    assert files(site) == before and not list(site.folder.rglob("spark-*"))
    assert len(message.splitlines()) == 1 and capfd.readouterr() == ("", "")
    return message


def test_without_the_extra(site, port, monkeypatch, capfd):
    choose_spark(site, port)
    monkeypatch.setitem(sys.modules, "pyspark", None)
    assert "pip install 'vivo-ingest[spark]'" in refused_night(site, capfd)


def test_without_a_java_that_works(site, port, events, tmp_path, monkeypatch, capfd):
    choose_spark(site, port)
    port.listen()
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    assert "there is none in JAVA_HOME" in refused_night(site, capfd)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/java").write_text("#!/bin/sh\necho java.lang.UnsupportedClassVersionError >&2\nexit 1\n")
    (tmp_path / "bin/java").chmod(0o700)
    assert "Install Java 17 or later" in refused_night(site, capfd)


def test_a_master_that_is_down_fails_the_night_and_the_check(site, port, events, capfd):
    choose_spark(site, port)
    assert "Cannot reach the Spark master" in refused_night(site, capfd)
    results = {row["name"]: row for row in site.json("check", expect=1)}
    assert [name for name, row in results.items() if not row["ok"]] == ["spark"]
    assert "Cannot reach the Spark master" in results["spark"]["message"]


def test_a_master_that_never_gives_a_worker(site, port, events):
    choose_spark(site, port, "timeout = 3")
    port.listen()
    before = files(site)
    # In a process of its own, because pytest would catch what a library logs.
    night = subprocess.run(
        [sys.executable, "-m", "ingest", "-C", site.folder, "nightly"], capture_output=True, text=True
    )
    (message,) = night.stderr.splitlines()
    assert night.returncode == 1 and "gave no worker for 3 seconds" in message
    assert files(site) == before


def test_a_shared_folder_that_is_not_mounted(site, port, capfd):
    choose_spark(site, port, 'folder = "unmounted"')
    assert "unmounted is not a folder" in refused_night(site, capfd)


@pytest.mark.parametrize(
    ("settings", "mistake"),
    [
        ("", "spark.master: is missing"),
        ('master = "spark://me:hunter2@127.0.0.1:7077"', "spark.master: has the wrong form"),
        ('master = "spark://127.0.0.1:70777"', "spark.master: has the wrong form"),
        ('password = "hunter2"', "spark.password: no such setting"),
    ],
)
def test_mistakes_in_the_settings(new_site, settings, mistake):
    message = new_site(settings={"": f'engine = "spark"\n[spark]\n{settings}'}).run("nightly", expect=2)
    assert mistake in message and "hunter2" not in message
