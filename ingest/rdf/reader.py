"""Triples to rows: finds each shape's entities, nodes and values in the table `triples`."""

from ingest.model.shapes.catalog import EXISTS
from ingest.model.shapes.model import Field, Kind
from ingest.model.values import VALUE_TYPES
from ingest.model.values.cleaning import CLEANERS, clean_distinct, map_distinct
from ingest.model.values.markup import MAY_NEED_DECODING, decode
from ingest.pipeline.tables import Tables, named, quoted
from ingest.rdf.neighbourhood import fetch
from ingest.terms import CONFIRMED, PRECISION, TYPE, VIVO

FACTS = (
    "kind varchar, entity varchar, field varchar, value varchar, node varchar, term varchar, other_language boolean, "
    "is_hidden boolean, is_confirmed boolean"
)
# A date's precision has settled its spelling, and decoding cleans formatted text.
READ_CLEANERS = {name: clean for name, clean in CLEANERS.items() if name not in ("date", "formatted")}


def read_shapes(db: Tables, language: str) -> None:
    """Reads all that `triples` holds, which is then the whole site."""
    db.run("set variable all_fetched = true")
    read_entities(db, language, "select node from typed", "entities")
    db.run("; ".join(f"create or replace view all_{name} as from {name}" for name in ("triples", "nodes", "facts")))


def read_entities(db: Tables, language: str, iris: str, referents: str, untyped: str | None = None) -> None:
    """Makes three tables for a query's IRIs, whose own statements are in `triples`, and may refer to `referents`.

    They are `entities`; their `nodes`, among which the entity itself has the node_name ''; and their `facts`. A fact's
    `term` is exactly as production has it, and its `value` is the cleaned form, or null if that is blank. `untyped` is
    a query for further (kind, entity) rows, whose remains are read although their type has gone.
    """
    _find_types(db)
    db.make(
        "entities",
        f"""
        with asked as (from typed where node in ({iris}))
        select distinct kind, node as entity from asked join kind_classes using (class)
        where not starts_with(node, '_:')
        except
        select kind, node from asked join ancestry using (class) join shape_kinds on above = excluded""",
    )
    _find_nodes(db, f"from entities union {untyped}" if untyped else "from entities")
    _find_values(db, referents)
    _make_facts(db, language)
    db.drop("typed", "reached", "found", "decoded", "read_as")


def _find_types(db: Tables) -> None:
    db.make("typed", f"select distinct s as node, o as class from triples where p = '{TYPE}'")


def _find_nodes(db: Tables, roots: str) -> None:
    db.make(
        "nodes",
        f"""
        select kind, entity, '' as node_name, 0 as depth, entity as node, null::varchar as parent from ({roots})""",
    )
    for depth in db.column("select distinct depth from shape_nodes order by depth"):
        db.make(
            "reached",
            f"""
            with steps as materialized (
                select n.kind, entity, x.node_name, node as parent, predicate, inverse
                from nodes n join shape_nodes x on x.kind = n.kind and x.parent_node_name = n.node_name
                    and x.depth = {depth})
            select kind, entity, node_name, o as node, parent from steps join triples on s = parent and p = predicate
            where not is_literal(o)
            union
            select kind, entity, node_name, s, parent from steps join triples on o = parent and p = inverse""",
        )
        if fetch(db, "select node from reached"):
            _find_types(db)
        db.run("""
            insert into nodes
            with classed as (
                select node, list(class) as has from typed
                where class in (select unnest(classes || [excluded, hidden_by]) from shape_nodes where told_by_class)
                group by node),
            -- Without the class that would hide it, only our name for such a node tells it from its siblings.
            singled_out as (
                select kind, entity, node, node_name as own_node_name
                from reached join shape_nodes using (kind, node_name) join classed using (node)
                where hidden_by is not null
                    and (list_contains(has, hidden_by) or starts_with(node, own_node(entity, node_name))))
            select kind, entity, node_name, depth, node, parent
            from reached join shape_nodes using (kind, node_name) left join classed using (node)
            left join singled_out using (kind, entity, node)
            where not told_by_class or (
                list_has_all(has, classes) and not coalesce(list_contains(has, excluded), false)
                and coalesce(own_node_name = node_name, hidden_by is null))""")


