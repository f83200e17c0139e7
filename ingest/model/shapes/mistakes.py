"""Finds what a site's own shapes say to no effect. Only `check` asks: a night passes over such statements.

The shapes are compiled once more, with a note of all that the compiler reads. So where a term counts, and whether a
second value does, is known in one place.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from ingest.errors import UsageError, suggestion
from ingest.model.shapes.compile import ShapeGraph
from ingest.model.shapes.graph import SHACL, Graph
from ingest.model.shapes.inputs import inputs_of
from ingest.model.shapes.model import Field, Kind, Node, Shapes
from ingest.model.shipped import shipped
from ingest.model.values import VALUE_TYPES
from ingest.terms import INGEST, TYPE

# Every ingest: annotation, under the place where it belongs. A new one goes here and into docs/shapes.md.
_PLACES = {
    "a kind, which is a shape with ingest:kind": """kind noun except base identifiedBy joins madeByMention keeps sheds
        formBlanks alias lists partOf shortcut""",
    "a kind that has the property ingest:type": "defaultType",
    "a field, which is a kind's property with sh:name": "value refersTo oneOf group alsoIn alsoBy",
    "a field with sh:defaultValue": "defaultFrom",
    "a field, or a property with ingest:owns": "derive",
    "a field whose values are IRIs, a property with ingest:owns, or a shortcut": "inverse",
    "a field with ingest:refersTo, or an item of ingest:lists": "mentionType",
    "a kind's property with sh:node or sh:qualifiedValueShape": "owns",
    "a property with ingest:owns": "hiddenBy standsInFor",
    "an item of ingest:lists": "of",
    "an ingest:shortcut": "from by to",
    "a class": "subclass",
}
PLACE_OF = {f"ingest:{name}": place for place, names in _PLACES.items() for name in names.split()}
# Annotations that are gathered from the whole graph. Any other counts only where ShapeGraph.kind reads it.
READ_ANYWHERE = ("ingest:subclass",)
# SHACL Core and SHACL-SPARQL, then the Advanced Features and what SHACL 1.2 adds to shapes.
_SHACL_NAMES = """and annotationProperty annotationValue annotationVarName alternativePath ask class closed datatype
    deactivated declare defaultValue description disjoint entailment equals flags group hasValue ignoredProperties in
    inversePath labelTemplate languageIn lessThan lessThanOrEquals maxCount maxExclusive maxInclusive maxLength message
    minCount minExclusive minInclusive minLength name namespace node nodeKind nodeValidator not oneOrMorePath optional
    or order parameter path pattern prefix prefixes property propertyValidator qualifiedMaxCount qualifiedMinCount
    qualifiedValueShape qualifiedValueShapesDisjoint select severity shapesGraph sparql suggestedShapesGraph targetClass
    targetNode targetObjectsOf targetSubjectsOf uniqueLang validator xone zeroOrMorePath zeroOrOnePath
    condition construct expression filterShape intersection nodes object predicate returnType rule subject target union
    update values
    maxListLength memberShape minListLength nodeByExpression reificationRequired reifierShape shape singleLine someValue
    sparqlExpr targetWhere uniqueMembers"""
TERMS = [*PLACE_OF, *(f"sh:{name}" for name in _SHACL_NAMES.split())]
NAMESPACES = {r"w3\.org/.*shacl": SHACL, r"^urn:vivo.?ingest": INGEST}  # by what a mistyped one looks like
# A shape with one of these is used without being pointed at.
ENTRANCES = re.compile(r"ingest:kind|sh:target.*|sh:parameter")
# SHACL allows these only in property shapes.
ONLY_ON_PROPERTIES = ("sh:minCount", "sh:maxCount", "sh:lessThan", "sh:lessThanOrEquals", "sh:uniqueLang")
RDFS_CLASS = "http://www.w3.org/2000/01/rdf-schema#Class"
NEEDED_BY_TYPE = {"reference": "ingest:refersTo", "choice": "ingest:oneOf"}
# With a wrong value for one of these, no source can be read.
ESSENTIAL = ("ingest:value", "ingest:refersTo", "ingest:of", "ingest:partOf")


class Mistake(NamedTuple):
    file: Path
    shape: str
    problem: str
    fatal: bool = False


def find_mistakes(folder: Path, derivations: Collection[str]) -> list[str] | None:
    """A message for each mistake in the folder's Turtle files, or None if they state nothing.

    Raises UsageError with all the messages if the shapes cannot be used at all.
    """
    graph = _WatchedGraph(sorted(shipped("ontology").glob("*.ttl")), sorted(folder.glob("*.ttl")))
    if not graph.own:
        return None
    mistakes = list(dict.fromkeys(_Judge(graph, derivations).mistakes()))
    messages = [f"{folder.name}/{each.file.name}, {graph.called(each.shape)}: {each.problem}" for each in mistakes]
    if any(each.fatal for each in mistakes):
        raise UsageError("\n  ".join([f"The shapes in {folder} cannot be used:", *messages]))
    return messages


class _WatchedGraph(ShapeGraph):
    """Compiles every kind, going on past what is missing, and notes what was read for which."""

    def __init__(self, shipped_files: list[Path], own_files: list[Path]) -> None:
        super().__init__([])
        self.own: dict[tuple[str, str, str], Path] = {}
        for path in shipped_files + own_files:
            for statement in Graph([(path, path.read_bytes())]).statements:
                if path in own_files:
                    self.own.setdefault(statement, path)
                if statement not in self.statements:
                    self.statements[statement] = None
                    self.objects.setdefault(statement[:2], []).append(statement[2])
        self.read_for: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)  # the shapes of kinds, in order
        self.only_first: set[tuple[str, str]] = set()
        self.fields_of: dict[str, list[tuple[str, Field]]] = defaultdict(list)  # by kind: each property's field
        self.faults: list[tuple[str, str]] = []
        self.kinds: dict[str, Kind] = {}
        self._walking: list[str] = []
        for shape in dict(self.pairs("ingest:kind")):
            self._compiling = shape
            self.kinds[shape] = self.kind(shape)

    def texts(self, subject: str, predicate: str) -> tuple[str, ...]:
        self.read_for[subject, predicate][self._compiling] = None
        return super().texts(subject, predicate)

    def text(self, subject: str, predicate: str) -> str | None:
        self.only_first.add((subject, predicate))
        return super().text(subject, predicate)

    def has(self, subject: str, predicate: str) -> bool:
        return bool(self.texts(subject, predicate))

    def needed(self, subject: str, predicate: str) -> str:
        if not (text := self.text(subject, predicate)):
            self.faults.append((subject, f"it needs a value for {predicate}."))
        return text or ""

    def count(self, shape: str, plain: str, qualified: str) -> int:
        try:
            return super().count(shape, plain, qualified)
        except ValueError:
            self.faults.append((shape, f"{plain} must be a whole number."))
            return 0

    def walk(self, shape: str, node: str, depth: int, link: str | None, stands_in: bool) -> Iterator[Node | Field]:
        if link and shape in self._walking:
            self.faults.append((link, "ingest:owns leads back to a shape that it is inside. Use ingest:refersTo."))
            return
        self._walking.append(shape)
        yield from super().walk(shape, node, depth, link, stands_in)
        self._walking.pop()

    def field(self, prop: str, node: str, link: str | None, stands_in: bool) -> Field:
        field = super().field(prop, node, link, stands_in)
        self.fields_of[self._compiling].append((prop, field))
        if not field.name.isidentifier():
            self.faults.append((prop, "it needs an sh:name of letters, digits and underscores."))
        if field.predicate.startswith("_:"):
            self.faults.append((prop, "a field's sh:path must be one property. For a longer path, use ingest:owns."))
        return field

    def stated(self, subject: str, predicate: str) -> list[str]:
        """Leaves no note."""
        return self.objects.get((subject, predicate), [])

    def called(self, shape: str) -> str:
        """A shape with no IRI goes by its name or path, and by what it hangs on."""
        if not shape.startswith("_:"):
            return _short(shape)
        names = [name for term in ("sh:name", "ingest:owns", "sh:path") for name in self.stated(shape, term)]
        name = f'"{_short(names[0])}"' if names and not names[0].startswith("_:") else "[ ]"
        above = next((s for s, _, o in self.statements if o == shape), None)
        return f"{self.called(above)} > {name}" if above and shape not in self.below([shape]) else name

    def below(self, shapes: Iterable[str]) -> set[str]:
        """All that the shapes lead to, in one step or more."""
        found: set[str] = set()
        front = set(shapes)
        while front := {o for s, _, o in self.statements if s in front} - found:
            found |= front
        return found


class _Judge:
    def __init__(self, graph: _WatchedGraph, derivations: Collection[str]) -> None:
        self.graph, self.derivations = graph, derivations
        self.kinds = {kind.name: kind for kind in graph.kinds.values()}
        self.subjects = {s for s, _, _ in graph.statements}
        self.files = {s: path for (s, _, _), path in reversed(graph.own.items())}

    def mistakes(self) -> Iterator[Mistake]:
        unreached = self._unreached()
        outermost = self._outermost(unreached)
        for (shape, term, value), file in self.graph.own.items():
            if problem := _misspelt(term):
                yield Mistake(file, shape, problem)
            elif shape in outermost:
                yield Mistake(self.files[shape], shape, self._nothing_reaches(shape))
            elif shape in unreached:
                continue
            elif problem := self._ignored(shape, term, value):
                yield Mistake(file, shape, problem)
            elif problem := self._wrong_value(shape, term, value):
                yield Mistake(file, shape, problem, fatal=term in ESSENTIAL)
        for shape, problem in self.graph.faults:
            if shape in self.files:
                yield Mistake(self.files[shape], shape, problem, fatal=True)
        yield from self._replaced()

    def _unreached(self) -> set[str]:
        """The shapes with a path or properties that neither a kind nor validation comes to, and their insides."""
        graph = self.graph
        entrances = {s for s, p, o in graph.statements if ENTRANCES.fullmatch(p) or (p, o) == (TYPE, RDFS_CLASS)}
        reached = entrances | graph.below(entrances)
        lost = {s for s, p, _ in graph.own if p in ("sh:path", "sh:property")} - reached
        return (lost | graph.below(lost)) - reached

    def _outermost(self, shapes: set[str]) -> set[str]:
        """Those inside no other. One may lead back to itself, as a property does that is named after its path."""
        below = {shape: self.graph.below([shape]) for shape in shapes}
        return {shape for shape in shapes if all(other in below[shape] for other in shapes if shape in below[other])}

    def _nothing_reaches(self, shape: str) -> str:
        advice = "Make it an sh:property of a kind, or give it a target."
        return f"nothing reaches this shape. {self._like(shape) or advice}"

    def _like(self, shape: str) -> str | None:
        """Suggests a shape that is in use, and has nearly that name."""
        used = {_local(s): _short(s) for s, _ in self.graph.read_for if s in self.subjects and not s.startswith("_:")}
        close = get_close_matches(_local(shape), used, n=1, cutoff=0.75)
        return f"Did you mean {used[close[0]]}?" if close else None

    def _ignored(self, shape: str, term: str, value: str) -> str | None:
        graph = self.graph
        if term in PLACE_OF and term not in READ_ANYWHERE and not self._has_effect(shape, term):
            is_stray = not shape.startswith("_:") and not any(s == shape for s, _ in graph.read_for)
            advice = (is_stray and self._like(shape)) or f"It belongs on {PLACE_OF[term]}."
            return f"{term} has no effect here. {advice}"
        if term in ONLY_ON_PROPERTIES and not graph.stated(shape, "sh:path"):
            return f"{term} has no effect here. It belongs on a property, beside its sh:path."
        if term == "ingest:subclass" and any(graph.stated(shape, each) for each in ("sh:path", "sh:property")):
            return None if RDFS_CLASS in graph.stated(shape, TYPE) else f"{term} belongs on a class, not on a shape."
        if term == "sh:defaultValue" and (shape, term) not in graph.read_for and (shape, "sh:node") in graph.read_for:
            return f"{term} has no effect here. It belongs on a property with sh:name."
        # A further sh:node or sh:not still serves validation.
        if (shape, term) in graph.only_first and term not in ("sh:node", "sh:not"):
            first = graph.stated(shape, term)[0]
            if value != first:
                advice = "Keep one." if (shape, term, first) in graph.own else "A shipped value cannot be replaced."
                return f"only the first {term} is read, which is {_shown(first)}, not {_shown(value)}. {advice}"
        if term == "sh:node" and graph.stated(shape, "ingest:owns") and value != graph.stated(shape, term)[0]:
            asks_more = any(p in PLACE_OF or p == "sh:name" for s, p, _ in graph.own if s in graph.below([value]))
            return "only the first sh:node gives fields. Move the others' properties into it." if asks_more else None
        return None

    def _has_effect(self, shape: str, term: str) -> bool:
        graph = self.graph
        if (shape, term) not in graph.read_for:
            return False
        if term == "ingest:owns":
            return bool(graph.stated(shape, "sh:node") or graph.stated(shape, "sh:qualifiedValueShape"))
        field = next((field for found in graph.fields_of.values() for prop, field in found if prop == shape), None)
        if field is None or field.value_type not in VALUE_TYPES:
            return True
        return {
            "ingest:mentionType": bool(field.refers_to),
            "ingest:defaultFrom": field.default is not None or field.value_type == "class",
            "ingest:inverse": VALUE_TYPES[field.value_type].form == "iri",
        }.get(term, True)

    def _wrong_value(self, shape: str, term: str, value: str) -> str | None:
        graph = self.graph
        if term in ("sh:property", "sh:node", "sh:qualifiedValueShape") and value not in self.subjects:
            return f"{term} {_shown(value)} is described nowhere. {self._like(value) or 'Describe it, or remove it.'}"
        if term == "ingest:joins" and len(graph.stated(shape, term)) != 2:
            return "ingest:joins takes two references, such as a person and a unit."
        if term == "ingest:oneOf" and graph.value_type(shape) != "choice":
            return "ingest:oneOf has no effect beside ingest:value or ingest:refersTo. Keep one."
        if term == "ingest:refersTo" and graph.value_type(shape) != "reference":
            return "ingest:refersTo has no effect beside ingest:value. Keep one."
        if term == "ingest:value" and value in NEEDED_BY_TYPE and not graph.stated(shape, NEEDED_BY_TYPE[value]):
            return f'ingest:value "{value}" needs {NEEDED_BY_TYPE[value]}.'
        if term == "sh:datatype" and ":" not in value:
            return f'sh:datatype "{value}" is not an IRI. Did you mean xsd:{value}?'
        if term == "ingest:alias":
            if "=" not in value:
                return f'ingest:alias "{value}" must have the form "header = field".'
            value = value.partition("=")[2].strip()
        # A property that several kinds share need only have its effect in one.
        offers = [self._choices(graph.kinds[each], term) for each in graph.read_for.get((shape, term), ())]
        if offers and (offer := offers[0]) and not any(each and value in each[1] for each in offers):
            what, choices = offer
            return f"{term} {_shown(value)} is not {what}. {suggestion(_local(value), choices)}"
        return None

    def _choices(self, kind: Kind, term: str) -> tuple[str, Collection[str]] | None:
        """What the term's value must be in this kind, and the values that are."""
        match term.removeprefix("ingest:"):
            case "keeps" | "sheds" | "formBlanks" | "identifiedBy" | "alsoIn" | "defaultFrom" | "to":
                return f"a field of {kind.name}", kind.fields
            case "joins" | "partOf" | "standsInFor":
                return f"a reference of {kind.name}", [name for name, field in kind.fields.items() if field.refers_to]
            case "from":
                return f"a field or node of {kind.name}", [*kind.fields, *(node.name for node in kind.nodes)]
            case "alias":
                return self._inputs(kind)
            case "refersTo":
                return "a kind", self.kinds
            case "of":
                return "a kind of part", [name for name, each in self.kinds.items() if _is_part(each)]
            case "derive":
                return "a derive function", self.derivations
            case "value":
                return "a type of value", VALUE_TYPES
            case "madeByMention":
                return "true or false", ("true", "false")
        return None

    def _inputs(self, kind: Kind) -> tuple[str, Collection[str]] | None:
        try:
            return f"an input of {kind.name}", inputs_of(Shapes(self.kinds, (), (), {}), replace(kind, aliases={}))
        except (KeyError, RuntimeError, StopIteration):  # it points at a kind that is wrong, which is reported there
            return None

    def _replaced(self) -> Iterator[Mistake]:
        """Of two kinds or fields with one name the later counts. So a site can replace what is shipped."""
        for shape, kind in self.graph.kinds.items():
            if self.kinds[kind.name] is not kind:
                for each in {shape} & self.files.keys():
                    yield Mistake(self.files[each], each, f'a later kind is also "{kind.name}". Rename one.')
            last = {field.name: prop for prop, field in self.graph.fields_of[shape]}
            for prop, field in self.graph.fields_of[shape]:
                if prop != last[field.name] and prop in self.files:
                    problem = f'a later field of {kind.name} is also "{field.name}". Rename one.'
                    yield Mistake(self.files[prop], prop, problem)


def _is_part(kind: Kind) -> bool:
    """It has an owner, and a field for who plays it."""
    return bool(kind.part_of) and any(each.refers_to and each.name != kind.part_of for each in kind.fields.values())


def _misspelt(term: str) -> str | None:
    if not term.startswith(("sh:", "ingest:")):
        meant = next((iri for like, iri in NAMESPACES.items() if re.search(like, term, re.IGNORECASE)), None)
        return meant and f"<{term}> is unknown. Did you mean the namespace <{meant}>?"
    if term in TERMS:
        return None
    prefix = term.partition(":")[0] + ":"
    # Where both vocabularies have a name, the one with the same prefix wins.
    known = {_local(each).lower(): each for each in sorted(TERMS, key=lambda each: each.startswith(prefix))}
    close = get_close_matches(_local(term).lower(), known, n=1)
    return f"{term} is unknown. " + (f"Did you mean {known[close[0]]}?" if close else "docs/shapes.md lists the terms.")


def _local(iri: str) -> str:
    return re.split("[#/:]", iri)[-1]


def _short(iri: str) -> str:
    return iri.replace(INGEST, "ingest:")


def _shown(value: str) -> str:
    return "[ ]" if value.startswith("_:") else f'"{_short(value)}"'
