"""Decides which bylines are our own people. All others become name-only cards."""

from ingest import matching
from ingest.identity.bylines import align_bylines, finish_alignment, gather_bylines
from ingest.site import Site
from ingest.tables import Tables

# `candidates` is JSON, for a byline in question; `apparent` is shared by the bylines that seem to be one person.
AUTHOR_LINKS = (
    "byline bigint, fingerprint bigint, person varchar, evidence varchar, candidates varchar, apparent varchar"
)


def credit_bylines(db: Tables, site: Site, rematch: bool) -> None:
    """Makes `credits`, each byline with its `agent` (or none) and its `part` node, and `author_links`."""
    gather_bylines(db, site)
    db.run("""
        update bylines set agent = target from (
            select subject, arg_max(target, id) as target from answers where type = 'author' and answer = 'same' group by subject)
        where subject = byline::varchar and target in (from local_people)""")
    align_bylines(db)
    db.make(
        "not_them",
        """
        select subject::bigint as byline, target as person from answers where type = 'author' and answer = 'different'
        union select byline, person from bylines join vetoes using (owner)""",
    )
    db.make(
        "credits",
        """
        select b.* replace (coalesce(b.agent, p.agent) as agent),
            digest(concat_ws('|', orcid, email, affiliation)) as fingerprint, b.agent is null and p.agent is null as open
        from bylines b left join (
            select a as byline, agent from aligned join parts on part = b
            where present and agent is not null and (a, agent) not in (select (byline, person) from not_them)) p using (byline)""",
    )
    _keep_links(db, rematch)
    _match_the_rest(db, site)
    db.run("update credits set agent = person from author_links l where l.byline = credits.byline and open")
    _settle(db, site)
    finish_alignment(db)


def _keep_links(db: Tables, rematch: bool) -> None:
    """A decision holds until the byline changes, a verdict touches it, or someone new fits its name."""
    db.make(
        "author_links",
        f"""
        with new_names as (
            select distinct unnest(string_split(fold(family_name), ' ')) as word
            from (from family_names except from last_family_names)),
        touched as (
            select byline from (select byline, unnest(string_split(fold(family), ' ')) as word from credits where open)
            semi join new_names using (word)
            union all
            select subject::bigint from all_answers where type = 'author' and recent
            union all
            select byline from last_author_links join not_them using (byline, person))
        select l.* from last_author_links l join credits c using (byline)
        where not open or (l.fingerprint = c.fingerprint and not {rematch} and byline not in (from touched)
            and (person is null or person in (from local_people)))""",
    )


def _match_the_rest(db: Tables, site: Site) -> None:
    db.make(
        "unmatched",
        """
        from credits anti join author_links using (byline)
        where open and not collective and byline::varchar not in (select subject from answers where answer = 'new')""",
    )
    if not db.has("from unmatched"):
        return
    _describe_bylines(db)
    _describe_people(db)
    db.make(
        "author_forbidden",
        """
        select byline::varchar as id, person as match from not_them
        union all
        select u.byline::varchar, c.agent from unmatched u join credits c using (owner, kind) where c.agent is not null""",
    )
    strict = [name for name, source in site.config.sources.items() if source.match == "identifiers"]
    for identifiers_only in (False, True):
        db.make(
            "incoming",
            "from described where list_contains($strict::varchar[], source) = $only",
            strict=strict,
            only=identifiers_only,
        )
        matching.match(
            db,
            "authors",
            "incoming",
            "known",
            into="answered",
            forbidden="author_forbidden",
            identifiers_only=identifiers_only,
            models=site.models,
        )
        db.run("""
            insert into author_links
            select byline, any_value(fingerprint), min(match) filter (decision = 'match'), min(evidence) filter (decision = 'match'),
                to_json(list({'iri': match, 'probability': probability, 'evidence': evidence::json} order by probability desc, match)
                    filter (decision = 'review'))::varchar, min(apparent)
            from answered join unmatched on id = byline::varchar group by byline""")
    db.drop("described", "incoming", "known", "answered")


def _describe_bylines(db: Tables) -> None:
    db.make(
        "described",
        """
        with wanted as (select distinct record from unmatched),
        works as (
            select record, min(value) filter (field = 'title') as title, left(min(value) filter (field in ('date', 'start')), 4) as year,
                min(value) filter (field = 'venue' and detail = 'title') as venue
            from cells semi join wanted using (record) where field in ('title', 'date', 'start', 'venue') group by record),
        teams as (
            select record, list(concat_ws(', ', family, given) order by rank) filter (rank <= 50) as team
            from credits semi join wanted using (record) group by record)
        select byline::varchar as id, owner || ' ' || kind as work, source, family as family_name, given as given_name, orcid, email,
            affiliation, title, venue, year, [name for name in team if name <> concat_ws(', ', family, given)] as coauthors
        from unmatched left join works using (record) left join teams using (record)""",
    )


def _describe_people(db: Tables) -> None:
    """A row for each name of each person, with their units and all units above those, and a row for each of their works."""
    db.make(
        "known",
        """
        with recursive units as (
            select iri as unit, name, parent from rows_organizations
            union
            select l.entity, value, r.entity from active_links l join subject_cells c using (record)
            left join referred r on r.record = l.record and r.field = 'parent' where l.kind = 'organizations' and c.field = 'name'),
        posts(id, unit, level) as (
            select person, organization, 0 from rows_positions
            union
            select p.entity, o.entity, 0 from referred p join referred o using (record)
            where p.field = 'person' and o.field = 'organization' and record in (select record from records where kind = 'positions')
            union
            select id, parent, level + 1 from posts join units using (unit) where parent is not null and level < 8),
        places as (
            select id, string_agg(name, ', ' order by level, name) as affiliation
            from (select id, name, min(level) as level from posts join units using (unit) group by all) group by id),
        persons as (
            select iri as id, label as name, given_name, middle_name, family_name, email, orcid from rows_people
            union by name
            select entity as id, given_name, middle_name, family_name, orcid,
                (select min(value) from cells c where c.record = l.record and field = 'email') as email
            from links l join staff using (record) where not waiting and family_name is not null
            union by name
            select entity as id, given_name, middle_name, family_name from names)
        select * from (
            select *, (affiliation is not null or id in (select entity from links where not weak))::varchar as home
            from persons left join places using (id)
            union all by name
            select person as id, label as name, given_name, middle_name, family_name, w.title, venue, year,
                [name for name in authors[:50] if name <> label] as coauthors
            from (select distinct person, work from rows_authorships) join known_publications w on w.iri = work
            join rows_people p on p.iri = person)
        where id in (from local_people)""",
    )


def _settle(db: Tables, site: Site) -> None:
    """Nobody is twice on one list, a suppressed person is not linked, and very long lists keep only our own in full."""
    db.run("""
        update credits set agent = null where byline in (
            select byline from credits where agent is not null and family is not null
            qualify row_number() over (partition by owner, kind, agent order by open, rank) > 1)""")
    hidden = "agent in (select entity from suppressed)"
    if site.config.suppressed_bylines == "remove":
        db.run(f"delete from credits where {hidden}")
    db.run(f"update credits set agent = null where {hidden}")
    db.run(
        """
        delete from credits where rank > $cap and agent is null
            and byline not in (select byline from author_links where candidates is not null)""",
        cap=site.config.max_authors,
    )
