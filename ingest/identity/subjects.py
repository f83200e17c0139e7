"""What has to be identified: the records, and the entities that records mention by name."""

from ingest.errors import InputError
from ingest.shapes.inputs import inputs_of
from ingest.site import Site
from ingest.sources.feed import kind_of
from ingest.tables import Tables
from ingest.terms import VIVO

BIBO = "http://purl.org/ontology/bibo/"
# University sorts after School, and so wins among a mention's details.
SCHOOL_BY_NAME = f"""if(
    mention_type = '{VIVO}School' and regexp_matches(value, '(?i)uni[vw]er[sz]'), '{VIVO}University', null)"""


def referred_sources(db: Tables, site: Site, name: str, kind: str, field: str) -> list[str]:
    """The sources whose keys a source's `*_id` field may hold. More than one is a mistake."""
    sources, owner = site.config.sources, site.shapes.kinds[kind]
    target, inputs = site.shapes.target(owner, field), inputs_of(site.shapes, owner)
    for given, other in sources[name].refers.items() if name in sources else ():
        if given in inputs and inputs[given].field == field:
            return [other]
    if target is None or db.has("from records where source = $name and kind = $kind", name=name, kind=target.name):
        return [name]
    return [
        other for other, source in sources.items() if kind_of(source) == target.name and not source.same_keys_as
    ] or [name]


def _key_columns(db: Tables, source: str | None = None) -> list[tuple[str, ...]]:
    return db.tuples(
        """
        select distinct source, kind, field from (from cells where detail = 'id') join records using (record)
        where source = coalesce($source, source) order by all""",
        source=source,
    )


def check_references(db: Tables, site: Site, source: str) -> None:
    for _, kind, field in _key_columns(db, source):
        if len(fitting := referred_sources(db, site, source, kind, field)) > 1:
            raise InputError(
                f"its {field} keys could be those of {' or '.join(fitting)}. Say which: refers = "
                f'{{ {field} = "{fitting[0]}" }}'
            )


def gather_subjects(db: Tables, site: Site) -> None:
    """Makes `subjects`, `subject_cells`, and `pointers(record, field, n, kind, target, key)` between subjects.

    A mention is a `weak` subject: it can make an entity or fill a gap in one, but never contradicts it.
    """
    db.load("precedence", "source varchar, precedence integer", [(s, n) for n, s in enumerate(site.config.sources)])
    db.load(
        "key_columns",
        "source varchar, kind varchar, field varchar, keys_of varchar",
        [(*column, " or ".join(referred_sources(db, site, *column))) for column in _key_columns(db)],
    )
    _load_pointing_fields(db, site)
    db.make(
        "pointers",
        """
        select record, field, n, target_kind as kind, record_id(keys_of, target_kind, value) as target,
            value as key
        from cells join records using (record) join key_columns using (source, kind, field)
        join pointing using (kind, field)
        where detail = 'id' and value is not null""",
    )
    _find_mentions(db)
    db.make(
        "subjects",
        """
        select record, source, kind, key, place, inputs, mapped, false as weak, coalesce(precedence, 1000) as precedence
        from records left join precedence using (source)
        union all
        select target, arg_min(source, (precedence, source)), kind, max(label),
            arg_min(place, (precedence, source, key)), 0, [], true, 2000 + coalesce(min(precedence), 0)
        from mentions left join precedence using (source) group by target, kind""",
    )
    db.run("insert into pointers select record, field, n, kind, target, label from mentions")
    db.run("create or replace view subject_cells as from cells union all from mention_cells")
    db.drop("mentions", "mentioned")


def _load_pointing_fields(db: Tables, site: Site) -> None:
    rows: list[tuple[object, ...]] = []
    for kind in site.shapes.whole_kinds:
        for name in [*kind.fields, *kind.listings]:
            if target := site.shapes.target(kind, name):
                listing = kind.listings.get(name)
                mention_type = (listing or kind.fields[name]).mention_type
                rows.append((kind.name, name, len(rows), target.name, listing and listing.kind, mention_type))
    db.load(
        "pointing",
        "kind varchar, field varchar, turn integer, target_kind varchar, part varchar, mention_type varchar",
        rows,
    )


def _find_mentions(db: Tables) -> None:
    """Mentions that say the same are one subject. People in lists are bylines, not mentions."""
    db.make(
        "mentioned",
        """
        select c.record, c.field, c.n, target_kind as kind, detail, value
        from cells c join records r using (record) join pointing g using (kind, field)
        anti join pointers using (record, field, n)
        anti join (from cells where detail = 'type' and value is null) using (record, field, n)
        where detail not in ('', 'id') and value is not null and not (part is not null and target_kind = 'people')""",
    )
    db.run(f"""
        insert into mentioned
        select record, m.field, n, m.kind, 'type', max(coalesce({SCHOOL_BY_NAME}, mention_type, container))
        from mentioned m join records r using (record) join pointing g on g.kind = r.kind and g.field = m.field
        left join (
            select record, '{BIBO}Book' as container from cells
            where field = 'type' and value in ('{BIBO}Chapter', '{BIBO}BookSection')) on_shelf using (record)
        where part is null and (mention_type is not null or (m.field = 'venue' and container is not null))
            and (record, m.field, n) not in (select (record, field, n) from mentioned where detail = 'type')
        group by all""")
    db.make(
        "mentions",
        """
        select m.*, source, place, key from (
            select record, field, n, kind, bit_xor(distinct digest(kind || detail || lower(value))) as target,
                arg_min(value, (detail not in ('name', 'title', 'family_name'), detail, value)) as label
            from mentioned where detail <> 'type' group by all) m
        join records using (record)""",
    )
    db.make(
        "mention_cells",
        """
        select target as record, detail as field, '' as detail, 1 as n, max(value) as value
        from mentioned join mentions using (record, field, n) group by target, mentioned.detail, lower(value)""",
    )
