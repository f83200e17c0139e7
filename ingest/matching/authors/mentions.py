"""Reads tonight's mentions and the known people's rows."""

from ingest.matching.contacts import emails_sql, orcid_sql
from ingest.matching.job import Job, input_sql
from ingest.matching.names import WRITTEN_SQL
from ingest.tables import Tables

NAME = ("name", "given_name", "middle_name", "family_name")
TEXTS = (*NAME, "work", "title", "venue", "year", "affiliation", "email", "orcid", "home")
MOST_COAUTHORS = 50
"""Sharing a name far down a very long author list says little, and costs much."""


def read_mentions(db: Tables, job: Job) -> None:
    """Makes m_mentions, m_persons and m_rows (the known rows), numbered in an order that row order cannot change."""
    # Without a `work`, mentions with the same title, year and authors are of one paper.
    # One that is listed twice counts as two.
    authors = f"list_sort([fold(author) for author in coauthors[:{MOST_COAUTHORS}] || [name]])"
    same_paper = f"hash(title, year, {authors}, row_number() over (partition by title, name, coauthors order by id))"
    db.make(
        "m_mentions",
        f"""select id, row_number() over (order by id)::integer as mention, {WRITTEN_SQL} as written,
            case when work is not null then hash(work) when title is not null then {same_paper} else hash(id, 0) end
                as work,
            {_details_sql()}, {emails_sql("email")} as own_emails
        from ({input_sql(db, job.incoming, TEXTS, ["coauthors"])})""",
    )
    db.make(
        "m_rows",
        f"""select id, {WRITTEN_SQL} as written, {orcid_sql("orcid")} as orcid, {emails_sql("email")} as emails,
            lower(home) = 'true' as home, if(home is not null and title is null, affiliation, null) as units
        from ({input_sql(db, job.known, TEXTS)}) group by all""",
    )
    db.make(
        "m_persons",
        """select id, row_number() over (order by id)::integer as person, coalesce(bool_or(home), false) as home,
            list(distinct orcid) filter (orcid is not null) as orcids
        from m_rows group by id""",
    )


def read_papers(db: Tables, job: Job) -> None:
    """Makes m_papers: the known rows of the people who are candidates, numbered below zero to differ from mentions."""
    db.make(
        "m_papers",
        f"""select -row_number() over ()::integer as mention, person, {WRITTEN_SQL} as written,
            hash(title, venue, year, coauthors[:{MOST_COAUTHORS}], person) as work, {_details_sql()},
            title is not null or venue is not null or coauthors <> [] as is_paper
        from (
            select k.* replace (if(k.home = 'true' and title is null, null, affiliation) as affiliation), person
            from ({input_sql(db, job.known, TEXTS, ["coauthors"])}) k join m_persons using (id)
            where person in (select person from m_fits))""",
    )


def _details_sql() -> str:
    return rf"""coauthors[:{MOST_COAUTHORS}] as coauthors, title, venue, affiliation,
        try_cast(regexp_extract(year, '\d{{4}}') as integer) as year, {orcid_sql("orcid")} as orcid,
        {emails_sql("concat_ws(' ', email, affiliation)")} as emails"""
