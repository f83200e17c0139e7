"""Removes a suppressed person's whole profile, whoever wrote it."""

from ingest.rdf.neighbourhood import fetch_all
from ingest.site import Site
from ingest.tables import Tables
from ingest.terms import OBO, TYPE, VCARD, VIVO

SUPPRESSED_NODES = "person varchar, node varchar"
SUPPRESSED_TRIPLES = "s varchar, p varchar, o varchar"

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


def add_suppression_edits(db: Tables, site: Site) -> None:
    """Makes `doomed(person, line, node)`, and puts one line per person in place of all other edits to their profile.

    Their place in a byline passes to a name card, in the same line, unless the site wants bylines removed.
    """
    _find_profiles(db)
    if not db.has("from hidden"):
        return
    db.make(
        "kept_bylines",
        """
        select line, person, family, given, kind, part as entity, p.owner,
            (part, person) not in (
                select unnest([(s, o), (o, s)]) from triples
                where g not in ('', $graph) and (s in (select person from hidden) or o in (select person from hidden))
            ) as reachable
        from hidden join (select kind, part, owner, agent as person from parts where present) p using (person)
        where $keep and kind in (select kind from shape_fields where stands_in)
            and part not in (select entity from leaving)""",
        keep=site.config.suppressed_bylines == "name",
        graph=site.config.production.graph,
    )
    _find_doomed(db)
    db.run("""
        delete from edits where entity in (select node from doomed)
            or (unit = 'name' and entity in (select entity from kept_bylines))
            or (new is null and unit <> 'remove' and old[1] in (select person from hidden))""")
    db.run("""
        insert into edits by name
        with sourced as (
            select k.*, c.family as own_family, c.given as own_given, coalesce(c.source, l.source) as source
            from kept_bylines k
            left join (select part as entity, family, given, source from credits) c using (entity)
            left join (select entity, source from ledger where field = 'exists' and written) l using (entity)
            where reachable),
        carded as (
            select line, kind, entity, owner, source, unnest(['family_name', 'given_name']) as field,
                unnest([coalesce(own_family, family), if(own_family is null, given, own_given)]) as new
            from sourced),
        held_values as (
            select line, kind, entity, entity as owner, field, value from doomed d join facts on entity = d.node
            union select line, 'people', person, person, 'exists', 'yes' from hidden
            union select line, kind, entity, owner, field, value
                from hidden join facts on value = person join all_entities using (kind, entity)
                where entity not in (select node from doomed))
        select *, 'suppress' as unit, line as plain, false as base_written, false as asks, false as weak,
            false as undoes
        from (
            select *, []::varchar[] as old from carded where new is not null
            union all by name
            select line, kind, entity, owner, field, list(value order by value) as old from held_values
            where value is not null group by line, kind, entity, owner, field)""")


def _find_profiles(db: Tables) -> None:
    """Makes `hidden`, the suppressed of whom production has anything, and starts `doomed` with their known nodes.

    A profile that was deleted by hand leaves its cards behind, and so does one that lay partly out of reach. The first
    are found by our names for them, when the suppression is new. The others are remembered.
    """
    db.load("doomed", "person varchar, line bigint, node varchar")
    db.make(
        "hidden",
        """
        select distinct entity as person, digest('suppress|' || entity) as line,
            coalesce(family_name, label) as family, nullif(concat_ws(' ', given_name, middle_name), '') as given
        from suppressed left join rows_people on iri = entity
        where iri is not null or (entity not in (select entity from entities) and (
            entity in (select person from last_suppressed_nodes)
            or entity not in (select entity from last_suppressed)))""",
    )
    if not db.has("from hidden"):
        return
    fetch_all(db)
    db.run("""
        insert into doomed
        with names_given as (
            select person, own_node(person, slot) as name from hidden, shape_nodes
            where kind = 'people' and person not in (select iri from rows_people)),
        known as (
            select person, person as node from hidden
            union from last_suppressed_nodes
            union select person, s from names_given join triples on starts_with(s, name))
        select person, line, node from known join hidden using (person)
        where node in (select s from triples) or node in (select o from triples)""")
    db.run("delete from hidden where person not in (select person from doomed)")


def _find_doomed(db: Tables) -> None:
    """What someone else holds too, such as a joint award or an address, only loses its link to the person."""
    db.run("""
        insert into doomed
        select distinct person, line, entity
        from hidden join facts on value = person join shape_kinds using (kind) join shape_fields using (kind, field)
        where (required or part_of is not null) and entity not in (select entity from kept_bylines)
            and entity not in (
                select entity from facts
                where value in (select iri from rows_people except select person from hidden))
        except from doomed""")
    db.run(f"""
        insert into doomed
        select distinct person, line, t.s from hidden join triples t on t.o = person and t.p = '{VIVO}relates'
        join triples c on c.s = t.s and c.p = '{TYPE}' and c.o = '{VIVO}AwardedDegree'
        except from doomed""")
    db.make(
        "held",
        f"""
        select s as holder, o as node from triples
        where not is_literal(o) and (
            list_contains($owning, p)
            or (starts_with(p, '{VCARD}has') and not list_contains($card_references, p))
            or (p = '{OBO}RO_0002234' and o in (
                select s from triples where p = '{TYPE}' and o = '{VIVO}AwardedDegree')))
        union
        select o, s from triples where list_contains($owned_by, p)""",
        owning=OWNING,
        card_references=CARD_REFERENCES,
        owned_by=OWNED_BY,
    )
    while db.value("""
            insert into doomed
            select distinct person, line, held.node from doomed join held on holder = doomed.node
            where held.node not in (
                select node from doomed
                union all select entity from kept_bylines
                union all select node from held where holder not in (select node from doomed))"""):
        pass
    db.drop("held")


def add_suppression_triples(db: Tables) -> None:
    """Makes `suppressed_triples`. No other line has a say in them, so they go even if that one is not approved."""
    db.make(
        "suppressed_triples",
        """
        select line, s, p, o from doomed join triples on s = node
        union
        select line, s, p, o from doomed join triples on o = node""",
    )
    if db.has("from doomed"):
        db.run("""
            delete from line_triples where (s, p, o) in (select (s, p, o) from suppressed_triples);
            insert into line_triples select *, false, true from suppressed_triples""")
