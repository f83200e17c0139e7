"""Bylines and people in the columns that the author matcher takes."""

from ingest.identity.profiles import author_lists
from ingest.matching.names import parts_sql
from ingest.pipeline.tables import Tables


def describe_bylines(db: Tables, bylines: str) -> None:
    """Makes `described`. A work's first byline there gives its title, venue and authors for all."""
    name = parts_sql("family", "given")
    db.make(
        "described",
        f"""
        with concerned as (select distinct record from {bylines}),
        works as materialized (
            select record, min(value) filter (field = 'title') as title,
                left(min(value) filter (field in ('date', 'start')), 4) as year,
                min(value) filter (field = 'venue' and detail = 'title') as venue
            from cells semi join concerned using (record) where field in ('title', 'date', 'start', 'venue')
            group by record),
        speakers as (select record, kind, arg_min(byline, rank) as byline from {bylines} group by record, kind),
        teams as (
            select s.byline, list({name}) as coauthors from speakers s join aligned_bylines c using (record)
            where rank <= 50 and c.byline <> s.byline and family is not null group by s.byline),
        papers as (from speakers left join teams using (byline) left join works using (record))
        select byline::varchar as id, root || ' ' || kind as work, source, family as family_name, given as given_name,
            orcid, guessed_orcid, email, affiliation, year, title, venue, coauthors
        from {bylines} left join (select record, year from works) using (record)
        left join (select byline, title, venue, coauthors from papers) using (byline)""",
    )


def describe_people(db: Tables) -> None:
    """Makes `known`: a row for each name of each person, with their units."""
    db.make(
        "known",
        """
        with recursive units as (
            select iri as unit, name, parent from rows_organizations
            union
            select l.entity, value, r.entity from links l join cells_to_resolve c using (record)
            left join referred r on r.record = l.record and r.field = 'parent'
            where l.kind = 'organizations' and c.field = 'name' and not waiting
                and l.entity not in (select entity from gone)),
        posts(id, unit, level) as (
            select person, organization, 0 from rows_positions
            union
            select p.entity, o.entity, 0 from referred p join referred o using (record)
            where p.field = 'person' and o.field = 'organization'
                and record in (select record from records where kind = 'positions')
            union
            select id, parent, level + 1 from posts join units using (unit) where parent is not null and level < 8),
        places as (
            select id, string_agg(name, ', ' order by level, name) as affiliation
            from (select id, name, min(level) as level from posts join units using (unit) group by all) group by id),
        persons as (
            select iri as id, label as name, given_name, middle_name, family_name, email, orcid from rows_people
            union by name
            select entity as id, given_name, middle_name, family_name, orcid, email
            from links join staff using (record) where not waiting and family_name is not null
            union by name
            select entity as id, given_name, middle_name, family_name from names
            union by name
            select entity as id, name from other_names where kind = 'people')
        select *, (affiliation is not null or id in (select entity from links where not fill_only))::varchar as home
        from persons left join places using (id) where id in (from local_people)""",
    )


def people_in_full(ids: str, without: str = "select '', '' where false") -> str:
    """A query for some people's rows in `known`, and a row for each of their works.

    A link in doubt is no evidence for itself, so the (person, work) pairs of the query `without` are left out.
    """
    return f"""
        with wrote as materialized (
            select person, work from rows_authorships where person in ({ids}) except {without})
        from known where id in ({ids})
        union all by name
        select person as id, label as name, given_name, middle_name, family_name, w.title, venue, year,
            [name for name in l.authors[:50] if name <> label] as coauthors
        from wrote join known_publications w on w.iri = work join rows_people p on p.iri = person
        join ({author_lists("select work from wrote")}) l on l.iri = work"""
