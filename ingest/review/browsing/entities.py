"""Finds entities by name, and tells what is known of one."""

from collections import defaultdict
from collections.abc import Sequence

from ingest.identity.profiles import PRODUCTION
from ingest.pipeline.tables import Row, Tables

Profile = dict[str, list[str]]  # values by field, with names in place of IRIs

DUPLICATE_KINDS = tuple(PRODUCTION)  # the kinds among which duplicates can be sought

# Conditions on `directory`. An entity that is only proposed counts unless its creation is rejected, blocked or idle.
IS_LIVE = """(
    created_by is null
    or created_by in (select proposal from review_status where status in ('pending', 'approved', 'applied')))"""
IS_PROPOSED = "created_by is not null and created_by not in (from applied)"
HAS_WORDS = "list_bool_and([contains(words, word) for word in string_split(fold($q), ' ')])"


class Entities:
    """An entity's row has its `iri`, `kind`, `noun` and `name`, and whether it is only `proposed`."""

    def __init__(self, db: Tables) -> None:
        self._db = db

    def find(self, iri: str) -> Row | None:
        query = f"select iri, kind, noun, name, {IS_PROPOSED} as proposed from directory where iri = $iri"
        return next(iter(self._db.rows(query, iri=iri)), None)

    def search(self, text: str, kinds: Sequence[str], limit: int, skip: int = 0) -> list[Row]:
        """Entities with all the words in their name or identifiers, or with this IRI. No kinds means all."""
        found = self._db.rows(
            f"""
            select iri, kind, noun, name, {IS_PROPOSED} as proposed
            from directory
            where (iri = $q or {HAS_WORDS}) and {IS_LIVE}
                and (len($kinds) = 0 or list_contains($kinds::varchar[], kind))
            order by fold(name) = fold($q) desc, kind in ('positions', 'concepts'), starts_with(words, fold($q)) desc,
                length(name), name, iri
            limit {limit} offset {skip}""",
            q=text,
            kinds=list(kinds),
        )
        return self.with_descriptions(found)

    def with_descriptions(self, entities: list[Row]) -> list[Row]:
        """Adds a `description` to each row that has an `iri`, to tell the entity from its namesakes."""
        descriptions = self._db.tuples(
            """
            with details as (
                select entity, field, value from known_values
                where entity in (select unnest($iris::varchar[]))
                    and (field in ('email', 'issn', 'date', 'doi', 'parent') or (field = 'title' and kind = 'people')))
            select entity, string_agg(distinct coalesce(name, value), ' · ' order by coalesce(name, value))
            from details left join directory on iri = value
            group by entity""",
            iris=[entity["iri"] for entity in entities],
        )
        by_iri = dict(descriptions)
        return [entity | {"description": by_iri.get(entity["iri"], "")} for entity in entities]

    def profile(self, iri: str) -> Profile:
        """Its values and relatives. Proposed values are given only for fields that are empty in production."""
        values: Profile = defaultdict(list)
        for field, value in self._db.tuples(
            """
            with own as (
                from known_values where entity = $iri and field <> 'exists'
                qualify proposal is null or bool_and(proposal is not null) over (partition by field))
            select distinct field, coalesce(name, value) as shown
            from own left join iri_names on iri = value
            order by shown""",
            iri=iri,
        ):
            values[field].append(value)
        for relative in self.relatives(iri):
            values[relative["relation"]].append(relative["name"])
        return dict(values)

    def relatives(self, iri: str) -> list[Row]:
        """A person's units, works, venues and co-authors, or a work's linked authors."""
        return self._db.rows(
            """
            with roles as (
                select kind, entity from entity_references
                where value = $iri and kind in ('positions', 'authorships') and field in ('person', 'work')),
            neighbours as (
                select kind, field, value from entity_references semi join roles using (kind, entity)
                where value <> $iri),
            coauthorships as (
                select entity from entity_references
                where kind = 'authorships' and value in (select value from neighbours where field = 'work')),
            related as (
                select case field when 'organization' then 'units' when 'work' then 'works' else 'authors' end
                    as relation, value
                from neighbours
                union
                select 'coauthors', value from entity_references semi join coauthorships using (entity)
                where field = 'person' and value <> $iri
                union
                select 'venues', value from entity_references
                where field = 'venue' and entity in (select value from neighbours))
            select relation, iri, name from related join directory on iri = value order by relation, name, iri""",
            iri=iri,
        )

    def changes(self, iri: str) -> list[Row]:
        """The night's changes to it, each with its type and status."""
        return self._db.rows("select change, type, status from change_states where iri = $iri order by turn", iri=iri)
