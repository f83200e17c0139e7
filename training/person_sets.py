"""The labelled sets of authors and people, as tables for the matcher.

Each loader makes `incoming`, `known` and `truth(id, match, part)`, where match is null for someone who is not known.
Only rows whose part is 'train' may be trained on.
"""

import random
import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from ingest.model.values.names import parse_name
from ingest.pipeline.tables import Tables
from ingest.sources.formats import pubmed
from ingest.sources.record import Record

SHARED = Path(__file__).resolve().parent.parent.parent / "shared"
SETS = SHARED / "data" / "matching"
Row = dict[str, str]


@cache
def tool(name: str) -> Any:
    module = ModuleType(name)
    module.__file__ = str(SHARED / "tools" / name)
    SourceFileLoader(name, module.__file__).exec_module(module)
    return module


def load_rows(db: Tables, table: str, rows: list[Row]) -> None:
    columns = list(rows[0])
    db.load(table, ", ".join(f"{c} varchar" for c in columns), ([row.get(c) for c in columns] for row in rows))


def miscalibration(db: Tables, judged: str) -> float:
    """The mean gap between probability and truth, by tenths, in a query for answers with `is_right`."""
    gap: float = db.value(f"""select sum(gap) / sum(n) from (
        select count(*) as n, abs(sum(probability) - count_if(is_right is true)) as gap from ({judged})
        where decision <> 'new' group by floor(probability * 10))""")
    return gap


def _load(db: Tables, incoming: list[Row], known: list[Row], truth: dict[str, str], part: str | None = None) -> None:
    load_rows(db, "incoming", incoming)
    load_rows(db, "known", known)
    part_of = tool("score-matching").part_of
    labels = ((row["id"], truth.get(row["id"]), part or part_of(truth.get(row["id"], row["id"]))) for row in incoming)
    db.load("truth", "id varchar, match varchar, part varchar", labels)


def load_authors(db: Tables, name: str, change: Callable[[Row, str], Row] | None = None) -> None:
    """An author set as the scorer splits it. `change` alters each row, and is told whose it is."""
    incoming, known, links = tool("score-matching").authors(SETS / f"authors-{name}")
    truth = dict(links)
    if change:
        incoming = [change(row, truth.get(row["id"], row["id"])) for row in incoming]
        known = [change(row, row["id"]) for row in known]
    _load(db, incoming, known, truth)


def initials_only(row: Row, _person: str) -> Row:
    """Names as citation indexes have them. Three papers in ten give just the first initial."""
    most = 1 if tool("score-matching").draw("middle " + row["title"]) < 0.3 else 3

    def shortened(text: str) -> str:
        name = parse_name(text)
        initials = [word[0].upper() for word in re.findall(r"\w+", f"{name.given} {name.middle}")]
        return f"{name.family}, {'. '.join(initials[:most])}"

    coauthors = "|".join(shortened(name) for name in row["coauthors"].split("|") if name)
    return {**row, "name": shortened(row["name"]), "coauthors": coauthors}


def some_initials(row: Row, person: str) -> Row:
    return initials_only(row, person) if tool("score-matching").draw("initials " + row["title"]) < 0.4 else row


def load_pubmed(db: Tables) -> None:
    """The authors with an ORCID iD in a day's PubMed updates, cut to initials. The iD is the label, and is hidden.

    Few have two papers there, so it mostly shows namesakes, with their real affiliations and addresses.
    """
    scorer, papers_of = tool("score-matching"), defaultdict(list)
    for work in pubmed.read(SHARED / "data" / "sources" / "pubmed" / "update-2021-8000.xml.gz"):
        fields: Any = work.fields if isinstance(work, Record) else {}
        people = [person for person in fields.get("authors") or () if person.get("given_name")]
        names = [f"{person['family_name']}, {person['given_name']}" for person in people]
        paper = {"title": fields.get("title") or "", "venue": (fields.get("venue") or {}).get("title", "")}
        for n, person in enumerate(people):
            if orcid := re.search(r"(\d{4}-?){3}\d{3}[\dX]", person.get("orcid") or ""):
                row = {
                    "id": f"{work.place}/{n}",
                    "name": names[n],
                    "coauthors": "|".join(names[:n] + names[n + 1 : 50]),
                }
                row |= paper | {"year": (fields.get("date") or "")[:4], "affiliation": person.get("affiliation") or ""}
                papers_of[orcid[0].replace("-", "")].append(initials_only(row, ""))
    incoming, known, truth = [], [], {}
    for person, rows in papers_of.items():
        profile = (len(rows) + 1) // 2 if scorer.draw(person) < (0.7 if len(rows) > 1 else 0.4) else 0
        known += [row | {"id": person} for row in rows[:profile]]
        incoming += rows[profile:]
        truth |= {row["id"]: person for row in rows[profile:] if profile}
    _load(db, incoming, known, truth)


