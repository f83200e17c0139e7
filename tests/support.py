"""A small site, driven through the command line, with the embedded store as production."""

import copy
import csv
import io
import json
import os
import shutil
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass

import pyoxigraph

from ingest import Workspace
from ingest.cli import run
from ingest.pipeline.sql import parquet
from ingest.pipeline.tables import Tables
from ingest.staging.names import PREFIXES
from ingest.terms import EDITABLE_GRAPH

NAMESPACE = "https://vivo.example.edu/individual/"
ALL_PREFIXES = PREFIXES | {"": NAMESPACE}
TURTLE_PREFIXES = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in ALL_PREFIXES.items())
KINDS = {
    "units": "organizations",
    "staff": "people",
    "directory": "people",
    "jobs": "positions",
    "works": "publications",
    "deposits": "publications",
}

UNITS = "id,name\nBOT,Botany\nCHE,Chemistry\n"
STAFF = """id,given_name,family_name,type,title,email,phone
1,Mirela,Quaye,FacultyMember,Lecturer,mq@example.edu,555-0101
2,Osric,Pell,FacultyMember,Professor,op@example.edu,555-0102
"""
JOBS = "id,person_id,organization_id,title,start,end\nJ1,1,BOT,Lecturer,2019-09-01,\nJ2,2,CHE,Professor,2010,\n"
WORKS = """id,title,authors,venue,issn,year,doi
W1,Carbon storage by mosses in drained fens,"Quaye, Mirela|Brandt, Ilse",Field Notes,1234-5679,2021,10.5555/w1
"""


@dataclass
class Result:
    status: int
    out: str
    err: str


def command(*arguments):
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2))
    with redirect_stdout(out), redirect_stderr(err):
        status = run([str(argument) for argument in arguments])
    return Result(status, *(stream.buffer.getvalue().decode() for stream in (out, err)))


