"""Finds the records of one work, among the incoming ones and in production."""

from ingest.matching.clusters import answer_by_clusters, answer_rest_as_own_clusters
from ingest.matching.evidence import scored_fields_sql
from ingest.matching.job import Job
from ingest.matching.linkage import Linkage
from ingest.matching.model import load_model
from ingest.matching.publications.candidates import find_candidates
from ingest.matching.publications.comparison import APART, FIELDS
from ingest.matching.publications.pairs import prepare
from ingest.pipeline.tables import Tables

__all__ = ["FIELDS", "match"]


def match(db: Tables, job: Job) -> None:
    if not (find_candidates(db, job) and prepare(db)):
        answer_rest_as_own_clusters(db, job)
        return
    model = load_model(job.kind, FIELDS, job.models)
    job.predict(db, Linkage(model, ("m_records",)))
    links = f"""select s.id, match, known, weight, probability, {scored_fields_sql(model)} as findings,
        ({APART}) and probability < {model.review_at} as apart
        from m_scored s join m_records on unique_id = unique_id_r"""
    answer_by_clusters(db, job, model, links)
