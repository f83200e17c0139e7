"""`train`: refits a kind's weights to the site's verdicts and, for authors, to the links that people made in VIVO."""

from typing import Any

from ingest.catchup.decisions import give_answers, give_suppressions
from ingest.errors import UsageError, suggestion
from ingest.identity.bylines.profiles import describe_bylines, describe_people, people_in_full
from ingest.identity.profiles import make_record_rows, production_profiles, record_profiles
from ingest.matching.job import KINDS, LINKED_BY_SPLINK
from ingest.matching.refit import refit
from ingest.night.inputs import IN_STATE, start_night
from ingest.pipeline.memory import Memory, recall
from ingest.pipeline.runner import Runner
from ingest.pipeline.tables import Tables
from ingest.production.mirror import Mirror
from ingest.production.mirroring import mirror_of
from ingest.site import Site
from ingest.site.folders import Folders
from ingest.state.nights import Night
from ingest.state.report import source_reports
from ingest.state.tables import FINDINGS

ANSWERED = """
    select subject as id, target as match, answer = 'same' as same from record_answers
    where answer in ('same', 'different', 'new')"""
PROFILED = (
    "record_answers",
    "records",
    "cells",
    "cells_to_resolve",
    "links",
    "referred",
    "names",
    "other_names",
    "accumulators",
)


def train(folders: Folders, kind: str, accept: bool) -> dict[str, Any]:
    """Returns the figures before and after. Nothing changes unless `accept` is given."""
    if kind not in KINDS:
        raise UsageError(f'There is no model for "{kind}". {suggestion(kind, KINDS)}')
    site = folders.site()
    night = folders.night()
    mirror = mirror_of(folders, site, night.number)
    charts = folders.cache / "training" / kind if kind in LINKED_BY_SPLINK else None
    with folders.locked(), folders.tables() as db:
        runner = _last_night_again(db, folders, site, night, mirror)
        (_label_bylines if kind == "authors" else _label_records)(runner, site, kind)
        fitted = refit(db, kind, "incoming", "known", "labelled", models=site.models, charts=charts)
        labelled = db.value("select count(distinct id) from labelled where id in (select id from incoming)")
        if accept and site.models:
            site.models.mkdir(exist_ok=True)
            fitted.model.save(site.models / f"{kind}.json")
    figures = {
        name: found._asdict() | {"f1": found.f1} for name, found in (("before", fitted.before), ("after", fitted.after))
    }
    outcome = {"defaults": fitted.defaults, "accepted": accept, "charts": charts and str(charts)}
    return {"kind": kind, "labelled": labelled, **figures, **outcome}


def _last_night_again(db: Tables, folders: Folders, site: Site, night: Night, mirror: Mirror) -> Runner:
    """Its records and production, with the answers given since."""
    runner = start_night(db, site)
    recall(runner, IN_STATE, night.folder, Memory("last night"))
    mirror.give(runner, site.shapes)
    give_answers(runner, folders.database, night.report["last_answer"], night.report["began"])
    give_suppressions(runner, folders.database)
    runner.give_values(origins={name: source.origin for name, source in source_reports(night.report).items()})
    for name, saved in (("read_records", "records"), ("read_cells", "cells"), ("all_ledger", "ledger")):
        runner.give_query(name, f"from {night.table(saved)}")
    runner.give_rows("read_findings", FINDINGS)
    runner.give_rows("unread_sources", "source varchar")
    return runner


def _label_bylines(runner: Runner, _site: Site, _kind: str) -> None:
    """Links that we wrote teach nothing. Half of the other linked works are hidden from the profiles, to be asked."""
    db = runner.db
    runner.need(
        "credits", "aligned_bylines", "byline_answers", "not_them", "ledger", "staff", "local_people", "gone", *PROFILED
    )
    db.make(
        "labelled",
        """
        select byline::varchar as id, target as match, answer = 'same' as same from byline_answers
        union select byline::varchar, person, false from not_them
        union select byline::varchar, agent, true from credits join ledger on entity = part and value = agent
            where not written and family is not null and digest(credits.root) % 2 = 0""",
    )
    db.make("asked", "from credits where byline::varchar in (select id from labelled)")
    db.materialize("rows_authorships")
    db.run("delete from rows_authorships where work in (select root from asked)")
    describe_bylines(db, "asked")
    describe_people(db)
    db.make("known", people_in_full("select id from known"))
    db.make("incoming", "from described")


def _label_records(runner: Runner, site: Site, name: str) -> None:
    db, kind = runner.db, site.shapes.kinds[name]
    runner.need("records_to_resolve", "pointers", "earlier_names", *PROFILED)
    db.run("create or replace view linked as from links; create or replace view referred_so_far as from referred")
    db.make("labelled", ANSWERED)
    db.make(
        "profiled",
        "select record from records_to_resolve where kind = $kind and record::varchar in (select id from labelled)",
        kind=name,
    )
    make_record_rows(db, kind, "profiled")
    db.make("incoming", f"select record::varchar as id, * exclude (record) from ({record_profiles(kind)})")
    db.make("known", production_profiles(kind))
