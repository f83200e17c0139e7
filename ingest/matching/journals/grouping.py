"""Groups incoming journals among themselves, so that a night mints one journal for its many spellings."""

from ingest.matching.clusters import answer_by_clusters
from ingest.matching.decisions import rank
from ingest.matching.evidence import IDENTIFIER_WEIGHT, finding_sql, scored_fields_sql
from ingest.matching.job import Job
from ingest.matching.journals.comparison import FIELDS
from ingest.matching.journals.pairs import compare_titles, read_journals, score_pairs
from ingest.matching.model import Model, load_model
from ingest.pipeline.tables import Tables

# A group looks only to those that rank above it: with an ISSN, then with a fuller title.
UPWARDS = "(len(b.issns) > 0, b.fullness, a.id) > (len(a.issns) > 0, a.fullness, b.id)"


def group_spellings(db: Tables, job: Job) -> None:
    model = load_model(job.kind, FIELDS, job.models)
    read_journals(db, job.incoming, "m_mentions")
    _find_leaders(db, by_title=not job.identifiers_only)
    finding = finding_sql("field", "'same ' || field")
    links = f"""select id, leader as match, false as known, {IDENTIFIER_WEIGHT} as weight, 1 as probability,
        false as apart, {finding} as findings from m_leaders where id <> leader"""
    if not job.identifiers_only and _rank_groups(db, job, model):
        links += f""" union all select id, match, false, weight, probability,
            issns_differ and probability < {model.review_at}, {scored_fields_sql(model)} from m_ranked"""
    answer_by_clusters(db, job, model, links, directed=True)


def _find_leaders(db: Tables, *, by_title: bool) -> None:
    """Makes m_leaders(id, leader, field): the least id linked by ISSNs or, lacking any, with the same title."""
    db.make(
        "m_leaders",
        f"""select distinct id, id as leader, if(len(issns) > 0, 'ISSN', 'title') as field,
            unnest(case when len(issns) > 0 then issns when {by_title} then ['title ' || lower(title)] end) as key
        from m_mentions""",
    )
    lower = """select id, min(least) as least
        from (select id, leader, min(leader) over (partition by key) as least from m_leaders where key is not null)
        where least < leader group by id"""
    while db.value(f"update m_leaders set leader = least from ({lower}) l where m_leaders.id = l.id"):
        pass


def _rank_groups(db: Tables, job: Job, model: Model) -> bool:
    """Makes m_ranked: for each group, the others whose title may be a spelling of its own."""
    db.make(
        "m_known",
        """select leader as id, unnest(list_distinct(list(title))) as title, max(length(fold(title))) as fullness,
            list_distinct(flatten(list(distinct issns))) as issns
        from m_mentions join m_leaders using (id) group by leader""",
    )
    db.make("m_incoming", "from m_known")
    if not compare_titles(db, among_themselves=True):
        return False
    score_pairs(db, model, UPWARDS)
    # Two spellings of one journal must not compete for a third, so only the higher one stays a candidate.
    db.run(f"""delete from m_scored s where exists (
        from m_scored higher join m_scored between_them on between_them.match = higher.match
        where higher.id = s.id and between_them.id = s.match and between_them.probability >= {model.match_at}
            and higher.probability >= least(s.probability, {model.match_at}))""")
    rank(db, job)
    return True
