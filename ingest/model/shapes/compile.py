"""Compiles SHACL shapes with `ingest:` annotations into plain dataclasses."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from ingest.errors import UsageError
from ingest.model.shapes.graph import Graph
from ingest.model.shapes.model import Field, Kind, Listing, Node, Shapes, Shortcut
from ingest.model.shipped import shipped
from ingest.model.values import BY_DATATYPE, VALUE_TYPES
from ingest.terms import LABEL, SUBCLASS_OF, TYPE, VCARD, XSD


def load_shapes(site_folder: Path | None = None) -> Shapes:
    """The shipped shapes, extended by the Turtle files in a site's folder."""
    paths = sorted(shipped("ontology").glob("*.ttl")) + (sorted(site_folder.glob("*.ttl")) if site_folder else [])
    return _compile(tuple((path, path.read_bytes()) for path in paths))


@cache
def _compile(files: tuple[tuple[Path, bytes], ...]) -> Shapes:
    graph = ShapeGraph(files)
    kinds = {kind.name: kind for kind in (graph.kind(shape) for shape, _ in graph.pairs("ingest:kind"))}
    _check(kinds)
    subclasses = {(child, parent) for parent, child in graph.pairs("ingest:subclass")} | set(graph.pairs(SUBCLASS_OF))
    choices = {of for _, of in graph.pairs("ingest:oneOf")}
    individuals = [(thing, of) for thing, of in graph.pairs(TYPE) if of in choices]
    return Shapes(kinds, tuple(sorted(subclasses)), tuple(sorted(individuals)), dict(graph.pairs(LABEL)))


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
    def needed(self, subject: str, predicate: str) -> str:
        if text := self.text(subject, predicate):
            return text
        name = self.text(subject, "sh:name") or self.text(subject, "ingest:kind") or subject
        raise UsageError(f"The shape {name} needs a value for {predicate}.")

    def count(self, shape: str, plain: str, qualified: str) -> int:
        return int(self.text(shape, plain) or self.text(shape, qualified) or 0)

    def kind(self, shape: str) -> Kind:
        found = list(self.walk(shape, node="", depth=0, link=None, stands_in=False))
        keeps, sheds = self.texts(shape, "ingest:keeps"), self.texts(shape, "ingest:sheds")
        part_of = self.text(shape, "ingest:partOf")
        fields = {}
        for field in (item for item in found if isinstance(item, Field)):
            lasting = (field.lasting or field.name in keeps or bool(part_of)) and field.name not in sheds
            default = self.text(shape, "ingest:defaultType") if field.value_type == "class" else field.default
            blanked = field.name in self.texts(shape, "ingest:formBlanks")
            fields[field.name] = replace(field, lasting=lasting, default=default, blanked=blanked)
        listings = [
            Listing(
                self.needed(item, "sh:name"),
                self.needed(item, "ingest:of"),
                self.text(item, "ingest:mentionType"),
            )
            for item in self.texts(shape, "ingest:lists")
        ]
        return Kind(
            name=self.needed(shape, "ingest:kind"),
            noun=self.needed(shape, "ingest:noun"),
            roots=self.texts(shape, "sh:targetClass"),
            excluded_class=self.text(shape, "ingest:except"),
            base=self.text(shape, "ingest:base"),
            nodes=tuple(item for item in found if isinstance(item, Node)),
            fields=fields,
            listings={listing.name: listing for listing in listings},
            shortcuts=tuple(
                Shortcut(*(self.needed(item, f"ingest:{part}") for part in ("from", "by", "inverse", "to")))
                for item in self.texts(shape, "ingest:shortcut")
            ),
            aliases={
                old.strip(): new.strip()
                for old, _, new in (a.partition("=") for a in self.texts(shape, "ingest:alias"))
            },
            identifiers=self.texts(shape, "ingest:identifiedBy"),
            joins=self.texts(shape, "ingest:joins"),
            part_of=part_of,
            made_by_mention=self.text(shape, "ingest:madeByMention") == "true",
        )

    def walk(self, shape: str, node: str, depth: int, link: str | None, stands_in: bool) -> Iterator[Node | Field]:
        """The fields and owned nodes under a node shape. Properties that are neither only serve validation."""
        for prop in self.texts(shape, "sh:property"):
            inner = self.text(prop, "sh:node") or self.text(prop, "sh:qualifiedValueShape")
            if (name := self.text(prop, "ingest:owns")) and inner:
                below = list(self.walk(inner, name, depth + 1, prop, stands_in or self.has(prop, "ingest:standsInFor")))
                excluded = self.text(inner, "sh:not")
                yield Node(
                    name=name,
                    parent=node,
                    depth=depth + 1,
                    predicate=self.needed(prop, "sh:path"),
                    inverse=self.text(prop, "ingest:inverse"),
                    classes=self.texts(inner, "sh:class"),
                    told_by_class=self.has(prop, "sh:qualifiedValueShape"),
                    excluded_class=self.text(excluded, "sh:class") if excluded else None,
                    hidden_by=self.text(prop, "ingest:hiddenBy"),
                    per_value=any(isinstance(item, Field) and item.node == name and item.many for item in below),
                )
                yield from below
            elif self.has(prop, "sh:name") or self.has(prop, "ingest:value"):
                yield self.field(prop, node, link, stands_in)

    def value_type(self, prop: str) -> str:
        datatype = (self.text(prop, "sh:datatype") or "").removeprefix(XSD)
        if given := self.text(prop, "ingest:value"):
            return "day" if given == datatype == "date" else given  # xsd:date has no room for a precision
        if self.has(prop, "ingest:refersTo"):
            return "reference"
        if self.has(prop, "ingest:oneOf"):
            return "choice"
        return "url" if self.text(prop, "sh:path") == VCARD + "url" else BY_DATATYPE.get(datatype, "text")

    def field(self, prop: str, node: str, link: str | None, stands_in: bool) -> Field:
        """A property with no name of its own is its node's one value, and takes the node's name."""
        name = self.text(prop, "sh:name") or node
        refers_to, one_of = self.texts(prop, "ingest:refersTo"), self.text(prop, "ingest:oneOf")
        value_type = self.value_type(prop)
        required = self.count(prop, "sh:minCount", "sh:qualifiedMinCount") > 0 and not stands_in
        return Field(
            name=name,
            node=node,
            predicate=self.needed(prop, "sh:path"),
            inverse=self.text(prop, "ingest:inverse"),
            also_by=tuple(
                (self.needed(other, "sh:path"), self.text(other, "ingest:inverse"))
                for other in self.texts(prop, "ingest:alsoBy")
            ),
            value_type=value_type,
            datatype=self.text(prop, "sh:datatype"),
            many=value_type != "class" and self.count(prop, "sh:maxCount", "sh:qualifiedMaxCount") != 1,
            required=required,
            lasting=required or bool(refers_to) or value_type == "class",
            group=self.text(prop, "ingest:group") or name,
            stands_in=stands_in,
            refers_to=refers_to,
            told_by_class=self.has(prop, "sh:qualifiedValueShape"),
            object_class=None if refers_to else self.text(prop, "sh:class"),
            one_of=one_of,
            mention_type=self.text(prop, "ingest:mentionType"),
            also_in=self.text(prop, "ingest:alsoIn"),
            derive=self.text(prop, "ingest:derive") or (self.text(link, "ingest:derive") if link else None),
            default=self.text(prop, "sh:defaultValue"),
            default_from=self.texts(prop, "ingest:defaultFrom"),
            blanked=False,
        )