class Site:
    """Feeds are given by name. `settings` adds lines to a source, or under "" to the top of the file."""

    # If set, each night is held equal to one that starts from an empty cache.
    checks_cache = bool(os.environ.get("CHECK_CACHE"))

    def __init__(self, folder, seed=None, settings=None, production=None, **feeds):
        self.folder, self.settings, self.sources = folder, dict(settings or {}), []
        folder.mkdir(parents=True, exist_ok=True)
        self.production = production or ""
        if seed:
            (folder / "seed.trig").write_text(TURTLE_PREFIXES + seed, encoding="utf-8")
            self.production = 'seed = "seed.trig"'
        self.feed(**feeds)

    def feed(self, **feeds):
        for name, text in feeds.items():
            (self.folder / f"{name}.csv").write_text(text, encoding="utf-8")
            self.sources += [name] * (name not in self.sources)
        sections = [f'namespace = "{NAMESPACE}"', self.settings.get("", ""), f"[production]\n{self.production}"]
        for name in self.sources:
            sections += [
                f'[sources.{name}]\nkind = "{KINDS.get(name, name)}"\npath = "{name}.csv"',
                self.settings.get(name, ""),
            ]
        (self.folder / "ingest.toml").write_text("\n".join(sections), encoding="utf-8")
        return self

    def copy(self, folder):
        twin = copy.deepcopy(self)
        twin.folder = shutil.copytree(self.folder, folder)
        return twin

    def change(self, name, old, new):
        text = (self.folder / f"{name}.csv").read_text(encoding="utf-8")
        assert old in text
        return self.feed(**{name: text.replace(old, new)})

    def drop(self, name, key):
        lines = (self.folder / f"{name}.csv").read_text(encoding="utf-8").splitlines(keepends=True)
        return self.feed(**{name: "".join(line for line in lines if not line.startswith(f"{key},"))})

    def run(self, *arguments, expect=0):
        result = command("-C", self.folder, *arguments)
        assert result.status in (expect if isinstance(expect, tuple) else [expect]), result
        return result.out + result.err

    def json(self, *arguments, expect=0):
        """None for a command that failed as expected."""
        text = self.run(*arguments, "--json", expect=expect)
        return json.loads(text) if text.startswith(("{", "[")) else None

    def night(self, *options, expect=0):
        """Returns what is pending, in words."""
        twin = self.copy(self.folder.with_name(f"{self.folder.name}-twin")) if self.checks_cache else None
        self.status = self.json("nightly", *options, expect=expect)
        if twin:
            shutil.rmtree(twin.folder / "cache", ignore_errors=True)
            twin.json("nightly", *options, expect=expect)
            if self.status and self.status["night"] > 1:  # a first night makes up the key behind new IRIs
                ours, theirs = self.outcome(), twin.outcome()
                for name, rows in ours.items():
                    assert (name, set(rows) ^ set(theirs[name])) == (name, set()) and rows == theirs[name]
            shutil.rmtree(twin.folder)
        return self.said if self.status else None

    def outcome(self):
        """The pending files, the night's tables and its mirror, less what holds the time."""
        files = {path.name: path.read_bytes().splitlines() for path in (self.folder / "pending").glob("*.[nc]*")}
        night = Workspace(self.folder).folders.night()
        names = {path.name.partition(".")[0] for path in night.folder.iterdir()}
        with Tables() as db:
            rows = {name: db.rows(f"from {night.table(name)}") for name in names}
            mirror = self.folder / "cache" / f"production-{night.number}"
            for name in ("quads", "entities", "nodes", "facts", "rows_people", "rows_authorships"):
                rows[f"mirrored {name}"] = db.rows(f"from {parquet(mirror, name)}")
        return files | {
            name: sorted(str(row | {"at": None, "age": None}) for row in found) for name, found in rows.items()
        }

    def apply(self):
        self.run("approve", "--all")
        self.run("apply")
        return self

    def settle(self):
        self.night()
        return self.apply()

    def is_quiet(self):
        return (
            self.night() == set() and not self.questions and self.pending("add.nt") + self.pending("retract.nt") == ""
        )

    def pending(self, name):
        return (self.folder / "pending" / name).read_text(encoding="utf-8-sig")

    def sheet(self, name):
        return list(csv.DictReader(io.StringIO(self.pending(f"{name}.csv"))))

    @property
    def said(self):
        return {f"{row['name']} | {line}" for row in self.sheet("changes") for line in row["what"].splitlines()}

    @property
    def questions(self):
        return self.sheet("questions")

    def change_id(self, name):
        (found,) = [row["id"] for row in self.sheet("changes") if row["name"] == name]
        return found

    def store(self):
        return pyoxigraph.Store(self.folder / "state" / "production")

    def edit(self, delete="", insert="", where=None):
        """An edit by hand in VIVO. Without `where`, the triples to delete are the pattern."""
        store = self.store()
        before = set(store)
        update = f"WITH <{EDITABLE_GRAPH}> DELETE {{ {delete} }} INSERT {{ {insert} }} WHERE {{ {where or delete} }}"
        store.update(update, prefixes=ALL_PREFIXES)
        assert set(store) != before

    def delete(self, iri):
        self.edit(f"<{iri}> ?p ?o . ?s ?q <{iri}>", where=f"{{ <{iri}> ?p ?o }} UNION {{ ?s ?q <{iri}> }}")

    def select(self, pattern):
        """The sorted values of ?x in production."""
        found = self.store().query(f"SELECT ?x {{ {pattern} }}", prefixes=ALL_PREFIXES, use_default_graph_as_union=True)
        return sorted(row["x"].value for row in found)

    def iri(self, label):
        (found,) = self.select(f"?x rdfs:label ?label FILTER (STR(?label) = {json.dumps(label, ensure_ascii=False)})")
        return found

    def triples(self):
        return {str(quad.triple) for quad in self.store()}

    def loose_ends(self):
        """Nodes that nothing reaches, nodes that hold nothing, links to nothing, and links without their inverse."""
        return self.select(f"""
            {{ VALUES ?class {{ vivo:DateTimeValue vivo:DateTimeInterval vcard:Individual vcard:Name vcard:Email
                    vcard:Telephone vcard:Title owl:Thing }}
                ?x a ?class FILTER NOT EXISTS {{ ?s ?p ?x }} }}
            UNION {{ VALUES ?class {{ vivo:DateTimeValue vivo:DateTimeInterval vcard:Name vcard:Email vcard:Telephone vcard:Title }}
                ?x a ?class FILTER NOT EXISTS {{ ?x ?p ?o FILTER (?p != rdf:type) }} }}
            UNION {{ {{ ?s ?p ?x }} UNION {{ ?x ?p ?o }}
                FILTER (isIRI(?x) && STRSTARTS(STR(?x), "{NAMESPACE}")) FILTER NOT EXISTS {{ ?x a ?class }} }}
            UNION {{ ?x vivo:relates ?o FILTER NOT EXISTS {{ ?o vivo:relatedBy ?x }} }}
            UNION {{ ?x vivo:relatedBy ?o FILTER NOT EXISTS {{ ?o vivo:relates ?x }} }}""")


class DumpSite(Site):
    def __init__(self, folder, **feeds):
        super().__init__(folder, production='kind = "dump"\npath = "production.nt"', **feeds)
        self.dump = folder / "production.nt"
        self.dump.touch()

    def load(self, folder="pending"):
        """What an operator does on VIVO's admin page, and the next backup then shows."""
        now, add, retract = (
            set(path.read_text(encoding="utf-8").splitlines(keepends=True))
            for path in (self.dump, self.folder / folder / "add.nt", self.folder / folder / "retract.nt")
        )
        self.dump.write_text("".join(sorted(now - retract | add)), encoding="utf-8")
        return self
