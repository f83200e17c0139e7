"""Decides which bylines are our own people. It sees all bylines at once, since each is evidence for the others."""

from functools import partial

from ingest import matching
from ingest.identity.bylines.profiles import describe_bylines, describe_people, people_in_full
from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables
from ingest.site import Site
from ingest.state.tables import AUTHOR_LINKS

LINKED = '{"fields": [{"field": "link", "says": "VIVO links them, but the byline or their identifiers have changed"}]}'


@step(
    reads="""
        unmatched aligned_bylines not_them records cells cells_to_resolve links referred staff names local_people gone
        other_names accumulators""",
    makes={"new_author_links": AUTHOR_LINKS},
    only_if="unmatched",
)
def match_bylines(db: Tables, site: Site) -> None:
    db.load("new_author_links", AUTHOR_LINKS)
    if not db.has("from unmatched"):
        return
    describe_bylines(db, "unmatched")
    describe_people(db)
    db.make(
        "author_forbidden",
        """
        select byline::varchar as id, person as match from not_them
        union all
        select u.byline::varchar, b.agent from unmatched u join aligned_bylines b using (root, kind)
        where b.agent is not null""",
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
            in_full=partial(people_in_full, without="select doubted, root from unmatched where doubted is not null"),
        )
        _take_answers(db)
    db.drop("described", "incoming", "known", "answered")


def _take_answers(db: Tables) -> None:
    """A link that nothing contradicts is not undone by a score. It becomes a question."""
    db.run(
        """
        insert into new_author_links
        with asked as (
            select id, match, probability, evidence from answered where decision = 'review'
            union all
            select byline::varchar, doubted, null, $linked from unmatched
            where stays and (byline::varchar, doubted) not in (select (id, match) from answered where match is not null)
                and byline::varchar in (select id from answered where decision <> 'match')),
        offered as (
            select id, to_json(list(
                {'iri': match, 'probability': probability, 'evidence': evidence::json}
                order by probability desc, match))::varchar as candidates
            from asked group by id),
        matched as (
            select id, min(match) as person, min(evidence) as evidence from answered where decision = 'match'
            group by id)
        select byline, root, fingerprint, person, evidence, candidates, apparent, nullif(doubted, person)
        from (select id, min(apparent) as apparent from answered group by id)
        join unmatched on id = byline::varchar left join matched using (id) left join offered using (id)""",
        linked=LINKED,
    )
