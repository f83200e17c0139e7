"""The shapes as tables, so that one query serves every kind."""

import re
from pathlib import Path

from ingest.shapes.model import Kind, Shapes
from ingest.tables import Tables
from ingest.terms import SUBCLASS_OF
from ingest.values import VALUE_TYPES

EXISTS = "exists"  # the field that every entity has, so that making and removing it follow the rules of any value


def load_catalog(db: Tables, shapes: Shapes) -> None:
    """Makes `shape_kinds`, `shape_nodes`, `shape_fields`, `shape_targets`, `shape_shortcuts` and the class tables."""
    kinds = list(shapes.kinds.values())
    db.load(
        "shape_kinds",
        "kind varchar, noun varchar, base varchar, part_of varchar, roots varchar[], excluded varchar, turn integer",
        [
            (k.name, k.noun, k.base, k.part_of, list(k.roots), k.excluded_class, turn)
            for turn, k in enumerate(shapes.whole_kinds + shapes.part_kinds)
        ],
    )
    db.load(
        "shape_nodes",
        "kind varchar, slot varchar, parent_slot varchar, depth integer, predicate varchar, inverse varchar,"
        "classes varchar[], told_by_class boolean, excluded varchar, hidden_by varchar, per_value boolean",
        [
            (k.name, n.name, n.parent, n.depth, n.predicate, n.inverse, list(n.classes), n.told_by_class,
             n.excluded_class, n.hidden_by, n.per_value)
            for k in kinds for n in k.nodes
        ],
    )  # fmt: skip
    _load_fields(db, shapes)
    _load_links(db, kinds)
    db.load(
        "shape_targets",
        "kind varchar, field varchar, target varchar",
        [(k.name, f.name, target) for k in kinds for f in k.fields.values() for target in f.refers_to],
    )
    db.load(
        "shape_shortcuts",
        "kind varchar, start varchar, predicate varchar, inverse varchar, finish varchar",
        [(k.name, s.start, s.predicate, s.inverse, s.end) for k in kinds for s in k.shortcuts],
    )
    db.load("shape_individuals", "term varchar, class varchar", shapes.individuals)
    learn_classes(db, shapes, [])
    db.run((Path(__file__).parent.parent / "values" / "meaning.sql").read_text(encoding="utf-8"))


def _load_fields(db: Tables, shapes: Shapes) -> None:
    db.load(
        "shape_fields",
        "kind varchar, field varchar, turn integer, slot varchar, predicate varchar, inverse varchar, type varchar,"
        "form varchar, datatype varchar, many boolean, required boolean, lasting boolean, grp varchar,"
        "stands_in boolean, told_by_class boolean, object_class varchar, one_of varchar, also_in varchar,"
        "derive varchar, fallback varchar, default_from varchar[], blanked boolean",
        [
            (k.name, f.name, turn, f.node, f.predicate, f.inverse, f.value_type, VALUE_TYPES[f.value_type].form,
             f.datatype, f.many, f.required, f.lasting, f.group, f.stands_in, f.told_by_class, f.object_class,
             f.one_of, f.also_in, f.derive, f.default, list(f.default_from), f.blanked)
            for k in shapes.kinds.values() for turn, f in enumerate(k.fields.values(), 1)
        ],
    )  # fmt: skip
    db.run(f"""
        insert into shape_fields by name
        select kind, '{EXISTS}' as field, '{EXISTS}' as grp, 0 as turn, '' as slot, 'code' as type, false as many,
            true as required, true as lasting, false as stands_in, false as told_by_class, false as blanked
        from shape_kinds""")
    db.make(
        "field_paths",
        """
        with recursive up(kind, field, slot) as (
            select kind, field, slot from shape_fields
            union
            select kind, field, parent_slot from up join shape_nodes using (kind, slot))
        select kind, field, slot, parent_slot, depth, predicate, per_value,
            (kind, parent_slot) in (select (kind, slot) from shape_nodes where per_value) as parent_per_value
        from up join shape_nodes using (kind, slot)""",
    )


def _load_links(db: Tables, kinds: list[Kind]) -> None:
    """Makes `shape_links`: `shape_fields`, with a further row for each other link by which VIVO accepts a value."""
    db.load(
        "other_links",
        "kind varchar, field varchar, predicate varchar, inverse varchar",
        [(k.name, f.name, *link) for k in kinds for f in k.fields.values() for link in f.also_by],
    )
    db.make(
        "shape_links",
        """
        from shape_fields
        union all
        select f.* replace (x.predicate as predicate, x.inverse as inverse, true as told_by_class)
        from shape_fields f join other_links x using (kind, field)""",
    )


def learn_local_classes(db: Tables, shapes: Shapes, quads: str) -> None:
    """Adds the subclasses that production's own ontology declares."""
    found = db.tuples(f"select distinct s, o from {quads} where p = $p and not starts_with(o, '_:')", p=SUBCLASS_OF)
    if found:
        learn_classes(db, shapes, found)


def learn_classes(db: Tables, shapes: Shapes, more: list[tuple[str, ...]]) -> None:
    """Makes `ancestry` (each class with itself and all above it), `kind_classes` and `term_names`."""
    db.load("subclasses", "class varchar, parent varchar", [*shapes.subclasses, *more])
    db.make(
        "ancestry",
        """
        with recursive up(class, above) as (
            select class, class from (select class from subclasses union select unnest(roots) from shape_kinds)
            union
            select up.class, parent from up join subclasses on subclasses.class = up.above)
        from up""",
    )
    db.make(
        "kind_classes",
        """
        select distinct kind, class from shape_kinds k join ancestry a on list_contains(roots, above)
        where not exists (from ancestry x where x.class = a.class and x.above = k.excluded)""",
    )
    terms = db.column("select class from kind_classes union select term from shape_individuals")
    db.load("term_names", "term varchar, name varchar", [(t, shapes.labels.get(t) or _words(t)) for t in terms])


def _words(iri: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.split("[#/]", iri)[-1])
