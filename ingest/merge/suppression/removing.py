"""Finds a suppressed person's whole profile, whoever wrote it."""

from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables
from ingest.terms import OBO, TYPE, VCARD, VIVO

PUBLIC = "http://vitro.mannlib.cornell.edu/ns/vitro/public#"
# The links by which VIVO hangs a node on the one that it belongs to, shapes or no shapes.
OWNING = [
    *(OBO + term for term in ("ARG_2000028", "RO_0000053")),
    *(VIVO + term for term in ("dateTimeInterval", "dateTimeValue", "start", "end", "orcidId")),
    *(PUBLIC + term for term in ("mainImage", "thumbnailImage", "downloadLocation")),
]
OWNED_BY = [OBO + "ARG_2000029", OBO + "RO_0000052"]
# A card owns what its other `has` links lead to. These lead to places and people.
CARD_REFERENCES = [VCARD + term for term in ("hasGeo", "hasMember", "hasRelated")]


@step(
    reads="""
        suppressed_profiles profile_nodes kept_bylines facts_at_hand triples_at_hand rows_people shape_kinds
        shape_fields""",
    makes={"removed_nodes": "person varchar, proposal bigint, node varchar"},
    only_if="suppressed_profiles",
)
def find_removed_nodes(db: Tables) -> None:
    """What someone else holds too, such as a joint award or an address, only loses its link to the person."""
    degrees = f"select s from triples_at_hand where p = '{TYPE}' and o = '{VIVO}AwardedDegree'"
    db.make(
        "removed_nodes",
        f"""
        from profile_nodes
        union
        select person, proposal, entity
        from suppressed_profiles join facts_at_hand on value = person
        join shape_kinds using (kind) join shape_fields using (kind, field)
        where (required or part_of is not null) and entity not in (select entity from kept_bylines)
            and entity not in (
                select entity from facts_at_hand
                where value in (select iri from rows_people except select person from suppressed_profiles))
        union
        select person, proposal, s from suppressed_profiles join triples_at_hand on o = person and p = '{VIVO}relates'
        where s in ({degrees})""",
    )
    db.make(
        "holdings",
        f"""
        select s as holder, o as node from triples_at_hand
        where not is_literal(o) and (
            list_contains($owning, p)
            or (starts_with(p, '{VCARD}has') and not list_contains($card_references, p))
            or (p = '{OBO}RO_0002234' and o in ({degrees})))
        union
        select o, s from triples_at_hand where list_contains($owned_by, p)""",
        owning=OWNING,
        card_references=CARD_REFERENCES,
        owned_by=OWNED_BY,
    )
    while db.value("""
            insert into removed_nodes
            select distinct person, proposal, h.node from removed_nodes r join holdings h on holder = r.node
            where h.node not in (
                select node from removed_nodes
                union all select entity from kept_bylines
                union all select node from holdings where holder not in (select node from removed_nodes))"""):
        pass
    db.drop("holdings")
