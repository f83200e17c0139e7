"""Puts entities' lists, such as a work's authors, back together from their parts in the tables `rows_KIND`."""

from ingest.model.shapes.model import Kind, Listing, Shapes
from ingest.pipeline.tables import named, quoted

NAME_PARTS = ("family_name", "given_name", "middle_name", "suffix")


def source_fields(kind: Kind) -> list[str]:
    """The fields that a source can give. The others follow from them."""
    return [name for name, field in kind.fields.items() if not field.derive or field.value_type == "date"]


def item_details(shapes: Shapes, listing: Listing) -> list[str]:
    """What each item of the list says. `id` is the IRI of the person or the organisation behind it."""
    part = shapes.kinds[listing.kind]
    if "family_name" not in part.fields:
        return ["id"]
    own = [name for name, field in part.fields.items() if not field.refers_to and name not in ("type", *NAME_PARTS)]
    return ["id", *NAME_PARTS, "group", *own, *["unranked"] * ("rank" in own)]


def whole_rows(shapes: Shapes, kind: Kind) -> str:
    """A query for the kind's rows in IRI order, with one more column for each of its lists: structs, in rank order."""
    columns = [f"r.{named(name)}" for name in ["iri", *source_fields(kind)]]
    columns += [f"coalesce(l{n}.items, []) as {named(name)}" for n, name in enumerate(kind.listings)]
    joins = [
        f"left join ({_items(shapes, kind, listing)}) l{n} on l{n}.root = r.iri"
        for n, listing in enumerate(kind.listings.values())
    ]
    return f"select {', '.join(columns)} from rows_{kind.name} r {' '.join(joins)} order by r.iri"


def _items(shapes: Shapes, kind: Kind, listing: Listing) -> str:
    part = shapes.kinds[listing.kind]
    agent = f"p.{named(part.agent.name)}"
    values = {name: f"if(who.iri is null, p.{name}, who.{name})" for name in NAME_PARTS}
    values |= {"id": agent, "group": "body.name", "unranked": "if(p.rank is null, 'true', null)"}
    # A profile may have a label alone.
    values["family_name"] = "coalesce(who.family_name, split_part(who.label, ',', 1), p.family_name)"
    details = ", ".join(
        f"{named(name)} := {values.get(name, f'p.{named(name)}')}" for name in item_details(shapes, listing)
    )
    rank = "try_cast(p.rank as integer), " if "rank" in part.fields else ""
    return f"""
        select p.{named(part.part_of or "")} as root, list(struct_pack({details}) order by {rank}p.iri) as items
        from rows_{part.name} p
        left join rows_people who on who.iri = {agent} left join rows_organizations body on body.iri = {agent}
        where {_belongs(kind, listing)} group by root"""


def _belongs(kind: Kind, listing: Listing) -> str:
    """Lists of one kind of part are told apart by the part's type. The one without a type takes the rest."""
    if listing.mention_type:
        return f"p.type = {quoted(listing.mention_type)}"
    others = [each.mention_type for each in kind.listings.values() if each.kind == listing.kind and each.mention_type]
    return f"coalesce(p.type, '') not in ({', '.join(map(quoted, others))})" if others else "true"