def with_emails(row: Row, person: str) -> Row:
    """An invented address on three rows in ten. Everyone has a new one every five years."""
    draw = tool("score-matching").draw
    mailbox = f"{draw(person + str(int(row['year'] or 0) // 5)):.8f}"[2:]
    return {**row, "email": f"{mailbox}@site{mailbox[:2]}.example" if draw(row["title"]) < 0.3 else ""}


def load_university(db: Tables, works: int, seed: int, *, untidy: bool = False, known_share: float = 0) -> None:
    """An invented university. `known_share` of its works are already linked; the authors of the others come in.

    An `untidy` one has uneven affiliations, and leaves many of its authors, as if students, out of its directory.
    """
    university = tool("make-university").University(works, seed)
    pick = random.Random(seed)
    unit_names = {unit["id"]: unit["name"] for unit in university.organizations}
    units = {job["person_id"]: unit_names[job["organization_id"]] for job in university.positions}
    staff = [person for person in university.people if not (untidy and pick.random() < 0.4)]
    listed = {person["id"] for person in staff}
    known = [_profile_row(person, units[person["id"]]) for person in staff]
    incoming, truth = [], {}
    for work in university.publications:
        is_known = pick.random() < known_share
        for mention, person in zip(_mentions(work), work["true_authors"].split("|"), strict=True):
            if is_known and person in listed:
                known.append({**mention, "id": person, "affiliation": ""})
            elif not is_known:
                incoming.append(_untidy(mention, pick, list(unit_names.values())) if untidy and person else mention)
                truth |= {mention["id"]: person} if person in listed else {}
    _load(db, incoming, known, truth, part="train" if untidy else "test")


def _profile_row(person: Row, unit: str) -> Row:
    return {
        **dict.fromkeys(["name", "coauthors", "title", "venue", "year"], ""),
        **{column: person[column] for column in ("id", "given_name", "family_name", "email")},
        "affiliation": f"{unit}, Example University",
        "home": "true",
    }


def _mentions(work: Row) -> list[Row]:
    names, places = work["authors"].split("|"), work["affiliations"].split("|")
    return [
        {
            "id": f"{work['id']}/{rank}",
            "work": work["id"],
            "name": name,
            "coauthors": "|".join(names[:rank] + names[rank + 1 :]),
            "affiliation": places[rank] if work["affiliations"] else "",
            **{column: work[column] for column in ("title", "venue", "year")},
        }
        for rank, name in enumerate(names)
    ]


def _untidy(mention: Row, pick: random.Random, units: list[str]) -> Row:
    """Real staff also leave out their unit, name another or sign from an earlier post."""
    if mention["affiliation"]:
        places = [
            mention["affiliation"],
            "Example University",
            f"{pick.choice(units)}, Example University",
            "Former College",
        ]
        mention = {**mention, "affiliation": pick.choices(places, [60, 30, 9, 1])[0]}
    return mention


def load_people(db: Tables, name: str, extras: list[str], known_share: float = 1) -> None:
    """One record of each person is known, for `known_share` of them, and the others come in."""
    scorer = tool("score-matching")
    rows = scorer.read(SETS / f"people-{name}" / "records.csv.gz")
    incoming, known, truth = [], {}, {}
    seen = set()
    for row in sorted(rows, key=lambda row: (row.get("source", ""), row["record_id"])):
        person = row["cluster_id"]
        record = {"given_name": row.get("given_name", row.get("first_name")), "family_name": row["surname"]}
        record |= {f"extra_{column}": row[column] for column in extras}
        if person in seen:
            incoming.append({"id": row["record_id"], **record})
            truth |= {row["record_id"]: person} if person in known else {}
        elif scorer.draw(person) < known_share:
            known[person] = {"id": person, **record}
        seen.add(person)
    _load(db, incoming, list(known.values()), truth)
