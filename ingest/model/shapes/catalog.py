"""The shapes as tables, so that one query serves every kind."""

import re
from pathlib import Path

from ingest.model.shapes.model import Kind, Shapes
from ingest.model.values import VALUE_TYPES
from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables

EXISTS = "exists"  # the field that every entity has, so that making and removing it follow the rules of any value


VALUES = Path(__file__).parent.parent / "values"
CATALOG = """
    shape_kinds shape_nodes shape_fields field_paths shape_links shape_targets shape_pointers shape_shortcuts
    shape_individuals"""
CLASSES = "ancestry kind_classes term_names"
BORROWING = ("award_label", "degree_label")  # the derivations that read other entities' names


def load_catalog(db: Tables, shapes: Shapes) -> None:
    """For work without a runner: the shapes' tables, with the classes that the shapes themselves know."""
    _load_shapes(db, shapes)
    learn_classes(db, shapes, [])


@step(reads="", makes=CATALOG)
def tabulate_shapes(db: Tables, shapes: Shapes) -> None:
    _load_shapes(db, shapes)


@step(reads="local_classes shape_kinds shape_individuals", makes=CLASSES)
def tabulate_classes(db: Tables, shapes: Shapes) -> None:
    learn_classes(db, shapes, db.tuples("from local_classes"))


def define_meaning(db: Tables) -> None:
    db.define(VALUES / "meaning.sql")


def _load_shapes(db: Tables, shapes: Shapes) -> None:
    define_meaning(db)
    kinds = list(shapes.kinds.values())
    db.load(
        "shape_kinds",
        "kind varchar, noun varchar, base varchar, part_of varchar, agent_field varchar, roots varchar[],"
        "excluded varchar, made_by_mention boolean, label_field varchar, identifiers varchar[], joins varchar[],"
        "identifying_fields varchar[], caption_field varchar, turn integer",
        [
            (k.name, k.noun, k.base, k.part_of, k.part_of and k.agent.name, list(k.roots), k.excluded_class,
             k.made_by_mention, k.label_field, list(k.identifiers), list(k.joins), k.identifying_fields,
             k.caption_field, turn)
            for turn, k in enumerate(shapes.whole_kinds + shapes.part_kinds)
        ],
    )  # fmt: skip
    db.load(
        "shape_nodes",
        "kind varchar, node_name varchar, parent_node_name varchar, depth integer, predicate varchar, inverse varchar,"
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
    _load_pointers(db, shapes)


def _load_pointers(db: Tables, shapes: Shapes) -> None:
    """Makes `shape_pointers`: the fields and lists that point at another kind. A list's items become `part`s."""
    rows: list[tuple[object, ...]] = []
    for kind in shapes.whole_kinds:
        for name in [*kind.fields, *kind.listings]:
            if target := shapes.target(kind, name):
                listing = kind.listings.get(name)
                mention_type = (listing or kind.fields[name]).mention_type
                rows.append((kind.name, name, len(rows), target.name, listing and listing.kind, mention_type))
    columns = "kind varchar, field varchar, turn integer, target_kind varchar, part varchar, mention_type varchar"
    db.load("shape_pointers", columns, rows)


def _load_fields(db: Tables, shapes: Shapes) -> None:
    db.load(
        "shape_fields",
        "kind varchar, field varchar, turn integer, node_name varchar, predicate varchar, inverse varchar,"
        "type varchar, form varchar, datatype varchar, many boolean, required boolean, lasting boolean,"
        "field_group varchar, stands_in boolean, told_by_class boolean, object_class varchar, one_of varchar,"
        "also_in varchar, derive varchar, fallback varchar, default_from varchar[], blanked boolean,"
        "borrows_names boolean, describes integer, has_card boolean",
        [
            (k.name, f.name, turn, f.node, f.predicate, f.inverse, f.value_type, VALUE_TYPES[f.value_type].form,
             f.datatype, f.many, f.required, f.lasting, f.group, f.stands_in, f.told_by_class, f.object_class,
             f.one_of, f.also_in, f.derive, f.default, list(f.default_from), f.blanked,
             f.derive in BORROWING, k.describes(f), k.has_card(f))
            for k in shapes.kinds.values() for turn, f in enumerate(k.fields.values(), 1)
        ],
    )  # fmt: skip
    db.run(f"""
        insert into shape_fields by name
        select kind, '{EXISTS}' as field, '{EXISTS}' as field_group, 0 as turn, '' as node_name, 'code' as type,
            false as many,
            true as required, true as lasting, false as stands_in, false as told_by_class, false as blanked
        from shape_kinds""")
    db.make(
        "field_paths",
        """
        with recursive up(kind, field, node_name) as (
            select kind, field, node_name from shape_fields
            union
            select kind, field, parent_node_name from up join shape_nodes using (kind, node_name))
        select kind, field, node_name, parent_node_name, depth, predicate, per_value,
            (kind, parent_node_name) in (select (kind, node_name) from shape_nodes where per_value) as parent_per_value
        from up join shape_nodes using (kind, node_name)""",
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
    db.define(VALUES / "agreement.sql")


def _words(iri: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.split("[#/]", iri)[-1])
