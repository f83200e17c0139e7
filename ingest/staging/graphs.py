"""What staging holds: production, with an overlay that is small on most nights. docs/sparql.md describes it."""

from ingest.pipeline.tables import Tables
from ingest.review.statuses import OPEN, net_triples
from ingest.review.wording import OPEN_CHANGES_IN_WORDS
from ingest.staging.names import ADDS, ONTOLOGY, PROVENANCE, RETRACTIONS
from ingest.terms import INGEST, LABEL, SUBCLASS_OF, TYPE

# The tables that the overlay is made from, and those that an edition of staging needs besides.
OVERLAID = (
    *("net", "applied", "proposals", "proposal_triples", "edits", "review_status", "change_states", "entity_sources"),
    *("entities", "suppressed", "suppressed_triples", "all_facts", "ancestry"),
)
STAGED = (*OVERLAID, "all_triples", "shifted", "mirror_edition")
GONE = "gone"  # no graph: it marks the triples that the default graph is not to have
HIDES = f"g in ('', '{GONE}')"  # such a row of the overlay takes the place of production's triple

# Oxigraph renames blank nodes as it loads them, and refuses some of the characters that production has in IRIs.
STORABLE = rf"""
    create or replace macro storable(term) as case
        when starts_with(term, '_:') then '{INGEST}blank:' || term[3:]
        when is_literal(term) or not regexp_matches(term, '[<>\\\x00-\x20]') then term
        else array_to_string([if(regexp_matches(c, '[<>\\\x00-\x20]'), url_encode(c), c) for c in string_split(term,
            '')], '') end"""


def changed_triples(db: Tables, *, pending: bool) -> str:
    """A query for the rows of the overlay that make the default graph, given `net`.

    They are those of the applied proposals and, with `pending`, of the open ones. A suppression counts either way.
    """
    done = net_triples("from applied", applied="from applied limit 0") if db.has("from applied") else "from net limit 0"
    cards = (
        "select (s, p, o) from proposal_triples semi join (from proposals where scope = 'suppress') using (proposal)"
    )
    shown = "adds" if pending else f"not adds or (s, p, o) in ({cards})"
    return f"""
        from (
            select if(adds, '', '{GONE}') as g, s, p, o from ({done}) anti join net using (s, p, o)
            union all select if({shown}, '', '{GONE}'), s, p, o from net
        ) anti join suppressed_triples using (s, p, o)
        union all select '{GONE}', s, p, o from suppressed_triples"""


def overlay_quads(db: Tables, *, pending: bool, with_adds: bool) -> str:
    return f"""
        {changed_triples(db, pending=pending)}
        union all select '{RETRACTIONS}', s, p, o from net anti join suppressed_triples using (s, p, o) where not adds
        union all select '{ADDS}', s, p, o from net where adds and {with_adds}
        union all select '{PROVENANCE}', * from ({PROVENANCE_TRIPLES})
        union all select '{ONTOLOGY}', class, '{SUBCLASS_OF}', above from ancestry"""


def laid_over(production: str, overlay: str) -> str:
    """A query for the quads that a table of production's triples and an overlay come to. A quad may repeat."""
    return f"""
        select '' as g, s, p, o from {production} anti join (from {overlay} where {HIDES}) using (s, p, o)
        union all select g, s, p, o from {overlay} where g <> '{GONE}'"""


def as_stored(db: Tables, quads: str) -> str:
    """The query, with each term as staging spells it."""
    db.run(STORABLE)
    return f"select * replace (storable(s) as s, storable(p) as p, storable(o) as o) from ({quads})"


PROVENANCE_TRIPLES = f"""
    with open_changes as (
        select '{INGEST}change:' || change as node, * from change_states
        where {OPEN} and type <> 'suppress')
    select entity as s, '{INGEST}source' as p, literal(source) as o from entity_sources
    where entity in (select entity from entities union all select iri from open_changes)
        and entity not in (select entity from suppressed)
    union all
    select node,
        unnest(['{TYPE}', '{INGEST}id', '{INGEST}about', '{LABEL}', '{INGEST}type', '{INGEST}kind']),
        unnest(['{INGEST}Change', literal(change), iri, literal(name), literal(type), literal(kind)])
    from open_changes
    union all
    select node, '{INGEST}source', literal(unnest(sources)) from open_changes
    union all
    select node, '{INGEST}says', literal(what) from open_changes join ({OPEN_CHANGES_IN_WORDS}) using (change)
    union all
    select distinct node, '{INGEST}concerns', person
    from (
        select proposal, unnest(if(field = 'person', old || [new], [entity])) as person from edits
        where field = 'person' or kind = 'people'
        union all
        select proposal, value from proposals join all_facts f using (kind, entity)
        where f.field = 'person' and value not in (select entity from suppressed))
    join proposals using (proposal)
    join open_changes using (change)
    where person is not null
    union all
    select distinct node, '{INGEST}retractsFor', literal(coalesce(base_source, source, 'suppression'))
    from net
    join proposals using (proposal)
    join open_changes using (change)
    where not adds"""