def _find_values(db: Tables, referents: str) -> None:
    """Either direction of a link counts, as it does in VIVO."""
    db.make(
        "found",
        """
        with forward as (
            select n.kind, entity, field, node, o as term, told_by_class
            from triples join nodes n on s = node
            join shape_links f on f.kind = n.kind and f.node_name = n.node_name and predicate = p),
        backward as (
            select n.kind, entity, field, node, s as term, told_by_class
            from triples join nodes n on o = node
            join shape_links f on f.kind = n.kind and f.node_name = n.node_name and inverse = p
            where (node, predicate, s) not in (
                select (s, p, o) from triples
                where p in (select predicate from shape_links where inverse is not null)))
        from forward union all from backward""",
    )
    db.run(f"""
        with referents as (
            select kind, entity from {referents} where entity in (select term from found where told_by_class))
        delete from found using shape_fields f
        where f.kind = found.kind and f.field = found.field and found.told_by_class and case type
            when 'choice' then term in (select entity from referents)
            when 'reference' then (f.kind, f.field, term) not in (
                select (t.kind, field, entity) from shape_targets t join referents e on e.kind = target) end""")
    # The type field holds the most specific classes of the kind. The base class says only that the entity exists.
    db.run("""
        delete from found where field = 'type' and (
            (kind, term) not in (select (kind, class) from kind_classes)
            or (kind, term) in (select (kind, base) from shape_kinds where base is not null)
            or exists (
                from typed t join ancestry a using (class)
                where t.node = found.node and above = term and class <> above))""")


def _make_facts(db: Tables, language: str) -> None:
    db.make(
        "found",
        f"""
        with precisions as (select s as node, min(o) as precision from triples where p = '{PRECISION}' group by s)
        select kind, entity, field, node, term, type,
            case
                when not is_literal(term) then term
                when type = 'date' then nullif(left(lexical(term), case precision
                    when '{VIVO}yearPrecision' then 4
                    when '{VIVO}yearMonthPrecision' then 7
                    else 10 end), '')
                when type = 'exact' then tidied || remark_on(term, tidied)
                else tidied end as text,
            form = 'tagged' and not ends_with(term, '"') and literal_suffix(term) like '@%'
                and not in_language(lower(literal_suffix(term)), '@' || $language) as other_language
        from (select *, if(is_literal(term), tidy(lexical(term)), null) as tidied from found)
        join shape_fields using (kind, field) left join precisions using (node)""",
        language=language.lower(),
    )
    _decode_texts(db)
    clean_distinct(db, "from found", "read_as", READ_CLEANERS)
    db.make(
        "facts",
        f"""
        with hidden as (
            select kind, field, node from shape_fields join shape_nodes using (kind, node_name)
            join typed on class = hidden_by),
        confirmed as (select distinct s as term, o as entity from triples where p = '{CONFIRMED}')
        select kind, entity, field, coalesce(value, text) as value, node, term, other_language,
            hidden.node is not null as is_hidden, confirmed.term is not null as is_confirmed
        from found left join read_as using (type, text)
        left join hidden using (kind, field, node) left join confirmed using (term, entity)
        union all
        select kind, entity, '{EXISTS}', 'yes', entity, null, false, false, false from entities""",
    )


def _decode_texts(db: Tables) -> None:
    """The one place where literals, which are HTML, become plain text."""
    marked = f"is_literal(term) and regexp_matches(text, '{MAY_NEED_DECODING}')"
    map_distinct(
        db,
        f"select type, text from found where {marked}",
        "decoded",
        "type varchar, literal varchar, value varchar",
        lambda value_type, literal: [(value_type, literal, decode(value_type, literal) or None)],
    )
    db.run(f"update found set text = value from decoded d where {marked} and d.type = found.type and literal = text")


def as_rows(kind: Kind, facts: str = "facts") -> str:
    """A query with one row per entity of the kind and one column per field. Text in the site's language comes first."""
    columns = [f"{_column(field)} as {named(name)}" for name, field in kind.fields.items()]
    return f"select entity as iri, {', '.join(columns)} from {facts} where kind = {quoted(kind.name)} group by entity"


def _column(field: Field) -> str:
    value, own = "bare(value)" if field.value_type == "exact" else "value", f"field = {quoted(field.name)}"
    if field.many:
        return f"coalesce(list_sort(list_distinct(list({value}) filter ({own}))), [])"
    if VALUE_TYPES[field.value_type].form == "tagged":
        return f"coalesce(min(value) filter ({own} and not other_language), min(value) filter ({own}))"
    return f"min({value}) filter ({own})"
