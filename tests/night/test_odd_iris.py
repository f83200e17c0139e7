"""IRIs that the embedded store holds, but that its SPARQL parser refuses."""

import pytest
from support import NAMESPACE, Site

from ingest.production.base import Declined
from ingest.production.embedded import Embedded
from ingest.terms import EDITABLE_GRAPH, LABEL, TYPE

ODD = f"{NAMESPACE}a[1]"
SEED = f"""<{ODD}> <{TYPE}> <http://xmlns.com/foaf/0.1/Organization> .
<{ODD}> <{LABEL}> "Botany"@en-US .
<http://doi.org/10.1002/(SICI)1<2::AID>3.0> <{LABEL}> "Fens" .
"""


def seeded(folder, seed):
    site = Site(folder, production='seed = "seed.nt"', units="id,name,abbreviation\nB,Botany,BOT\nC,Chemistry,CHE\n")
    (folder / "seed.nt").write_text(seed)
    return site


def test_a_change_that_names_one_is_refused_alone(tmp_path):
    site = seeded(tmp_path / "site", SEED)
    site.night()
    site.run("approve", "--all")
    assert "the store refused" in site.run("apply", expect=(1, 3))
    site.night()
    assert [row["name"] for row in site.sheet("changes")] == ["Botany"]
    assert site.select("?unit vivo:abbreviation ?x") == ["CHE"]
    assert "cannot name" in site.run("query", "ASK { VALUES ?x { UNDEF } }", "--set", f"x={ODD}", expect=2)


def test_a_refused_update_does_not_break_the_next_snapshot(tmp_path):
    site = seeded(tmp_path / "site", SEED)
    before = site.night()
    store = Embedded(site.folder / "state" / "production", None, EDITABLE_GRAPH)
    with pytest.raises(Declined):
        store.update(f'INSERT DATA {{ GRAPH <{EDITABLE_GRAPH}> {{\n<{ODD}> <{LABEL}> "Moss" .\n}} }}')
    store.close()
    assert site.night() == before


@pytest.mark.parametrize("term", [r"<urn:a\u003Eb>", r"<urn:a\u000Ab>", '"1"^^<urn:a<b>c>'])
def test_a_seed_that_the_store_cannot_hold_is_named(tmp_path, term):
    site = seeded(tmp_path / "site", f"<urn:s> <urn:p> {term} .\n")
    assert "seed.nt: the embedded store cannot hold" in site.run("nightly", expect=1)
