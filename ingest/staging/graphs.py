"""What the staging store holds. docs/sparql.md describes it for analysts."""

from ingest.rdf.terms import INGEST, LABEL, SUBCLASS_OF, TYPE
from ingest.review.standing import OPEN, net_triples
from ingest.review.wording import OPEN_CHANGES_IN_WORDS
from ingest.staging.names import ADDS, ONTOLOGY, PROVENANCE, RETRACTIONS
from ingest.tables import Tables


def pending_quads(db: Tables) -> str:
    """A query for all quads, given `net`.

    The default graph has what production has and keeps; queries see it joined with the adds.
    """
    db.make("done", "from net limit 0")
    if db.has("from applied"):
        db.run("alter table applied rename to applied_since; create table applied (line bigint)")
        db.make("done", net_triples("from applied_since"))
        db.run("drop table applied; alter table applied_since rename to applied")
    return f"""
        select '' as g, s, p, o from triples anti join (from net union all from done) using (s, p, o)
        union all select '', s, p, o from done anti join net using (s, p, o) where adds
        union all select if(adds, '{ADDS}', '{RETRACTIONS}'), s, p, o from net
        union all select '{PROVENANCE}', * from ({PROVENANCE_TRIPLES})
        union all select '{ONTOLOGY}', class, '{SUBCLASS_OF}', above from ancestry"""


PROVENANCE_TRIPLES = f"""
    with open_changes as (select '{INGEST}change:' || change as node, * from change_states where {OPEN})
    select distinct entity as s, '{INGEST}source' as p, literal(source) as o from links
    where not weak and entity in (select entity from entities union all select iri from open_changes)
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
        select line, unnest(if(field = 'person', old || [new], [entity])) as person from edits
        where field = 'person' or kind = 'people'
        union all
        select line, value from lines join facts using (kind, entity) where facts.field = 'person')
    join lines using (line)
    join open_changes using (change)
    where person is not null
    union all
    select distinct node, '{INGEST}retractsFor', literal(coalesce(base_source, source, 'suppression'))
    from net
    join lines using (line)
    join open_changes using (change)
    where not adds"""
