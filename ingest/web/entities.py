"""Finds entities by name, and tells what is known of one."""

from collections import defaultdict

from ingest.sql import exact_file
from ingest.state.runs import TAKEN
from ingest.tables import Row
from ingest.web.loaded_desk import LoadedDesk
from ingest.web.queue import HAS_WORDS

Profile = dict[str, list[str]]

# An entity that is only proposed exists for as long as the line that makes it may be applied.
ALIVE = "(birth is null or birth in (select line from standing where status in ('pending', 'approved', 'applied')))"
UNPUBLISHED = "birth is not null and birth not in (from applied)"


def search(desk: LoadedDesk, text: str, kinds: list[str], limit: int, skip: int = 0) -> list[Row]:
    """Entities with all the words in their name or identifiers, or with this IRI. No kinds means all."""
    found = desk.db.rows(
        f"""
        select iri, kind, noun, name, {UNPUBLISHED} as proposed
        from directory where (iri = $q or {HAS_WORDS}) and {ALIVE}
            and (len($kinds) = 0 or list_contains($kinds::varchar[], kind))
        order by fold(name) = fold($q) desc, kind in ('positions', 'concepts'), starts_with(words, fold($q)) desc,
            length(name), name, iri
        limit {limit} offset {skip}""",
        q=text,
        kinds=kinds,
    )
    return described(desk, found)


def described(desk: LoadedDesk, entities: list[Row]) -> list[Row]:
    """Adds a `description` to each, to tell it from its namesakes."""
    descriptions = desk.db.tuples(
        """
        with told as (
            select entity, field, value from known_values where entity in (select unnest($iris::varchar[]))
                and (field in ('email', 'issn', 'date', 'doi', 'parent') or (field = 'title' and kind = 'people')))
        select entity, string_agg(distinct coalesce(name, value), ' · ' order by coalesce(name, value))
        from told left join directory on iri = value group by entity""",
        iris=[entity["iri"] for entity in entities],
    )
    by_iri = dict(descriptions)
    return [entity | {"description": by_iri.get(entity["iri"], "")} for entity in entities]


def find(desk: LoadedDesk, iri: str) -> Row | None:
    query = f"select iri, kind, noun, name, {UNPUBLISHED} as proposed from directory where iri = $iri"
    return next(iter(desk.db.rows(query, iri=iri)), None)


def profile(desk: LoadedDesk, iri: str) -> Profile:
    """Its values by field, in words. Production's value of a field hides those that are only proposed."""
    values: Profile = defaultdict(list)
    for field, value in desk.db.tuples(
        """
        with own as (
            from known_values where entity = $iri and field <> 'exists'
            qualify line is null or bool_and(line is not null) over (partition by field))
        select distinct field, coalesce(name, value) as shown
        from own left join labels_of on iri = value order by shown""",
        iri=iri,
    ):
        values[field].append(value)
    for relative in relatives(desk, iri):
        values[relative["relation"]].append(relative["name"])
    return dict(values)


def relatives(desk: LoadedDesk, iri: str) -> list[Row]:
    """A person's units, works and co-authors, or a work's linked authors."""
    return desk.db.rows(
        """
        with own as (
            select kind, entity from ties
            where value = $iri and kind in ('positions', 'authorships') and field in ('person', 'work')),
        near as (select kind, field, value from ties semi join own using (kind, entity) where value <> $iri),
        shared as (
            select entity from ties
            where kind = 'authorships' and value in (select value from near where field = 'work')),
        related as (
            select case field when 'organization' then 'units' when 'work' then 'works' else 'authors' end as relation,
                value from near
            union select 'coauthors', value from ties semi join shared using (entity)
                where field = 'person' and value <> $iri
            union select 'venues', value from ties where field = 'venue' and entity in (select value from near))
        select relation, iri, name from related join directory on iri = value order by relation, name, iri""",
        iri=iri,
    )


def written(desk: LoadedDesk, iri: str) -> list[Row]:
    """What each run wrote for an entity, latest first."""
    runs = {str(run.folder / "edits.parquet"): run for run in desk.folders.runs.all()}
    if not runs:
        return []
    files = ", ".join(exact_file(run.folder / "edits.parquet") for run in runs.values())
    edits = desk.db.rows(
        f"""
        with own as (
            from read_parquet([{files}], filename = true, union_by_name = true, hive_partitioning = false)
            where owner = $iri and field <> 'exists' and (entity = owner or field in ('person', 'family_name')))
        select filename, change, if(entity = owner, field, kind) as field,
            coalesce(a.name, nullif(array_to_string(old, '; '), '')) as went, coalesce(b.name, new) as came,
            if(undoes, came, went) as before, if(undoes, went, came) as after
        from own left join labels_of a on a.iri = old[1] and len(old) = 1
        left join labels_of b on b.iri = new
        order by field, came, went""",
        iri=iri,
    )
    taken = f"select 1 from journal where run = ? and change = ? and {TAKEN}"
    changes = {(runs[edit["filename"]].number, edit["change"]) for edit in edits}
    landed = {change for change in changes if desk.folders.database.value(taken, *change)}
    found = [edit | {"run": runs[edit["filename"]]} for edit in edits]
    found = [edit for edit in found if (edit["run"].number, edit["change"]) in landed]
    return sorted(found, key=lambda edit: -edit["run"].number)
