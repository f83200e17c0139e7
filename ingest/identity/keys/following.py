"""Finds where each key's holder is tonight. Positions and the like come second, since they go by whom they name."""

import math
from collections import defaultdict
from collections.abc import Callable
from functools import cache

from ingest.identity.keys.assigning import Assignment, Holder
from ingest.identity.keys.marks import NAME_PARTS, OWN_NUMBERS, marks_sql, read_marks
from ingest.pipeline.steps import step
from ingest.pipeline.tables import Tables
from ingest.site import Site
from ingest.state.tables import MARKS

# The holder of `record` is `now` under another id and `key`. A `displaced` one has no key, so it gets a made-up one.
MOVES = "record bigint, now bigint, key varchar, entity varchar, displaced boolean"
DOUBTS = "record bigint, entity varchar, asks boolean"
READS = """
    holders delivered_records delivered_cells last_cells last_former_marks last_released recalled_answers
    source_settings source_origins shape_kinds recalled_records key_columns shape_pointers"""
NO_REFERENCES = "(select 0::bigint as record, '' as field, '' as value where false)"
PERSONAL = ("given_name", "middle_name", "phone", "urls", "other_emails", "overview")


@step(
    reads=f"stirred_things {READS}",
    makes={"thing_moves": MOVES, "thing_doubts": DOUBTS, "thing_marks": MARKS},
    only_if="stirred_things",
    versioned_by_content="thing_moves thing_doubts thing_marks",
)
def follow_things(db: Tables, site: Site) -> None:
    _follow(db, site, "thing", NO_REFERENCES, NO_REFERENCES)


@step(
    reads=f"stirred_roles role_references {READS}",
    makes={"role_moves": MOVES, "role_doubts": DOUBTS, "role_marks": MARKS},
    only_if="stirred_roles",
    versioned_by_content="role_moves role_doubts role_marks",
)
def follow_roles(db: Tables, site: Site) -> None:
    _follow(db, site, "role", "(from role_references where tonight)", "(from role_references where not tonight)")


def _follow(db: Tables, site: Site, name: str, references: str, last_references: str) -> None:
    stirred = f"stirred_{name}s"
    fresh = f"(from holders semi join {stirred} using (record) anti join last_former_marks using (record))"
    db.make(f"{name}_marks", marks_sql(fresh, "last_cells", last_references))
    db.make("marks_now", marks_sql(f"(from {stirred} where listed)", "delivered_cells", references))
    moves, doubts = _Following(db, site).run() if _find_contenders(db, stirred, f"{name}_marks") else ([], [])
    db.load("found_moves", MOVES, moves)
    db.make(
        f"{name}_moves",
        """select m.record, coalesce(now, record_id(source, kind, m.key)) as now, m.* exclude (record, now)
        from found_moves m left join contending_holders using (record)""",
    )
    db.load(f"{name}_doubts", DOUBTS, doubts)
    db.drop("marks_now", "marks_before", "contending_records", "contending_holders", "found_moves")


def _find_contenders(db: Tables, stirred: str, fresh_marks: str) -> bool:
    """Leaves out the usual change: one plain field of a record whose name and numbers no other stirred key has."""
    is_telling = f"""(field in {NAME_PARTS + OWN_NUMBERS} or field = caption_field
        or list_contains(identifiers || joins, field) or (joins <> [] and field in ('start', 'date', 'degree')))"""
    db.make(
        "marks_before",
        f"""from (from {fresh_marks} union all from last_former_marks)
        semi join (from holders semi join (from {stirred} where listed) using (source, kind)) using (record)""",
    )
    db.make(
        "contending_records",
        f"""with sides as (select *, true as tonight from marks_now union all select *, false from marks_before),
        owners as (
            select record, source, kind from {stirred} where listed
            union select record, source, kind from holders semi join marks_before using (record)),
        fields as materialized (
            select record, source, kind, field, {is_telling} as is_telling, joins <> [] as is_role,
                list_sort(list(value) filter (tonight)) as now, list_sort(list(value) filter (not tonight)) as before
            from sides join owners using (record) join shape_kinds using (kind)
            group by record, source, kind, field, is_telling, is_role),
        names as (
            select record, source, kind, unnest([
                bit_xor(hash(field, now)) filter (now is not null),
                bit_xor(hash(field, before)) filter (before is not null)]) as name
            from fields where is_telling and (is_role or field in ('family_name', 'given_name', 'name', 'title'))
            group by record, source, kind),
        contending as (
            select record from fields group by record
            having count(*) filter (now <> before) > 1 or bool_or(is_telling and now is distinct from before)
                or not bool_or(is_telling)
            union all
            select record from names qualify count(distinct record) over (partition by source, kind, name) > 1)
        from {stirred} where listed and record in (from contending)""",
    )
    # The holders of their keys, those who have just lost theirs, and former ones who share a mark with one of them.
    return bool(
        db.make(
            "contending_holders",
            f"""with sought as (
                select source, kind, field, value from marks_now join contending_records using (record)
                join shape_kinds using (kind) where {is_telling} and field not in ('given_name', 'middle_name')),
            keyless as (
                select record from holders semi join contending_records using (source, kind)
                where record not in (select record from delivered_records
                        where seen is null or source in (select source from source_settings where not is_flat))
                    and (was_listed or (
                        record in (select record from marks_before join holders using (record)
                            semi join sought using (source, kind, field, value))
                        and (source, entity) not in (select (source, entity) from holders where was_listed))))
            from holders where record in (select record from contending_records union all from keyless)""",
        )
    )


