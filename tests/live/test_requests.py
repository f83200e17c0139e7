"""What goes into a request, and what a store is found to hold."""

from contextlib import closing

import pytest
from live import rig

from ingest.config.model import Production
from ingest.production import open_production
from ingest.production.base import Declined
from ingest.review.apply.reading_back import Reader, parsed
from ingest.review.apply.sending import changes_of, requests_for
from ingest.terms import TYPE, XSD


@pytest.fixture
def open_store(tmp_path, monkeypatch):
    for name, value in rig.ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    return lambda server: closing(open_production(Production(**server.settings), tmp_path))


@pytest.mark.parametrize("term", ["_:b1", "urn:a b", "urn:a> } } ; CLEAR ALL #", '"x"^^<urn:a b>'])
def test_a_change_with_a_term_that_sparql_cannot_name_is_in_no_request(db, term):
    rows = [("bad", "urn:s", "urn:p", term, False), ("good", "urn:s", "urn:p", '"<a b>"@en-US', True)]
    db.load("triples", "change varchar, s varchar, p varchar, o varchar, adds boolean", rows)
    db.make("steps", "select change, 0 as level, false as urgent from triples")
    db.load("preconditions", "change varchar, node varchar, p varchar")
    db.load("change_needs", "change varchar, needed varchar")
    changes = list(changes_of(db, {name: name for name in ("triples", "steps", "preconditions", "change_needs")}))
    assert [change.unspellable for change in changes] == [term, None]
    assert requests_for("urn:g", changes, 1000) == [
        'INSERT DATA { GRAPH <urn:g> {\n<urn:s> <urn:p> "<a b>"@en-US .\n} }'
    ]


def test_a_store_is_found_to_hold_terms_that_it_spells_otherwise(server, open_store):
    terms = [f'"2"^^<{XSD}int>', f'"1.50"^^<{XSD}decimal>', '"x"@en-US', '"tab\there \\"𝔸\\" \\\\u0041\u2028"']
    statements = {f"<urn:s> <{TYPE}> <urn:Thing> .", *(f"<urn:s> <urn:p> {term} ." for term in terms)}
    server.change(add=statements)
    with open_store(server) as store:
        assert Reader(store, 1000).held({*statements, '<urn:s> <urn:p> "y" .'}) == statements
        seen = Reader(store, 1000).under([("urn:s", "")])
    assert len(seen) == 5 and seen >= parsed(text for text in statements if "decimal" not in text)


def test_a_form_over_tomcats_limit_is_not_blamed_on_the_password(vivo, open_store):
    with open_store(vivo) as store, pytest.raises(Declined, match="batch_bytes"):
        store.update(f'INSERT DATA {{ GRAPH <{rig.KB2}> {{ <urn:s> <urn:p> "{"x" * 2**21}" }} }}')
