"""Matches person records from a feed with known people."""

from dataclasses import replace

from ingest.matching.decisions import decide, link_by_identifier, rank
from ingest.matching.job import Job
from ingest.matching.linkage import Linkage
from ingest.matching.model import has_own_model, load_model
from ingest.matching.people.fields import FIELDS, doubt_sql, own_field
from ingest.matching.people.own_columns import learn_weights, own_columns
from ingest.matching.people.prepared import SAME_IDENTIFIER, prepare, read_people
from ingest.pipeline.tables import Tables

__all__ = ["FIELDS", "match"]


def match(db: Tables, job: Job) -> None:
    if job.known is None or not job.has_known(db):
        return
    columns = own_columns(db, job.incoming, job.known)
    read_people(db, job.incoming, "m_records", columns)
    read_people(db, job.known, "m_people", columns)
    if db.has("from m_records where orcid is not null or identifiers <> []"):
        link_by_identifier(db, job, SAME_IDENTIFIER)
    if job.identifiers_only or not db.has(f"from m_records anti join {job.into} using (id)"):
        return
    if not prepare(db, job, len(columns)):
        return
    own_fields = [own_field(n, column) for n, column in enumerate(columns, 1)]
    linkage = Linkage(load_model(job.kind, [*FIELDS, *own_fields], job.models), ("m_incoming", "m_known"))
    if not has_own_model(job.kind, job.models):
        linkage = replace(linkage, model=learn_weights(db, linkage, own_fields))
    job.predict(db, linkage)
    rank(db, job)
    decide(db, job, linkage.model, unless=doubt_sql(job, own_fields))
