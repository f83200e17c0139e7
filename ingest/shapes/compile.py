"""Compiles SHACL shapes with `ingest:` annotations into plain dataclasses."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from rdflib import RDF, RDFS, SH, Graph, Namespace, URIRef
from rdflib.term import Node as Term

from ingest.errors import UsageError
from ingest.shapes.model import Field, Kind, Listing, Node, Shapes, Shortcut
from ingest.shipped import shipped
from ingest.terms import INGEST
from ingest.values import VALUE_TYPES

ING = Namespace(INGEST)


def load_shapes(site_folder: Path | None = None) -> Shapes:
    """The shipped shapes, extended by the Turtle files in a site's folder."""
    paths = sorted(shipped("ontology").glob("*.ttl")) + (sorted(site_folder.glob("*.ttl")) if site_folder else [])
    return _compile(tuple((path, path.read_bytes()) for path in paths))


@cache
def _compile(files: tuple[tuple[Path, bytes], ...]) -> Shapes:
    graph = ShapeGraph()
    for path, content in files:
        try:
            graph.parse(data=content, format="turtle", publicID=path.as_uri())
        except (SyntaxError, ValueError) as error:
            raise UsageError(f"{path} is not valid Turtle: {error}") from error
    kinds = {kind.name: kind for kind in map(graph.kind, graph.subjects(ING.kind))}
    _check(kinds)
    subclasses = {(str(child), str(parent)) for parent, child in graph.subject_objects(ING.subclass)}
    subclasses |= {(str(child), str(parent)) for child, parent in graph.subject_objects(RDFS.subClassOf)}
    individuals = {
        (str(thing), str(of)) for of in graph.objects(None, ING.oneOf) for thing in graph.subjects(RDF.type, of)
    }
    labels = {str(thing): str(label) for thing, label in graph.subject_objects(RDFS.label)}
    return Shapes(kinds, tuple(sorted(subclasses)), tuple(sorted(individuals)), labels)


def _check(kinds: dict[str, Kind]) -> None:
    for kind in kinds.values():
        for field in kind.fields.values():
            where = f"The shape of {kind.name}, field {field.name}"
            if not field.name.isidentifier():
                raise UsageError(f"{where}: a name takes only letters, digits and underscores.")
            if field.value_type not in VALUE_TYPES:
                raise UsageError(f"{where}: ingest:value must be one of {', '.join(VALUE_TYPES)}.")
            if unknown := set(field.refers_to) - set(kinds):
                raise UsageError(f"{where}: ingest:refersTo names no kind: {', '.join(sorted(unknown))}.")


