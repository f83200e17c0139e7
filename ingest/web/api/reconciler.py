"""Answers reconciliation queries with the night's matcher, and with a search by words for what it passes over."""

import json
from dataclasses import dataclass
from typing import Any

from ingest import matching
from ingest.tables import Row, named
from ingest.web.entities import ALIVE, UNPUBLISHED, described
from ingest.web.loaded_desk import LoadedDesk

TYPES = {"people": "Person", "organizations": "Organization", "journals": "Journal"}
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


@dataclass(frozen=True)
class Question:
    text: str
    kinds: tuple[str, ...]
    properties: dict[str, str]
    limit: int


def reconcile(desk: LoadedDesk, questions: list[Question]) -> list[list[Row]]:
    """The candidates for each question, best first."""
    db = desk.db
    desk.remembered("reconcilable", lambda: _index(desk))
    db.load(
        "asked",
        "id integer, kind varchar, text varchar, marks varchar[]",
        [(n, kind, q.text, list(q.properties.values())) for n, q in enumerate(questions) for kind in q.kinds],
    )
    _shortlist(desk)
    db.load("weighed", "id integer, iri varchar, probability double, sure boolean, evidence varchar")
    for kind in db.column("select distinct kind from shortlist"):
        _weigh(desk, kind, {n: question for n, question in enumerate(questions) if kind in question.kinds})
    found = described(desk, db.rows(CANDIDATES))
    return [[_candidate(row) for row in found if row["id"] == n][: q.limit] for n, q in enumerate(questions)]


def _index(desk: LoadedDesk) -> None:
    """Makes `reconcilable`, its words, and `reconcilable_KIND` in the matcher's columns."""
    db = desk.db
    db.make(
        "reconcilable",
        f"select *, {UNPUBLISHED} as proposed from directory where list_contains($kinds, kind) and {ALIVE}",
        kinds=list(TYPES),
    )
    db.make(
        "reconcilable_words",
        """
        select *, 1 / count(*) over (partition by kind, word) as rarity
        from (select distinct iri, kind, unnest(string_split(words, ' ')) as word from reconcilable)""",
    )
    db.make("vocabulary", "select distinct kind, word from reconcilable_words where not regexp_matches(word, '[0-9]')")
    for kind, columns in COLUMNS.items():
        cells = [
            f"string_agg(distinct value, '|' order by value) filter (field = '{field}') as {named(column)}"
            if kind == "journals" and field != "title"
            else f"arg_min(value, (line is not null, value)) filter (field = '{field}') as {named(column)}"
            for field, column in columns.items()
        ]
        db.make(
            f"reconcilable_{kind}",
            f"""
            select entity as id, {", ".join(cells)},
                row_number() over (order by digest(entity)) <= {SAMPLE} as in_sample
            from known_values
            where kind = '{kind}' and entity in (select iri from reconcilable) group by entity""",
        )


def _shortlist(desk: LoadedDesk) -> None:
    """Makes `shortlist`: for each query, the entities that share its rarest words, or nearly."""
    desk.db.make(
        "shortlist",
        f"""
        with given as (
            select distinct id, kind,
                unnest(string_split(fold(concat_ws(' ', text, array_to_string(marks, ' '))), ' ')) as word
            from asked),
        spelt as (
            select id, kind, word, 1 as trust from given
            union all
            select id, g.kind, v.word, 0.5 from given g join vocabulary v on v.kind = g.kind and v.word[1] = g.word[1]
            where length(g.word) > 2 and v.word <> g.word
                and (starts_with(v.word, g.word) or jaro_winkler_similarity(g.word, v.word) > 0.92)),
        shared as (
            select id, kind, iri from spelt join reconcilable_words using (kind, word) group by id, kind, iri
            qualify row_number() over (
                partition by id, kind order by sum((trust * (1 + sqrt(rarity)))::decimal(12, 6)) desc, iri
            ) <= {SHORTLIST})
        from shared union select id, kind, iri from asked join reconcilable using (kind) where iri = text""",
    )


def _weigh(desk: LoadedDesk, kind: str, questions: dict[int, Question]) -> None:
    """Adds the matcher's answers to `weighed`."""
    db, columns = desk.db, ["id", next(iter(COLUMNS[kind].values())), *PROPERTIES[kind]]
    db.load(
        "incoming",
        ", ".join(f"{name} varchar" for name in columns),
        [(str(n), q.text, *map(q.properties.get, PROPERTIES[kind])) for n, q in questions.items()],
    )
    db.make(
        "known",
        f"""
        from reconcilable_{kind}
        where in_sample or id in (select iri from shortlist where id::varchar in (select id from incoming))""",
    )
    matching.match(db, kind, "incoming", "known", into="answers", models=desk.site.models)
    # The matcher doubts two records that claim one person, but two queries may well mean the same one.
    rivals = db.column("""
        select id::integer from answers where probability > 0.5
        qualify count(*) over (partition by match) > 1 and decision = 'review'""")
    db.run(
        """
        insert into weighed select id::integer, match, probability, decision = 'match', evidence from answers
        where match is not null and not list_contains($rivals::integer[], id::integer)""",
        rivals=rivals,
    )
    for rival in rivals:
        _weigh(desk, kind, {rival: questions[rival]})


CANDIDATES = f"""
    with offered as (
        select id, iri, r.kind, name, proposed, sure, evidence, probability, iri = text as is_id,
            list_sort(string_split(fold(name), ' ')) as its, list_sort(string_split(fold(text), ' ')) as ours,
            greatest(len(list_intersect(its, ours)) / len(list_distinct(its || ours)),
                2 * jaro_winkler_similarity(array_to_string(its, ' '), array_to_string(ours, ' ')) - 1) as likeness
        from (from (select id, iri from shortlist) full join weighed using (id, iri))
        join reconcilable r using (iri) join asked using (id, kind)),
    scored as (
        select *, round(if(is_id, 100, greatest(100 * probability, {WORDS_ALONE} * likeness)), 1)::double as score,
            coalesce(is_id or sure, false) as certain from offered)
    select id, iri, kind, name, proposed, evidence, score,
        certain and count(*) filter (certain) over (partition by id) = 1 as is_match
    from scored where probability is not null or score >= {WORDS_ALONE} * 0.3 order by id, score desc, name, iri"""


def _candidate(row: Row) -> dict[str, Any]:
    evidence = json.loads(row["evidence"])["fields"] if row["evidence"] else []
    return {
        "id": row["iri"],
        "name": row["name"],
        "description": " · ".join(filter(None, [row["description"], row["proposed"] and "not yet in VIVO"])),
        "type": [{"id": row["kind"], "name": TYPES[row["kind"]]}],
        "score": row["score"],
        "match": row["is_match"],
        "features": [
            {"id": item["field"], "value": item["weight"]} for item in evidence if item.get("weight") is not None
        ],
    }
