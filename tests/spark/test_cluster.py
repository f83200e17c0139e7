import json
import re
from collections import defaultdict

from support import JOBS, STAFF, UNITS, WORKS, Site

from ingest.night.spark import chosen_engine
from ingest.pipeline.engine import Engine
from ingest.site.folders import Folders

KEY = 'iri_key = "pinned"'
LATER_WORKS = (
    'W2,Peat mosses and the carbon of fens,"Quaye, M.|Brandt, Ilse",Field Not.,,2022,\n'
    'W3,Catalysts for a cleaner nitrogen cycle,"Pell, O.|Øvrebø, Żaneta",Field Notes,1234-5679,2023,10.5555/w3\n'
)


def on_spark(master, folder):
    return {"": f'{KEY}\nengine = "spark"\n[spark]\nmaster = "{master}"\nfolder = "{folder}"\ntimeout = 300'}


def pending(site):
    files = {path.name: path.read_bytes() for path in (site.folder / "pending").iterdir()}
    return files | {"summary.md": re.sub(rb"\d{4}-\d\d-\d\d \d\d:\d\d", b"", files["summary.md"])}


def executors_by_step(log):
    """From Spark's own record of a session: which executors finished tasks for each step."""
    steps, executors = {}, defaultdict(set)
    for event in map(json.loads, log.read_text().splitlines()):
        if event["Event"] == "SparkListenerJobStart":
            steps |= dict.fromkeys(event["Stage IDs"], event["Properties"].get("spark.job.description"))
        elif event["Event"] == "SparkListenerTaskEnd" and event["Task End Reason"]["Reason"] == "Success":
            executors[steps[event["Stage ID"]]].add(event["Task Info"]["Executor ID"])
    return executors


def test_nights_on_spark_leave_the_same_pending_files(master, events, tmp_path):
    shared = tmp_path / "shared [1] 100%"
    shared.mkdir()
    feeds = {"units": UNITS, "staff": STAFF, "jobs": JOBS, "works": WORKS}
    here = Site(tmp_path / "here", settings={"": KEY}, **feeds)
    there = Site(tmp_path / "there", settings=on_spark(master, shared), **feeds)
    for site in (here, there):
        site.night()
    assert pending(there) == pending(here)

    for site in (here, there):
        site.apply().edit('?x vcard:title "Professor"@en-US', '?x vcard:title "Dean"@en-US')
        site.feed(works=WORKS + LATER_WORKS).change("staff", "Lecturer", "Reader").change("staff", "Professor", "Chair")
        site.night()
    assert pending(there) == pending(here)
    assert there.pending("add.nt") and there.pending("retract.nt") and there.questions

    _, second = map(executors_by_step, sorted(events.iterdir()))  # one session a night
    assert second["scoring"] == {"0", "1"}
    assert second["anti-join"] and second["anti-join"] <= {"0", "1"}
    assert list(shared.iterdir()) == []


def test_both_engines_keep_the_same_rows(master, events, db, tmp_path):
    db.make(
        "tonight",
        """select nullif(n % 50, 7) as id, ['', 'é', 'É', 'e '][n % 4 + 1] as "a.text", (1::hugeint << 100) + n as huge,
        [n] as carried from range(100) t(n), range(2)""",
    )
    cases = [("carried[1] < 30", ["id", "a.text"], 140 + 2), ("carried[1] <> 3", ["huge"], 2), ("true", ["huge"], 0)]
    folders = Folders(Site(tmp_path / "site", settings=on_spark(master, tmp_path)).folder)
    with chosen_engine(db, folders.site().config, folders):
        for before, columns, count in cases:
            db.engine.anti_join(db, "there", "from tonight", f"from tonight where {before}", columns)
            Engine().anti_join(db, "here", "from tonight", f"from tonight where {before}", columns)
            assert db.rows("from there order by huge") == db.rows("from here order by huge")
            assert db.value("select count(*) from there") == count
    (log,) = events.iterdir()
    assert executors_by_step(log)["anti-join"]