class ShapeGraph(Graph):
    def text(self, subject: Term, predicate: URIRef) -> str | None:
        return next(iter(self.texts(subject, predicate)), None)

    def texts(self, subject: Term, predicate: URIRef) -> tuple[str, ...]:
        return tuple(str(value) for value in self.objects(subject, predicate))

    def needed(self, subject: Term, predicate: URIRef) -> str:
        if text := self.text(subject, predicate):
            return text
        name = self.text(subject, SH.name) or self.text(subject, ING.kind) or subject
        raise UsageError(f"The shape {name} needs a value for {predicate}.")

    def count(self, shape: Term, plain: URIRef, qualified: URIRef) -> int:
        return int(self.text(shape, plain) or self.text(shape, qualified) or 0)

    def kind(self, shape: Term) -> Kind:
        found = list(self.walk(shape, node="", depth=0, link=None, stands_in=False))
        keeps, sheds = self.texts(shape, ING.keeps), self.texts(shape, ING.sheds)
        part_of = self.text(shape, ING.partOf)
        fields = {}
        for field in (item for item in found if isinstance(item, Field)):
            lasting = (field.lasting or field.name in keeps or bool(part_of)) and field.name not in sheds
            default = self.text(shape, ING.defaultType) if field.value_type == "class" else field.default
            fields[field.name] = replace(field, lasting=lasting, default=default)
        listings = [
            Listing(self.needed(item, SH.name), self.needed(item, ING.of), self.text(item, ING.mentionType))
            for item in self.objects(shape, ING.lists)
        ]
        return Kind(
            name=self.needed(shape, ING.kind),
            noun=self.needed(shape, ING.noun),
            roots=self.texts(shape, SH.targetClass),
            excluded_class=self.text(shape, ING["except"]),
            base=self.text(shape, ING.base),
            nodes=tuple(item for item in found if isinstance(item, Node)),
            fields=fields,
            listings={listing.name: listing for listing in listings},
            shortcuts=tuple(
                Shortcut(*(self.needed(item, ING[part]) for part in ("from", "by", "inverse", "to")))
                for item in self.objects(shape, ING.shortcut)
            ),
            aliases={
                old.strip(): new.strip() for old, _, new in (a.partition("=") for a in self.texts(shape, ING.alias))
            },
            identifiers=self.texts(shape, ING.identifiedBy),
            joins=self.texts(shape, ING.joins),
            part_of=part_of,
            made_by_mention=self.text(shape, ING.madeByMention) == "true",
        )

    def walk(self, shape: Term, node: str, depth: int, link: Term | None, stands_in: bool) -> Iterator[Node | Field]:
        """The fields and owned nodes under a node shape. Properties that are neither only serve validation."""
        for prop in self.objects(shape, SH.property):
            inner = self.value(prop, SH.node) or self.value(prop, SH.qualifiedValueShape)
            if (name := self.text(prop, ING.owns)) and inner:
                below = list(
                    self.walk(inner, name, depth + 1, prop, stands_in or (prop, ING.standsInFor, None) in self)
                )
                excluded = self.value(inner, SH["not"])
                yield Node(
                    name=name,
                    parent=node,
                    depth=depth + 1,
                    predicate=self.needed(prop, SH.path),
                    inverse=self.text(prop, ING.inverse),
                    classes=self.texts(inner, SH["class"]),
                    told_by_class=(prop, SH.qualifiedValueShape, None) in self,
                    excluded_class=self.text(excluded, SH["class"]) if excluded else None,
                    per_value=any(isinstance(item, Field) and item.node == name and item.many for item in below),
                )
                yield from below
            elif (prop, SH.name, None) in self or (prop, ING.value, None) in self:
                yield self.field(prop, node, link, stands_in)

    def field(self, prop: Term, node: str, link: Term | None, stands_in: bool) -> Field:
        """A property with no name of its own is its node's one value, and takes the node's name."""
        name = self.text(prop, SH.name) or node
        refers_to, one_of = self.texts(prop, ING.refersTo), self.text(prop, ING.oneOf)
        value_type = self.text(prop, ING.value) or ("reference" if refers_to else "choice" if one_of else "text")
        required = self.count(prop, SH.minCount, SH.qualifiedMinCount) > 0 and not stands_in
        return Field(
            name=name,
            node=node,
            predicate=self.needed(prop, SH.path),
            inverse=self.text(prop, ING.inverse),
            also_by=tuple(
                (self.needed(other, SH.path), self.text(other, ING.inverse)) for other in self.objects(prop, ING.alsoBy)
            ),
            value_type=value_type,
            datatype=self.text(prop, SH.datatype),
            many=value_type != "class" and self.count(prop, SH.maxCount, SH.qualifiedMaxCount) != 1,
            required=required,
            lasting=required or bool(refers_to) or value_type == "class",
            group=self.text(prop, ING.group) or name,
            stands_in=stands_in,
            refers_to=refers_to,
            told_by_class=(prop, SH.qualifiedValueShape, None) in self,
            object_class=None if refers_to else self.text(prop, SH["class"]),
            one_of=one_of,
            mention_type=self.text(prop, ING.mentionType),
            also_in=self.text(prop, ING.alsoIn),
            derive=self.text(prop, ING.derive) or (self.text(link, ING.derive) if link else None),
            default=self.text(prop, SH.defaultValue),
        )
