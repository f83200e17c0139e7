"""Reads journals, and scores the pairs whose titles resemble each other."""

from collections.abc import Iterator

from ingest.matching.job import input_sql
from ingest.matching.journals.catalogue import Catalogue
from ingest.matching.journals.comparison import COLUMNS, SAME_TITLE, compare
from ingest.matching.journals.titles import parse_title
from ingest.matching.markup import strip_markup
from ingest.matching.model import Model
from ingest.matching.scoring import score
from ingest.pipeline.tables import Tables


def read_journals(db: Tables, table: str | None, into: str) -> None:
    """Makes `into(id, title, issns)`, with a row for each title or abbreviation and all of the journal's ISSNs."""
    db.make(
        into,
        rf"""with given as (
            select id, [title] || abbreviations as titles,
                [regexp_replace(found, '[^\dX]', '', 'g') for found in regexp_extract_all(
                    upper(array_to_string(issn || eissn, ';')), '\d{{4}}[\p{{Pd}} ]?\d{{3}}[\dX]')] as issns
            from ({input_sql(db, table, ["title"], ["issn", "eissn", "abbreviations"])}))
        select id, unnest(list_distinct(flatten(list(titles))) || [null]) as title,
            list_sort([n for n in list_distinct(flatten(list(issns))) if n <> '00000000']) as issns
        from given group by id""",
    )
    strip_markup(db, into, "title")


def compare_titles(db: Tables, *, among_themselves: bool = False) -> bool:
    """Makes m_fits(title, other, ...) for the distinct titles of m_incoming and m_known."""
    db.load("m_fits", f"title varchar, other varchar, {COLUMNS}", _fits(db, among_themselves))
    return db.has("from m_fits")


def _fits(db: Tables, among_themselves: bool) -> Iterator[tuple[object, ...]]:
    asked = db.tuples("select title, bool_and(len(issns) > 0) from m_incoming where title is not null group by title")
    texts = db.column("select distinct title from m_known where title is not null order by title") if asked else []
    catalogue = Catalogue([parse_title(text) for text in texts])
    for text, has_issn in asked:
        title = parse_title(text)
        same = catalogue.with_key.get(title.key, [])
        yield from ((text, texts[n], *SAME_TITLE) for n in same)
        # Among themselves every title finds itself, and those without an ISSN seek those with one.
        if not (has_issn if among_themselves else same):
            for n in catalogue.like(title).difference(same):
                if comparison := compare(title, catalogue.titles[n], catalogue):
                    yield text, texts[n], *comparison


def score_pairs(db: Tables, model: Model, wanted: str = "true") -> None:
    """Makes m_scored for the wanted pairs of an incoming `a` and a known `b`, each by its best pair of titles."""
    pairs = f"""(select a.id, b.id as match, m_fits.*, greatest(len(a.issns), len(b.issns)) as most_issns,
            least(len(a.issns), len(b.issns)) > 0 and not list_has_any(a.issns, b.issns) as issns_differ
        from m_incoming a join m_fits using (title) join m_known b on b.title = other where {wanted})"""
    score(db, model, pairs)
    best = "row_number() over (partition by id, match order by weight desc, title, other) = 1"
    db.make("m_scored", f"from m_scored qualify {best}")
