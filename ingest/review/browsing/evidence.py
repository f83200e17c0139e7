"""What the sources say of the subject of a question, for a curator to weigh against the candidates."""

from collections import defaultdict

from ingest.pipeline.tables import Row, Tables
from ingest.review.browsing.entities import Entities, Profile


class Evidence:
    def __init__(self, db: Tables) -> None:
        self._db = db

    def record(self, question: Row) -> Profile:
        """The values of the record that a question is about. It is empty if the subject is no record."""
        values: Profile = defaultdict(list)
        for field, value in self._db.tuples(
            """
            select field, string_agg(coalesce(name, value), ', ' order by detail)
            from cells left join term_names on term = value
            where record = try_cast($record as bigint)
                and detail in ('', 'name', 'title', 'family_name', 'given_name') and value is not null
            group by field, n order by field, n""",
            record=question["subjects"][0],
        ):
            values[field].append(value)
        return dict(values)

    def byline(self, question: Row) -> Profile:
        """For a question about an author: the name as the work prints it, its affiliations, and the other authors."""
        bylines = self._db.rows(
            """
            select string_agg(value, ', ' order by detail) filter (detail in ('family_name', 'given_name')) as name,
                list(value order by value) filter (detail = 'affiliation') as affiliations
            from cells
            where field = 'authors' and record in (select record from links where entity = $iri and source = $source)
            group by record, n order by record, n""",
            iri=question["iri"],
            source=question["source"],
        )
        work = Entities(self._db).profile(question["iri"])
        own = [byline for byline in bylines if byline["name"] == question["name"]]
        return {
            "name": [question["name"]],
            "units": (own[0]["affiliations"] or []) if own else [],
            "works": work.get("title", []),
            "coauthors": [byline["name"] for byline in bylines if byline["name"] and byline not in own],
            "venues": work.get("venue", []),
        }

    def conflict(self, question: Row) -> Row:
        """What `base_source` said before (`base`), what VIVO has (`vivo`), and what the source says now (`source`)."""
        return self._db.rows(
            """
            select before as vivo, after as source, (
                select coalesce(
                    min(base) filter (field = 'label'), string_agg(coalesce(name, base), ', ' order by field))
                from edits left join iri_names on iri = base where proposal = $proposal) as base,
                base_source
            from proposals where proposal = $proposal""",
            proposal=question["proposal"],
        )[0]