class _Following:
    def __init__(self, db: Tables, site: Site) -> None:
        self.db, self.site = db, site
        self.now = read_marks(db, "marks_now semi join contending_records using (record)")
        self.before = read_marks(db, "marks_before semi join contending_holders using (record)")
        self.moved_keys: set[tuple[str | None, str]] = set()
        self.moves: list[tuple[int, int | None, str, str | None, bool]] = []
        self.doubts: list[tuple[int, str | None, bool]] = []

    def run(self) -> tuple[list[tuple[int, int | None, str, str | None, bool]], list[tuple[int, str | None, bool]]]:
        groups = self.db.tuples("""
            select source, kind from contending_holders left join source_settings using (source)
            group by all order by min(precedence), source, kind""")
        for source, kind in groups:
            self._follow_source(source, kind)
        return self.moves, self.doubts

    def _follow_source(self, source: str, kind: str) -> None:
        own = "where source = $source and kind = $kind order by length(key), key"
        keys = dict(self.db.tuples(f"select record, key from contending_records {own}", source=source, kind=kind))
        settings = self.site.config.sources.get(source)
        lead = settings.same_keys_as if settings else None
        holders, old_keys, passings = {}, {}, {}
        for record, key, passed, entity, *facts, lead_entity in self.db.tuples(
            HOLDERS + own, source=source, kind=kind, lead=lead
        ):
            is_outdated = (lead, key) in self.moved_keys or lead_entity not in (None, entity)
            holders[record] = Holder._make((entity, *facts, is_outdated, self.before[record]))
            old_keys[record], passings[record] = key, passed
        records = {record: self.now[record] for record in keys}
        found = Assignment(
            self.site.shapes.kinds[kind],
            records,
            holders,
            _rarity(self.db, source),
            self._is_still_named,
        )
        found.settle()
        moved = {holder: record for record, holder in found.holder_of.items() if record != holder}
        self.moves += [(old, new, keys[new], holders[old].entity, False) for old, new in moved.items()]
        for old in (displaced := found.displaced()):
            key = f"{old_keys[old]} (former holder {passings[old] + 1})"
            self.moves.append((old, None, key, holders[old].entity, True))
        self.moved_keys |= {(source, old_keys[old]) for old in (*moved, *displaced)}
        for record, asks in found.waiting.items():
            self.doubts.append((record, holders[found.holder_of.get(record, record)].entity, asks))

    def _is_still_named(self, record: int) -> bool:
        return bool(self.db.value(STILL_NAMED, holder=record))


# Once a key is in doubt, the rows that refer to it may be the newcomer's.
STILL_NAMED = """
    with naming as (
        select record, source, fingerprint
        from (from last_cells where detail = 'id') join recalled_records using (record)
        join key_columns using (source, kind, field) join shape_pointers using (kind, field)
        where record_id(keys_of, target_kind, value) = $holder and seen is null
            and $holder not in (select record from last_former_marks)),
    listed as (from delivered_records where seen is null),
    repointed as (
        select record from (from last_cells semi join naming using (record) where detail = 'id'
            except from delivered_cells semi join naming using (record)))
    select avg(((source, fingerprint) in (select (source, fingerprint) from listed)
        or record in (select record from listed except from repointed))::integer) > 0.5
    from naming"""
HOLDERS = """
    select record, key, coalesce(passed, 0), entity, was_listed, published, is_suppressed, answer, lead_entity
    from contending_holders
    left join (select kind, key, entity as lead_entity from holders where source = $lead) using (kind, key)
    left join (select record, count(*) as passed from last_released group by record) using (record)
    left join (
        select subject::bigint as record, arg_max(answer, id) as answer from recalled_answers
        where type = 'reused' and recent and not retired group by subject) using (record) """


def _rarity(db: Tables, source: str) -> Callable[[str], float]:
    """How unlikely it is, in bits, that two of the source's records agree in a field. A small one says little."""

    @cache
    def chances() -> defaultdict[str, tuple[float, float]]:
        counted = db.tuples(
            """select field, sum(n * (n - 1) / 2), sum(n) * (sum(n) - 1) / 2 from (
                select field, count(*) as n from delivered_cells semi join (from delivered_records
                    where source = $source) using (record)
                where value is not null group by field, value) group by field""",
            source=source,
        )
        return defaultdict(lambda: (0, 0), {field: (equal, pairs) for field, equal, pairs in counted})

    def rarity(field: str) -> float:
        equal, pairs = chances()[field]
        usual = 0.004 if field in PERSONAL else 0.15
        return -math.log2((equal + 100 * usual) / (pairs + 100))

    return rarity
