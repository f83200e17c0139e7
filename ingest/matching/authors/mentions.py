"""Reads tonight's mentions and the known people's rows."""

from ingest.matching.contacts import emails_sql, orcid_sql
from ingest.matching.job import Job, input_sql
from ingest.matching.names import WRITTEN_SQL
from ingest.pipeline.tables import Tables

NAME = ("name", "given_name", "middle_name", "family_name")
TEXTS = (*NAME, "work", "title", "venue", "year", "affiliation", "email", "orcid", "home")
IS_PROFILE = "lower(home) = 'true' and title is null"
MOST_COAUTHORS = 50
"""Sharing a name far down a very long author list says little, and costs much."""


def number_sql(text: str) -> str:
    """A number that stands for the text during one call."""
    return f"(nullif(quick_hash({text}), quick_hash(null::varchar)) >> 1)::bigint"


def read_mentions(db: Tables, job: Job) -> None:
    """Makes m_mentions, m_persons and m_rows (the known rows). People are numbered in the order of their ids."""
    db.make(
        "m_mentions",
        f"""select id, row_number() over ()::integer as mention, {WRITTEN_SQL} as written,
            {number_sql("work")} as work, {_details_sql()}, {emails_sql("email")} as own_emails,
            {orcid_sql("guessed_orcid")} as guessed_orcid
        from ({input_sql(db, job.incoming, [*TEXTS, "guessed_orcid"], ["coauthors"], 1)})""",
    )
    if db.has("from m_mentions where work is null"):
        _infer_works(db, job)
    db.make(
        "m_rows",
        f"""select id, {WRITTEN_SQL} as written, {orcid_sql("orcid")} as orcid, {emails_sql("email")} as emails,
            if({IS_PROFILE}, affiliation, null) as units, lower(home) = 'true' as home
        from ({input_sql(db, job.known, TEXTS)}) group by all""",
    )
    db.make(
        "m_persons",
        """select id, row_number() over (order by id)::integer as person, coalesce(bool_or(home), false) as home,
            list(distinct orcid) filter (orcid is not null) as orcids
        from m_rows group by id""",
    )


def _infer_works(db: Tables, job: Job) -> None:
    """Mentions with the same title, year and authors are of one paper. One that is listed twice counts as two."""
    db.run(f"""update m_mentions set work = inferred.work from (
        select mention, if(title is null, mention, digest(concat_ws('|',
            title, year, list_sort([lower(author) for author in coauthors || [written]])::varchar,
            row_number() over (partition by title, written, coauthors order by id)))) as work
        from m_mentions join ({input_sql(db, job.incoming, ["title"], ["coauthors"], MOST_COAUTHORS)}) using (id)
        where work is null) inferred where m_mentions.mention = inferred.mention""")


def read_papers(db: Tables, job: Job) -> None:
    """Makes m_papers, the known rows of the people who are candidates, and m_works(work, authors, title, venue).

    Papers are numbered below zero, to differ from mentions.
    """
    db.make("m_wanted", "select id from m_persons semi join m_fits using (person)")
    db.make("m_wanted_rows", job.known_in_full("from m_wanted"))
    paper = "concat_ws('|', title, venue, year, array_to_string(coauthors, '|'), written, person)"
    db.make(
        "m_papers",
        f"""select -row_number() over ()::integer as mention, person, {WRITTEN_SQL} as written,
            {number_sql(paper)} as work,
            {_details_sql()}, coauthors, title, venue
        from (
            select * replace (if({IS_PROFILE}, null, affiliation) as affiliation)
            from ({input_sql(db, "m_wanted_rows", TEXTS, ["coauthors"], MOST_COAUTHORS)}))
        join (select id, person from m_persons) using (id)""",
    )
    # Mentions of one work share its clues, so one of them speaks for all, and the others need not give them.
    db.make(
        "m_speakers",
        """select work, coalesce(min(id) filter (is_paper), min(id)) as id from m_mentions
        where work in (select work from m_mentions semi join m_options using (mention)) group by work""",
    )
    db.make("m_spoken", f"from {job.incoming} where id::varchar in (select id from m_speakers)")
    db.make(
        "m_works",
        f"""select work, [{WRITTEN_SQL}] || coauthors as authors, title, venue
        from ({input_sql(db, "m_spoken", [*NAME, "title", "venue"], ["coauthors"], MOST_COAUTHORS)})
        join m_speakers using (id)
        union all
        select work, [written] || coauthors, title, venue from m_papers
        where mention in (select min(mention) from m_papers group by work)""",
    )
    db.drop("m_wanted_rows", "m_speakers", "m_spoken")


def _details_sql() -> str:
    return rf"""affiliation, try_cast(regexp_extract(year, '\d{{4}}') as integer) as year,
        {orcid_sql("orcid")} as orcid, {emails_sql("concat_ws(' ', email, affiliation)")} as emails,
        title is not null or venue is not null or coauthors <> [] as is_paper"""
