"""Finds the entities that a name may mean: with the night's matcher, and by shared words for what it passes over."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ingest import matching
from ingest.pipeline.tables import Row, Tables, named
from ingest.review.browsing.cache import Cache
from ingest.review.browsing.entities import IS_LIVE, IS_PROPOSED, Entities

# The kinds that can be reconciled, and what a query may give besides a name.
PROPERTIES = {
    "people": ("email", "orcid", "title", "given_name", "family_name"),
    "organizations": ("ror",),
    "journals": ("issn",),
}
# For each kind, the fields that the matcher sees, under its own names for them. The first takes the query's text.
COLUMNS = {
    "people": {"label": "name", "middle_name": "middle_name"} | {name: name for name in PROPERTIES["people"]},
    "organizations": {"name": "name", "abbreviation": "acronyms", "ror": "ror"},
    "journals": {"title": "title", "abbreviation": "abbreviations", "issn": "issn", "eissn": "eissn"},
}
SHORTLIST = 25
SAMPLE = 1001  # the matcher sees these and the shortlists: enough to tell which names are common, and quick
WORDS_ALONE = 50  # the most that a name scores for its words, on the matcher's scale of 100

# For each query, the entities that share its rarest words. A prefix or a near spelling counts half.
SHORTLISTED = f"""
    with query_words as (
        select distinct id, kind,
            unnest(string_split(fold(concat_ws(' ', text, array_to_string(properties, ' '))), ' ')) as word
        from name_queries),
    spellings as (
        select id, kind, word, 1 as weight from query_words
        union all
        select id, q.kind, v.word, 0.5
        from query_words q join vocabulary v on v.kind = q.kind and v.word[1] = q.word[1]
        where length(q.word) > 2 and v.word <> q.word
            and (starts_with(v.word, q.word) or jaro_winkler_similarity(q.word, v.word) > 0.92)),
    nearest as (
        select id, kind, iri from spellings join reconcilable_words using (kind, word)
        group by id, kind, iri
        qualify row_number() over (
            partition by id, kind order by sum((weight * (1 + sqrt(rarity)))::decimal(12, 6)) desc, iri
        ) <= {SHORTLIST})
    from nearest
    union
    select id, kind, iri from name_queries join reconcilable using (kind) where iri = text"""

# A candidate is a match only if it is the one certain candidate of its query.
CANDIDATES = f"""
    with offered as (
        select id, iri, r.kind, name, proposed, would_link, evidence, probability, iri = text as is_iri,
            list_sort(string_split(fold(name), ' ')) as name_words,
            list_sort(string_split(fold(text), ' ')) as text_words,
            greatest(
                len(list_intersect(name_words, text_words)) / len(list_distinct(name_words || text_words)),
                2 * jaro_winkler_similarity(array_to_string(name_words, ' '), array_to_string(text_words, ' ')) - 1
            ) as likeness
        from (from (select id, iri from shortlist) full join matcher_scores using (id, iri))
        join reconcilable r using (iri)
        join name_queries using (id, kind)),
    scored as (
        select *, round(if(is_iri, 100, greatest(100 * probability, {WORDS_ALONE} * likeness)), 1)::double as score,
            coalesce(is_iri or would_link, false) as certain
        from offered)
    select id, iri, kind, name, proposed, evidence, score,
        certain and count(*) filter (certain) over (partition by id) = 1 as is_match
    from scored
    where probability is not null or score >= {WORDS_ALONE} * 0.3
    order by id, score desc, name, iri"""


@dataclass(frozen=True)
class NameQuery:
    text: str  # a name or an IRI
    kinds: tuple[str, ...]
    properties: dict[str, str]
    limit: int


class Reconciler:
    def __init__(self, db: Tables, models: Path | None, cache: Cache) -> None:
        self._db, self._models, self._cache = db, models, cache

    def candidates(self, queries: Sequence[NameQuery]) -> list[list[Row]]:
        """For each query, the entities that it may mean, best first.

        Each has a `score` from 0 to 100, `is_match` if it is safe to accept, and the matcher's `evidence` or None.
        """
        db = self._db
        self._cache.get("reconciliation index", self._make_index)
        db.load(
            "name_queries",
            "id integer, kind varchar, text varchar, properties varchar[]",
            [(n, kind, q.text, list(q.properties.values())) for n, q in enumerate(queries) for kind in q.kinds],
        )
        db.make("shortlist", SHORTLISTED)
        db.load("matcher_scores", "id integer, iri varchar, probability double, would_link boolean, evidence varchar")
        for kind in db.column("select distinct kind from shortlist"):
            self._run_matcher(kind, {n: query for n, query in enumerate(queries) if kind in query.kinds})
        found = Entities(db).with_descriptions(db.rows(CANDIDATES))
        found = [row | {"evidence": json.loads(row["evidence"] or "null")} for row in found]
        return [[row for row in found if row["id"] == n][: query.limit] for n, query in enumerate(queries)]

    def _make_index(self) -> None:
        """Makes `reconcilable`, the tables of its words, and `reconcilable_KIND`."""
        self._db.make(
            "reconcilable",
            f"select *, {IS_PROPOSED} as proposed from directory where list_contains($kinds, kind) and {IS_LIVE}",
            kinds=list(PROPERTIES),
        )
        self._db.make(
            "reconcilable_words",
            """
            select *, 1 / count(*) over (partition by kind, word) as rarity
            from (select distinct iri, kind, unnest(string_split(words, ' ')) as word from reconcilable)""",
        )
        self._db.make(
            "vocabulary", "select distinct kind, word from reconcilable_words where not regexp_matches(word, '[0-9]')"
        )
        for kind in COLUMNS:
            self._make_matcher_table(kind)

    def _make_matcher_table(self, kind: str) -> None:
        """Makes `reconcilable_KIND`: a row for each entity, in the matcher's columns."""
        cells = [
            f"string_agg(distinct value, '|' order by value) filter (field = '{field}') as {named(column)}"
            if kind == "journals" and field != "title"
            else f"arg_min(value, (proposal is not null, value)) filter (field = '{field}') as {named(column)}"
            for field, column in COLUMNS[kind].items()
        ]
        self._db.make(
            f"reconcilable_{kind}",
            f"""
            select entity as id, {", ".join(cells)},
                row_number() over (order by digest(entity)) <= {SAMPLE} as in_sample
            from known_values
            where kind = '{kind}' and entity in (select iri from reconcilable)
            group by entity""",
        )

    def _run_matcher(self, kind: str, queries: Mapping[int, NameQuery]) -> None:
        """Adds the matcher's results for these queries to `matcher_scores`."""
        db, columns = self._db, ["id", next(iter(COLUMNS[kind].values())), *PROPERTIES[kind]]
        db.load(
            "incoming",
            ", ".join(f"{name} varchar" for name in columns),
            [(str(n), q.text, *map(q.properties.get, PROPERTIES[kind])) for n, q in queries.items()],
        )
        db.make(
            "known",
            f"""
            from reconcilable_{kind}
            where in_sample or id in (select iri from shortlist where id::varchar in (select id from incoming))""",
        )
        matching.match(db, kind, "incoming", "known", into="answers", models=self._models)
        # The matcher asks for review when two records claim one entity. Two queries may well mean the same one,
        # so each of those is matched again by itself.
        rivals = db.column("""
            select id::integer from answers where probability > 0.5
            qualify count(*) over (partition by match) > 1 and decision = 'review'""")
        db.run(
            """
            insert into matcher_scores
            select id::integer, match, probability, decision = 'match', evidence from answers
            where match is not null and not list_contains($rivals::integer[], id::integer)""",
            rivals=rivals,
        )
        for rival in rivals:
            self._run_matcher(kind, {rival: queries[rival]})
