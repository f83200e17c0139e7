"""Matches journals by ISSN, then by title. With no known journals, it groups the incoming spellings of each one."""

from ingest.matching.decisions import decide, link_by_identifier, rank
from ingest.matching.job import Job
from ingest.matching.journals.comparison import FIELDS
from ingest.matching.journals.grouping import group_spellings
from ingest.matching.journals.pairs import compare_titles, read_journals, score_pairs
from ingest.matching.model import load_model
from ingest.pipeline.tables import Tables

__all__ = ["FIELDS", "match"]

SAME_ISSN = """select a.id, b.id as match, 'ISSN' as field, 'same ISSN' as says
    from (select id, unnest(issns) as issn from m_incoming) a
    join (select id, unnest(issns) as issn from m_known) b using (issn)"""


def match(db: Tables, job: Job) -> None:
    if job.known is None:
        group_spellings(db, job)
    elif job.has_known(db):
        read_journals(db, job.incoming, "m_incoming")
        read_journals(db, job.known, "m_known")
        link_by_identifier(db, job, SAME_ISSN)
        db.run(f"delete from m_incoming where id in (select id from {job.into})")
        if not job.identifiers_only and compare_titles(db):
            model = load_model(job.kind, FIELDS, job.models)
            score_pairs(db, model)
            rank(db, job)
            decide(db, job, model)
