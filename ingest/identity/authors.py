"""Decides which bylines are our own people. All others become name-only cards."""

from ingest import matching
from ingest.identity.author_profiles import describe_bylines, describe_people, people_in_full
from ingest.identity.bylines import align_bylines, finish_alignment, gather_bylines
from ingest.site import Site
from ingest.tables import Tables

# `candidates` is JSON, for a byline in question; `apparent` is shared by the bylines that seem to be one person.
AUTHOR_LINKS = (
    "byline bigint, owner varchar, fingerprint bigint, person varchar, evidence varchar, candidates varchar, "
    "apparent varchar"
)


def credit_bylines(db: Tables, site: Site, rematch: bool) -> None:
    """Makes `credits`, each byline with its `agent` (or none) and its `part` node, and `author_links`."""
    gather_bylines(db, site)
    db.run("""
        insert into answers select a.* replace (byline::varchar as subject, 'author' as type)
        from answers a join (select byline, lower(unnest([orcid, email])) as subject from bylines) using (subject)
        where type = 'always'""")
    db.run("""
        update bylines set agent = target from (
            select subject, arg_max(target, id) as target from answers where type = 'author' and answer = 'same'
            group by subject)
        where subject = byline::varchar and target in (from local_people)""")
    db.run(
        "update bylines set agent = null where (owner, agent) in (select (subject, target) from answers "
        "where type = 'not-theirs')"
    )
    align_bylines(db)
    db.make(
        "not_them",
        """
        select subject::bigint as byline, target as person from answers where type = 'author' and answer = 'different'
        union select byline, person from bylines join vetoes using (owner)
        union select byline, target from bylines join answers on subject = owner where type = 'not-theirs'""",
    )
    # Production's link gives way when the byline's ORCID iD is another person's.
    db.make(
        "outbid",
        """
        select (byline, p.agent) from bylines y join rows_people using (orcid) join aligned on a = byline
        join parts p on part = b
        where p.agent <> iri""",
    )
    db.make(
        "credits",
        """
        select b.* replace (coalesce(b.agent, p.agent) as agent),
            digest(concat_ws('|', orcid, email, affiliation, guessed_orcid)) as fingerprint,
            b.agent is null and p.agent is null as open
        from bylines b left join (
            select a as byline, agent from aligned join parts on part = b
            where present and agent is not null and (a, agent) not in (select (byline, person) from not_them)
                and (a, agent) not in (from outbid)) p using (byline)""",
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
        with earlier as materialized (from last_author_links where owner in (select owner from credits)),
        touched as (
            select byline from (select byline, unnest(string_split(fold(family), ' ')) as word from credits where open)
            semi join new_names using (word)
            union all
            select subject::bigint from all_answers where type = 'author' and recent
            union all
            select byline from credits join all_answers on subject in (owner, lower(orcid), lower(email)) where recent
            union all
            select byline from earlier join not_them using (byline, person))
        select l.* from earlier l join credits c using (byline)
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
    describe_bylines(db)
    describe_people(db)
    db.make(
        "author_forbidden",
        """
        select byline::varchar as id, person as match from not_them
        union all
        select u.byline::varchar, c.agent from unmatched u join credits c using (owner, kind)
        where c.agent is not null""",
    )
    strict = [name for name, source in site.config.sources.items() if source.match == "identifiers"]
    for identifiers_only in (False, True) if strict else (False,):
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
            in_full=people_in_full,
        )
        db.run("""
            insert into author_links
            with offered as (
                select id, to_json(list(
                    {'iri': match, 'probability': probability, 'evidence': evidence::json}
                    order by probability desc, match))::varchar as candidates
                from answered where decision = 'review' group by id),
            matched as (
                select id, min(match) as person, min(evidence) as evidence from answered where decision = 'match'
                group by id)
            select byline, owner, fingerprint, person, evidence, candidates, apparent
            from (select id, min(apparent) as apparent from answered group by id)
            join unmatched on id = byline::varchar left join matched using (id) left join offered using (id)""")
    db.drop("described", "incoming", "known", "answered")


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
