"""Crashes, restored backups, full disks, and a real university's feeds."""

import resource
import signal
import subprocess
import sys
import threading
from pathlib import Path

from live.front import in_front_of

REPOSITORY = Path(__file__).resolve().parents[2]


def test_one_command_at_a_time_and_no_lock_outlives_a_kill(oxigraph, staged):
    sending, released = threading.Event(), threading.Event()

    def stall(request):
        if "update" in request.form:
            sending.set()
            released.wait()

    with in_front_of(oxigraph, stall) as front:
        site = staged("first", oxigraph, **front.settings)
        try:
            with site.started("apply"):
                assert sending.wait(120)
                assert "is running" in site.run("nightly", status=1)
                assert "is running" in site.run("apply", status=1)
        finally:
            released.set()
        assert site.last.status == -signal.SIGKILL
        assert "6 changes written" in site.run("apply")


def test_runs_lost_to_a_restored_backup_are_proposed_again(vivo, staged):
    site = staged("second", vivo)
    backup = vivo.triples()
    site.run("apply")
    wanted = vivo.triples()
    site.run("nightly")
    vivo.restore(backup)
    assert "nightly --restored" in site.run("nightly", status=1)
    site.plan("--restored")
    assert site.pending("feedback.csv")[1:] == []
    site.run("apply")
    assert vivo.triples() == wanted


def allow_only_small_files():
    resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))


def test_a_full_disk_leaves_the_last_night_intact(oxigraph, staged):
    site = staged("second", oxigraph)
    before = site.pending("add.nt"), site.run("status", "--json")
    site.feed(people=(site.folder / "people.csv").read_text(encoding="utf-8").replace("Reader", "Dean"))
    outcome = site.attempt("nightly", before=allow_only_small_files)
    assert outcome.status == 1 and "File too large" in outcome.err and outcome.err.count("\n") == 1
    assert (site.pending("add.nt"), site.run("status", "--json")) == before
    site.run("apply")
    assert sum('"Reader"' in triple for triple in oxigraph.triples()) == 6


def test_a_sample_of_random_faults_and_kills(shared):
    command = [sys.executable, REPOSITORY / "benchmarks" / "faults.py", "--trials", "4", "--shared", shared]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "4 of 4 trials ended as the undisturbed run did" in done.stdout, done.stdout + done.stderr
