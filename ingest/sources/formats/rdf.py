"""Reads RDF in VIVO's shapes, such as another VIVO's export, into records of every kind. An IRI is its entity's key."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ingest.config.mapping import Mapping
from ingest.config.model import LANGUAGE
from ingest.errors import InputError
from ingest.model.shapes.catalog import learn_classes, load_catalog
from ingest.model.shapes.compile import load_shapes
from ingest.model.shapes.model import Kind, Shapes
from ingest.pipeline.tables import Row, Tables
from ingest.rdf.dumps import read_rdf
from ingest.rdf.reader import as_rows, read_shapes
from ingest.rdf.whole_rows import whole_rows
from ingest.sources.formats.accounts import known
from ingest.sources.record import Item, Record, Rejected, Value
from ingest.terms import SUBCLASS_OF, TYPE


def read(path: Path, kind: str | None, mapping: Mapping | None, shapes: Shapes | None = None) -> Iterator[Item]:
    """`kind` plays no part: the file's own types say what it holds."""
    shapes = shapes or load_shapes()
    with Tables() as db:
        _load(db, path, shapes, (mapping and mapping.language) or LANGUAGE)
        yield from _unnamed(db)
        books = set(db.column("select iri from rows_journals semi join rows_publications using (iri)"))
        for each in shapes.whole_kinds:
            for row in db.stream(_query(shapes, each)):
                is_venue_too = each.name == "journals" and row["iri"] in books
                yield Record(each.name, row["iri"], row["iri"], _fields(each, row), extra=is_venue_too)


def _load(db: Tables, path: Path, shapes: Shapes, language: str) -> None:
    read_rdf(db, path, "quads")
    db.make("triples", "select distinct s, p, o from quads")
    db.drop("quads")
    load_catalog(db, shapes)
    shipped = db.column("select class from kind_classes")
    subclasses = f"select distinct s, o from triples where p = '{SUBCLASS_OF}' and not starts_with(o, '_:')"
    learn_classes(db, shapes, db.tuples(subclasses))
    read_shapes(db, language)
    if db.has("from triples") and not db.has("from entities"):
        raise InputError(f"{path} is RDF, but nothing in it has a VIVO type such as foaf:Person or bibo:Document.")
    # A class of the file's own ontology is unknown to this site, so the nearest known class above it stands in.
    db.run("""
        update facts set value = (
            select arg_max(above, (select (count(*), a.above) from ancestry up where up.class = a.above))
            from ancestry a where class = value and list_contains($known, above))
        where field = 'type' and not list_contains($known, value)""", known=shipped)  # fmt: skip
    for kind in shapes.kinds.values():
        db.make(f"rows_{kind.name}", as_rows(kind))


def _unnamed(db: Tables) -> Iterator[Item]:
    found = db.tuples(f"""
        select s, min(noun) from triples join kind_classes on o = class join shape_kinds using (kind)
        where p = '{TYPE}' and starts_with(s, '_:') and part_of is null group by s order by s""")
    return (Rejected(node, f"the {noun} is a blank node, so it has no lasting key", node) for node, noun in found)


def _query(shapes: Shapes, kind: Kind) -> str:
    rows = whole_rows(shapes, kind)
    if kind.name != "people":
        return rows
    return f"select w.*, label as name from ({rows}) w join rows_people using (iri) order by iri"


def _fields(kind: Kind, row: Row) -> dict[str, Value]:
    """A person's label counts only where there is no name card."""
    unwanted = ("name",) if row.get("family_name") else ()
    return {name: _value(kind, name, value) for name, value in row.items() if name not in unwanted}


def _value(kind: Kind, name: str, value: Any) -> Any:
    if name in kind.listings:
        return [details for item in value if (details := known(item))]
    if value and name in kind.fields and kind.fields[name].refers_to:
        return [{"id": iri} for iri in value] if kind.fields[name].many else {"id": value}
    return value
