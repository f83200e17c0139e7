"""Saves a small, used workspace in the current format, for test_saved_workspaces.py."""

import os
import shutil
import tempfile
from pathlib import Path

from support import JOBS, STAFF, UNITS, WORKS, Site

from ingest.state.database import FORMAT_VERSION

MORE_STAFF = "3,Pia,Halloway,FacultyMember,Reader,ph@example.edu,555-0103\n4,Per,Lund,FacultyMember,Reader,,\n"


def load(site):
    """Approves and applies, and loads the run's files into the dump."""
    site.apply()
    run, dump = max((site.folder / "approved").iterdir()), site.folder / "production.nt"
    before, add, retract = (
        set(path.read_text().splitlines(True)) for path in (dump, run / "add.nt", run / "retract.nt")
    )
    dump.write_text("".join(sorted(before - retract | add)))


def live_in(site):
    dump = site.folder / "production.nt"
    dump.touch()
    site.run("suppress", "staff:4")
    site.night()
    load(site)
    dump.write_text(dump.read_text().replace("555-0101", "555-0111").replace("555-0103", "555-0133"))
    site.change("staff", "555-0103", "555-0199").change("staff", "Professor,op", "Dean,op").night()
    site.run("reject", site.change_id("Pell, Osric"), "--note", "only acting")
    site.run("decide", site.questions[0]["id"], "vivo")
    site.run("override", "staff", "1", "email", "m.quaye@example.edu")
    site.change("works", "drained fens", "rewetted fens").night()
    site.run("approve", site.change_id("Quaye, Mirela"))


if __name__ == "__main__":
    os.environ["LOGNAME"] = "curator"
    with tempfile.TemporaryDirectory() as scratch:
        folder, dump = Path(scratch), 'kind = "dump"\npath = "production.nt"'
        live_in(Site(folder, production=dump, units=UNITS, staff=STAFF + MORE_STAFF, jobs=JOBS, works=WORKS))
        for disposable in ("cache", "approved"):
            shutil.rmtree(folder / disposable)
        archive = Path(__file__).with_name(f"format-{FORMAT_VERSION}")
        assert not archive.with_suffix(".zip").exists(), "this format has its workspace already"
        shutil.make_archive(str(archive), "zip", folder)
