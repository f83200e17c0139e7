"""Writing any entity and reading it again gives it back."""

import pyoxigraph
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ingest.config.model import Config
from ingest.model.shapes.catalog import load_catalog
from ingest.model.shapes.compile import load_shapes
from ingest.night.inputs import start_night
from ingest.pipeline.tables import Tables
from ingest.rdf.reader import read_shapes
from ingest.site import Site

SHAPES = load_shapes()
WORD = st.text(st.sampled_from("aZ9é李ß😀\"\\'<>@^.#n"), min_size=1, max_size=6)
TEXT = st.lists(WORD, min_size=1, max_size=3).map(" ".join)
DATE = st.builds(
    lambda day, size: day.isoformat()[:size],
    st.dates().filter(lambda day: 1000 <= day.year <= 2200),
    st.sampled_from([4, 7, 10]),
)
VALUES = {
    "date": DATE,
    "integer": st.integers(0, 5000).map(str),
    "boolean": st.sampled_from(["true", "false"]),
    "amount": st.sampled_from(["12", "1200.50", "7 EUR"]),
    "email": st.sampled_from(["a@example.edu", "B.c@example.org"]),
    "phone": st.sampled_from(["555-0101", "+44 (0)1223 1"]),
    "url": st.sampled_from(["https://example.org/a?b=c#d", "http://example.edu"]),
    "doi": st.just('10.5555/a<b>"c'),
    "pmid": st.just("123"),
    "pmcid": st.just("PMC123"),
    "issn": st.sampled_from(["1234-5679", "2345-6787"]),
    "isbn": st.just("9780306406157"),
    "ror": st.just("https://ror.org/02y3ad647"),
    "orcid": st.just("http://orcid.org/0000-0002-1825-0097"),
}


def iri(kind, n=0):
    return f"urn:test:{kind}-{n}"


@pytest.fixture(scope="module")
def tables():
    with Tables() as db:
        load_catalog(db, SHAPES)
        yield db


def values_of(db, kind, field):
    if field.refers_to:
        return st.just(iri(field.refers_to[0], 1))
    if field.one_of:
        return st.sampled_from([term for term, of in SHAPES.individuals if of == field.one_of])
    if field.value_type == "class":
        classes = db.column("select class from kind_classes where kind = $kind order by 1", kind=kind.name)
        return st.sampled_from([name for name in classes if name != kind.base])
    return VALUES.get(field.value_type, TEXT)


def read(db, triples):
    db.make("triples", f"select distinct '' as g, s, p, o from {triples}")
    read_shapes(db, "en-US")


@settings(max_examples=12, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_one_entity_of_every_kind_comes_back_as_it_was_written(tables, data):
    db, written = tables, set()
    for kind in SHAPES.kinds.values():
        written |= {(kind.name, iri(kind.name, n), "exists", "yes") for n in (0, 1)}
        for field in kind.fields.values():
            least = int(field.value_type == "class" and not kind.base)
            for value in data.draw(
                st.lists(values_of(db, kind, field), min_size=least, max_size=2 if field.many else 1)
            ):
                written |= {(kind.name, iri(kind.name, n), field.name, value) for n in range(1 + least)}
    with Tables() as writing:
        runner = start_night(writing, Site(Config(namespace="https://example.edu/individual/"), SHAPES, "key"))
        writing.load("written", "kind varchar, entity varchar, field varchar, new varchar", written)
        edits = "select *, entity as root, 1::bigint as proposal, []::varchar[] as old from written"
        runner.give_query("writable_edits", edits)
        runner.give_rows("dirty_roots", "root varchar")
        runner.need("added")
        db.load("added", "s varchar, p varchar, o varchar", writing.tuples("select s, p, o from added"))
    text = "\n".join(db.column("select statement(s, p, o) from added"))
    assert list(pyoxigraph.parse(text, pyoxigraph.RdfFormat.N_TRIPLES))
    read(db, "added")
    back = db.tuples("select kind, entity, field, value from facts where starts_with(entity, 'urn:test:' || kind)")
    assert {fact for fact in back if fact[1].endswith("-0")} == {fact for fact in written if fact[1].endswith("-0")}
