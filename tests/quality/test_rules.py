"""Each kind of error, planted in a clean feed, is found at its place."""

import datetime

import pytest

from ingest.errors import InputError, UsageError
from ingest.model.shapes.compile import load_shapes
from ingest.quality.bench import prepare_bench
from ingest.quality.intake import read_source
from ingest.site.loading import parse_config
from ingest.sources.feed import Feed, InputFile

CLEAN = {
    "organizations": "id,name,parent_id,ror\nU,University,,02y3ad647\nBOT,Botany,U,\nCHE,Chemistry,U,\n",
    "people": "id,given_name,family_name,title,email,phone,orcid\n"
    "1,Mirela,Quaye,Lecturer,mq@example.edu,555-0101,0000-0002-1825-0097\n2,Li,Na,Professor,ln@example.edu,555-0102,\n",
    "grants": "id,title,start,end,amount,award_number,organization_id\n"
    "G1,Fens,2019-09-01,2019,100,R01-7,BOT\nG2,Moss,2020,2022-02-28,2500.50,88,CHE\n",
    "publications": "id,title,year,doi,issn,isbn\n"
    "W1,Fens,2021,10.5555/w1,1234-5679,\nW2,Moss,2022,10.5555/w2,,9780306406157\n",
}


@pytest.fixture
def read(db, tmp_path):
    """Reads the clean units and then one feed, with a text replaced. Returns the findings."""

    def read(kind, old="", new="", **settings):
        shapes = load_shapes()
        sources = {"units": {"kind": "organizations", "path": "u"}, "feed": {"kind": kind, "path": "f", **settings}}
        config = parse_config({"namespace": "https://example.edu/individual/", "sources": sources}, shapes, "test")
        prepare_bench(db, shapes)
        assert old in CLEAN[kind]
        texts = {"units": CLEAN["organizations"]} if "reference" in str(settings) else {}
        for name, text in (texts | {"feed": CLEAN[kind].replace(old, new)}).items():
            (path := tmp_path / name).write_text(text, encoding="utf-8")
            read_source(db, Feed(name, config.sources[name], shapes, [InputFile("file", path)]), "2026-03-01")
        return db.tuples("select coalesce(rule, level), field, place[10:]::int from read_findings order by all")

    return read


@pytest.mark.parametrize("kind", CLEAN)
def test_a_clean_feed_raises_nothing(read, kind):
    assert read(kind) == []


@pytest.mark.parametrize(
    ("kind", "old", "new", "found"),
    [
        ("people", "1825-0097", "1825-0098", [("type", "orcid", 2)]),
        ("people", "ln@example.edu", "ln.example.edu", [("type", "email", 3)]),
        ("people", "555-0102", "(999) 999-9999", [("placeholder", "phone", 3)]),
        ("people", "Lecturer", "n/a", [("placeholder", "title", 2)]),
        ("people", "2,Li,Na,Professor,ln@example.edu,555-0102", "1,,,Reader,,", [("conflict", "title", 2), ("repeated", "id", 2)]),
        ("organizations", "647", "648", [("type", "ror", 2)]),
        ("organizations", "University,,", "University,BOT,", [("cycle", "parent", 2), ("cycle", "parent", 3)]),
        ("organizations", "Chemistry,U", "BOTANY,U", [("duplicate", "name", 3), ("duplicate", "name", 4)]),
        ("organizations", "Chemistry,U", "Botany,BOT", []),
        ("grants", "2022-02-28", "2022-02-30", [("type", "end", 3)]),
        ("grants", "2022-02-28", "2019-12-31", [("order", "end", 3)]),
        ("grants", "R01-7", "Pfizer Inc", [("number", "award_number", 2)]),
        ("publications", "2022", "2202", [("type", "date", 3)]),
        ("publications", "2022", "2122", [("future", "date", 3)]),
        ("publications", "10.5555/w2", "doi:10.5555/W1", [("unique", "doi", 2), ("unique", "doi", 3)]),
        ("publications", "10.5555/w2", "5555/w2", [("type", "doi", 3)]),
        ("publications", "5679", "5678", [("type", "venue.issn", 2)]),
        ("publications", "6157", "6158", [("type", "isbn13", 3)]),
    ],
)  # fmt: skip
def test_default_rules(read, kind, old, new, found):
    assert read(kind, old, new) == found


@pytest.mark.parametrize(
    ("rule", "old", "new", "field"),
    [
        ({"check": "required", "field": "amount"}, "2500.50", "", "amount"),
        ({"check": "pattern", "field": "id", "pattern": r"G\d'?"}, "G2", "G22", "id"),
        ({"check": "range", "field": "amount", "min": 100, "max": 3000}, "2500.50", "$3000.01", "amount"),
        ({"check": "range", "field": "start", "min": datetime.date(2019, 9, 1), "max": "2020-06"}, "2020,", "2021,", "start"),
        ({"check": "allowed", "field": "title", "values": ["fens", "o'moss"]}, "", "", "title"),
        ({"check": "reference", "field": "organization_id", "source": "units"}, "CHE", "PHY", "organization"),
        ({"check": "reference", "field": "title", "source": "units.name"}, "Fens", "Botany", "title"),
        ({"check": "sql", "condition": "amount < 1000 or \"end\" >= '2022' -- large"}, "2022-02-28", "2021", None),
        ({"check": "type", "field": "award_number", "type": "issn"}, "R01-7", "1234-5679", "award_number"),
    ],
)  # fmt: skip
def test_a_sites_own_rules(read, rule, old, new, field):
    assert read("grants", old, new, rules=[rule]) == [(rule["check"], field, 3)]


