"""Removes a suppressed person's whole profile, whoever wrote it."""

from ingest.rdf.neighbourhood import fetch_all
from ingest.site import Site
from ingest.tables import Tables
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


def add_suppression_edits(db: Tables, site: Site) -> None:
    """Makes `doomed(person, line, node)`, and puts one line per person in place of all other edits to their profile.

    Their place in a byline passes to a name card, in the same line, unless the site wants bylines removed.
    """
    db.make(
        "hidden",
        """
        select iri as person, digest('suppress|' || iri) as line, coalesce(family_name, label) as family,
            nullif(concat_ws(' ', given_name, middle_name), '') as given
        from rows_people where iri in (select entity from suppressed)""",
    )
    db.make(
        "kept_bylines",
        """
        select line, person, family, given, kind, part as entity, p.owner from hidden
        join (select kind, part, owner, agent as person from parts where present) p using (person)
        where $keep and kind in (select kind from shape_fields where stands_in)
            and part not in (select entity from leaving)""",
        keep=site.config.suppressed_bylines == "name",
    )
    _find_doomed(db)
    db.run("""
        delete from edits where entity in (select node from doomed)
            or (unit = 'name' and entity in (select entity from kept_bylines))""")
    db.run("""
        insert into edits by name
        with carded as (
            select line, kind, entity, person, unnest(['person', 'family_name', 'given_name']) as field,
                unnest([null, coalesce(c.family, k.family), if(c.family is null, k.given, c.given)]) as new,
                k.owner, source
            from kept_bylines k left join (select part as entity, family, given, source from credits) c using (entity))
        select line, kind, entity, owner, field, 'suppress' as unit, if(field = 'person', [person], []) as old,
            new, source, false as base_written, false as asks, false as weak, line as plain, false as undoes
        from carded where new is not null or field = 'person'
        union all
        select line, kind, entity, entity, field, 'suppress', list(distinct value order by value),
            null, null, false, false, false, line, false
        from doomed d join facts on entity = d.node where value is not null group by line, kind, entity, field""")


def _find_doomed(db: Tables) -> None:
    """What someone else holds too, such as a joint award or an address, only loses its link to the person."""
    db.make("doomed", "select person, line, person as node from hidden")
    if not db.has("from hidden"):
        return
    fetch_all(db)
    db.run("""
        insert into doomed
        select distinct person, line, entity
        from hidden join facts on value = person join shape_kinds using (kind) join shape_fields using (kind, field)
        where (required or part_of is not null) and entity not in (select entity from kept_bylines)
            and (entity, field) not in (
                select (entity, field) from facts
                where value in (select iri from rows_people except select person from hidden))""")
    db.run(f"""
        insert into doomed
        select distinct person, line, t.s from hidden join triples t on t.o = person and t.p = '{VIVO}relates'
        join triples c on c.s = t.s and c.p = '{TYPE}' and c.o = '{VIVO}AwardedDegree'""")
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
    db.run("""
        insert into line_triples
        select line, s, p, o, false, true from doomed join triples on s = node
        union
        select line, s, p, o, false, true from doomed join triples on o = node""")
