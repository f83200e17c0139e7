"""Identifies the kinds that need no score. Each function answers as the matcher does, in `answered`."""

from ingest.identity.keys.judging import CORRECTED_YEARS
from ingest.identity.pairing import pair_off
from ingest.model.shapes.model import Field, Kind
from ingest.pipeline.tables import Tables, named

ANSWERS = "id varchar, match varchar, decision varchar, probability double, evidence varchar"
LONG_NUMBER = 6  # digits


def match_joins(db: Tables, kind: Kind, source: str | None) -> None:
    """A position is identified by person and unit, then by start and title; other such kinds likewise.

    Where only the title agrees, the periods must overlap, unless the entity's own record has just gone: then the key
    held the start date, and the date was corrected by a little.
    """
    first, second = map(named, kind.joins)

    def described(table: str) -> str:
        start = next((named(name) for name in ("date", "start") if name in kind.fields), "null")
        title = next((named(name) for name in ("title", "degree") if name in kind.fields), "null::varchar")
        end = '"end"' if "end" in kind.fields else "null"
        return (
            f"select id, {first}, {second}, {start}::varchar as start, {end}::varchar as finish, "
            f"{title} as title from {table}"
        )

    db.make(
        "vacated",
        """
        select entity from earlier_links
        anti join (from records_to_resolve anti join lapsed using (record)) using (record)
        where source = $source""",
        source=source,
    )
    long_ended = "select entity from linked semi join unlisted using (record) anti join lapsed using (record)"
    db.load("joined", "a varchar, b varchar")
    pair_off(
        db,
        f"""
        with compared as (
            select i.id as a, k.id as b,
                i.start is null or k.start is null as undated,
                i.title is null or k.title is null as untitled,
                not undated and agree('date', i.start, k.start) as same_start,
                not untitled and agree('text', i.title, k.title) as same_title,
                coalesce(i.start < k.finish, true) and coalesce(k.start < i.finish, true) as overlap,
                abs(try_cast(i.start[:4] as integer) - try_cast(k.start[:4] as integer)) as years_apart,
                k.id in (select entity from vacated) as vacated,
                i.finish is distinct from k.finish as other_end
            from ({described("incoming")}) i join ({described("known")}) k using ({first}, {second})
            where (i.id, k.id) not in (select (id, match) from forbidden))
        select a, b, [
            case when same_start and same_title then 0
                when same_start then 1
                when b in ({long_ended}) then null
                when vacated and years_apart > {CORRECTED_YEARS} then null
                when same_title and (overlap or vacated) then 2
                when undated and overlap then 3
                when untitled and vacated then 4 end,
            other_end::int] as cost
        from compared where cost[1] is not null""",
        "joined",
    )
    _answer(db, "select a as id, b as match from joined", f"same {' and '.join(kind.joins)}")


def match_names(db: Tables, kind: Kind, identifiers_only: bool) -> None:
    """By an identifier, or else by a name that no differing identifier contradicts. Several fits are a question."""
    label = named(kind.label_field) if kind.label_field in kind.fields else "null::varchar"

    def keys(table: str) -> str:
        numbers = [f"[{_number(kind.fields[name])}]" for name in kind.identifiers if not kind.fields[name].many]
        return (
            f"select id, gist({label}) as name, list_filter({' || '.join(numbers) or '[]::varchar[]'}, "
            f"lambda v: v is not null) as numbers from {table}"
        )

    _answer(
        db,
        f"""
        with i as ({keys("incoming")}), k as ({keys("known")})
        select distinct id, match from (
            select i.id, k.id as match, 0 as cost
            from (select id, unnest(numbers) as number from i) i
            join (select id, unnest(numbers) as number from k) k using (number)
            union all
            select i.id, k.id, 1 from i join k using (name)
            where not {identifiers_only} and (i.numbers = [] or k.numbers = [])
        ) anti join forbidden using (id, match)
        qualify cost = min(cost) over (partition by id)""",
        "same number or name",
    )
    if kind.made_by_mention:  # a second "Rhetoric" in VIVO is not worth a curator's time
        db.make(
            "answered",
            "select * replace ('match' as decision) from answered qualify match = min(match) over (partition by id)",
        )


def _number(field: Field) -> str:
    """SQL for an identifier as it is compared. Marks only group a long number, but rooms 1.12 and 11.2 are two."""
    value = named(field.name)
    if field.value_type == "exact":
        return f"bare({value})"
    kept = rf"regexp_replace(fold({value}), '(\d) (\d)', '\1.\2', 'g')"
    return rf"replace(if(regexp_matches({value}, '(\d\D*){{{LONG_NUMBER}}}'), fold({value}), {kept}), ' ', '')"


def _answer(db: Tables, pairs: str, reason: str) -> None:
    db.make(
        "answered",
        f"""
        select id, match, case when count(*) over (partition by id) = 1 then 'match' else 'review' end as decision,
            1 / count(*) over (partition by id) as probability,
            to_json({{'fields': [{{'field': 'key', 'says': $reason}}]}})::varchar as evidence
        from ({pairs})""",
        reason=reason,
    )