@pytest.mark.parametrize(
    ("rule", "fields"),
    [
        ({"action": "ignore"}, []),
        ({"action": "ignore", "field": "title"}, ["phone"]),
        ({"field": "title"}, ["phone", "title"]),
        ({"action": "ignore", "until": datetime.date(2026, 3, 1)}, []),
        ({"action": "ignore", "until": datetime.date(2026, 2, 28)}, ["phone", "title"]),
        ({"action": "ignore", "since": datetime.date(2026, 3, 2)}, ["phone", "title"]),
    ],
)
def test_a_rule_in_force_replaces_the_default(read, rule, fields):
    found = read(
        "people", "Lecturer,mq@example.edu,555-0101", "TBD,,000-000-0000", rules=[{"check": "placeholder", **rule}]
    )
    assert [field for _, field, _ in found] == fields


@pytest.mark.parametrize(
    ("pattern", "fits", "fails"),
    [
        (r"\w+", "Müller", "Mül-ler"),
        (r"[\w' -]+", "कोमल O'Néill-Ek", "Ek?"),
        (r"[^\W\d_]+", "Ødegård", "Ødegård2"),
        (r"\w+(\W\w+)?", "Ek–Ås", "Ek–Å–s"),
        (r"[][:digit:]\w]+", "Å]1", "Å[1"),
        (r"\w+|\\w\Q\w[\E", r"\w\w[", r"\é\é["),
    ],
)
def test_a_pattern_knows_the_letters_of_every_script(read, pattern, fits, fails):
    rules = [{"check": "pattern", "field": "title", "pattern": pattern}]
    rows = f"{fits},,,\n3,Bo,Ek,{fails},"
    assert read("people", "Professor,", rows, rules=rules) == [("pattern", "title", 4)]


def test_a_record_that_two_rules_discard_is_counted_once(read, db):
    rules = [{"check": "type", "action": "discard"}, {"check": "required", "field": "title", "action": "discard"}]
    assert len(read("people", "Lecturer,mq@example.edu", ",mq", rules=rules)) == 2
    assert db.column("select key from read_records") == ["2"]
    assert db.value("select sum(records) from read_findings") == 1


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"check": "required", "field": "orcid", "action": "stop", "name": "iD"}, 'rule "iD" stops it.*file row 3: orcid'),
        ({"check": "columns", "values": ["id", "Fax"], "action": "stop"}, '"Fax" has gone, "given_name" is new'),
        ({"check": "sql", "condition": "age > 3"}, 'rule "sql" fails.*age'),
        ({"check": "pattern", "field": "title", "pattern": "("}, 'rule "pattern" fails'),
    ],
)  # fmt: skip
def test_what_stops_a_source_says_why(read, db, rule, message):
    with pytest.raises(InputError, match=message):
        read("people", rules=[rule])
    assert not db.has("from read_records")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rules": [{"check": "pattern", "field": "title"}]}, "needs pattern"),
        ({"rules": [{"check": "required", "field": "title", "max": 3}]}, "takes no max"),
        ({"rules": [{"check": "required", "field": "titel"}]}, 'Did you mean "title"'),
        ({"rules": [{"check": "required", "field": "title", "acton": "stop"}]}, 'Did you mean "action"'),
        ({"rules": [{"check": "range", "field": "start", "min": "1/2/2020"}]}, "must be a date"),
        ({"rules": [{"check": "reference", "field": "title", "source": "later"}]}, "one above it"),
        ({"fill": {"title": "most-frequent"}}, "cannot be made up"),
        ({"fill": {"start": "mean"}}, "only numbers"),
    ],
)
def test_mistakes_in_the_settings_are_named(read, settings, message):
    with pytest.raises(UsageError, match=message):
        read("grants", **settings)


def test_cleansing_keeps_the_original(read, db):
    settings = {"normalize": {"name": "name", "phone": "phone"}, "country": "US", "null": ["NULL"]}
    read("people", "Mirela,Quaye,Lecturer,mq@example.edu,555-0101", "NoÃ©,MCQUAYE,NULL,,(352) 392 3261", **settings)
    assert db.tuples("select value, fix from read_findings where level = 'cleaned' order by field") == [
        ("MCQUAYE", "McQuaye"),
        ("NoÃ©", "Noé"),
        ("(352) 392 3261", "+1 352-392-3261"),
        ("NULL", None),
    ]
    assert {"Noé", "McQuaye", "+1 352-392-3261", "555-0102"} <= set(db.column("select value from read_cells"))


@pytest.mark.parametrize(
    ("settings", "value"),
    [
        ({"fill": {"amount": "mean"}}, "900.17"),
        ({"fill": {"amount": "median"}}, "100"),
        ({"fill": {"amount": "most-frequent"}}, "100"),
        ({"fill_with": {"amount": "1,000"}}, "1000"),
    ],
)
def test_a_filled_value_is_marked_and_kept_apart(read, db, settings, value):
    assert read("grants", "G2,", "G3,Peat,,,,,\nG4,Bog,,,100,,\nG2,", **settings) == [("filled", "amount", 3)]
    cells = db.tuples(
        "select field, value from read_cells join read_records using (record) where key = 'G3' order by field"
    )
    assert cells == [("filled:amount", value), ("title", "Peat")]
