"""`train`: refits a kind's weights to the site's verdicts and, for authors, to the links that people made in VIVO."""

from typing import Any

from ingest.errors import UsageError, suggestion
from ingest.folders import Folders
from ingest.identity import identify
from ingest.identity.author_profiles import describe_bylines, describe_people, people_in_full
from ingest.identity.authors import credit_bylines
from ingest.identity.profiles import make_subject_rows, production_profiles, subject_profiles
from ingest.matching.job import KINDS
from ingest.matching.refit import refit
from ingest.night.awake import start_asleep, wake_all
from ingest.night.carried import load_last_night
from ingest.production.mirror import Mirror
from ingest.production.mirroring import mirror_of
from ingest.quality.intake import start_reading
from ingest.review.answers import load_answers
from ingest.shapes.catalog import load_catalog
from ingest.site import Site
from ingest.state.nights import Night
from ingest.state.report import source_reports
from ingest.tables import Tables

VERDICTS = """
    select subject as id, target as match, answer = 'same' as same from answers
    where answer in ('same', 'different', 'new')"""


def train(folders: Folders, kind: str, accept: bool) -> dict[str, Any]:
    """Returns the figures before and after. Nothing changes unless `accept` is given."""
    if kind not in KINDS:
        raise UsageError(f'There is no model for "{kind}". {suggestion(kind, KINDS)}')
    site = folders.site()
    night = folders.night()
    mirror = mirror_of(folders, site, night.number)
    with folders.locked(), folders.tables() as db:
        _identify_again(db, folders, site, night, mirror)
        (_label_bylines if kind == "authors" else _label_records)(db, site, kind)
        fitted = refit(db, kind, "incoming", "known", "labelled", models=site.models)
        labelled = db.value("select count(distinct id) from labelled where id in (select id from incoming)")
        if accept and site.models:
            site.models.mkdir(exist_ok=True)
            fitted.model.save(site.models / f"{kind}.json")
    figures = {
        name: found._asdict() | {"f1": found.f1} for name, found in (("before", fitted.before), ("after", fitted.after))
    }
    return {"kind": kind, "labelled": labelled, **figures, "defaults": fitted.defaults, "accepted": accept}


def _identify_again(db: Tables, folders: Folders, site: Site, night: Night, mirror: Mirror) -> None:
    load_catalog(db, site.shapes)
    load_last_night(db, night)
    load_answers(db, folders.database, night.report["last_answer"], night.report["began"])
    mirror.load_classes(db)
    mirror.attach(db, site.shapes)
    start_asleep(db)
    wake_all(db)
    start_reading(db, site.shapes, {name: source.origin for name, source in source_reports(night.report).items()})
    for table in ("records", "cells", "decided"):
        db.make(table, f"from last_{table}")
    identify(db, site)
    credit_bylines(db, site, rematch=False)


def _label_bylines(db: Tables, _site: Site, _kind: str) -> None:
    """Links that we wrote teach nothing new.

    Half of the works with found links are hidden from the profiles, to be asked.
    """
    db.make(
        "labelled",
        f"""
        {VERDICTS}
        union select byline::varchar, person, false from not_them
        union select byline::varchar, agent, true from credits join ledger on entity = part and value = agent
            where not written and family is not null and digest(credits.owner) % 2 = 0""",
    )
    db.make("unmatched", "from credits where byline::varchar in (select id from labelled)")
    db.materialize("rows_authorships")
    db.run("delete from rows_authorships where work in (select owner from unmatched)")
    describe_bylines(db)
    describe_people(db)
    db.make("known", people_in_full("select id from known"))
    db.make("incoming", "from described")


def _label_records(db: Tables, site: Site, name: str) -> None:
    kind = site.shapes.kinds[name]
    db.make("labelled", VERDICTS)
    db.make(
        "profiled",
        "select record from subjects where kind = $kind and record::varchar in (select id from labelled)",
        kind=name,
    )
    make_subject_rows(db, kind, "profiled")
    db.make("incoming", f"select record::varchar as id, * exclude (record) from ({subject_profiles(kind)})")
    db.make("known", production_profiles(kind))
