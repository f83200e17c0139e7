"""Keys and names change as they do in life, everything is approved and nothing is answered. Nobody may be mistaken.

EVENTS=5000 plays the whole trial, and prints its counts with pytest's -s.
"""

import os
from collections import Counter, defaultdict

import pytest
from everyday_events import SOURCES, Campus
from support import ALL_PREFIXES, Site

EVENTS_A_NIGHT, NIGHTS = 25, 4
EVENTS = int(os.environ.get("EVENTS", EVENTS_A_NIGHT * NIGHTS))
FIRST_SEED = int(os.environ.get("FIRST_SEED", 0))
START = "?x vivo:dateTimeInterval/vivo:start/vivo:dateTime ?day"
PERSON = "?person a foaf:Person"
# How to find each source's things in VIVO: by their ?label, or by their ?person, ?day and what else they name.
PATTERNS = {
    "staff": "?x a foaf:Person ; rdfs:label ?label OPTIONAL { ?x obo:ARG_2000028/vcard:hasEmail/vcard:email ?email }",
    "units": '?x a foaf:Organization ; rdfs:label ?label FILTER STRSTARTS(?label, "Department")',
    "courses": "?x a vivo:Course ; rdfs:label ?label",
    "works": "?x rdfs:label ?label ; vivo:relatedBy [ a vivo:Authorship ] FILTER NOT EXISTS { ?x a foaf:Person }",
    "grants": "?x a vivo:Grant ; rdfs:label ?label",
    "patents": "?x a bibo:Patent ; rdfs:label ?label",
    "projects": "?x a vivo:Project ; rdfs:label ?label",
    "jobs": f"?x a vivo:Position ; vivo:relates ?person, ?other . {PERSON} . {START} FILTER (?other != ?person)",
    "memberships": f"?x a vivo:MemberRole ; obo:RO_0000052 ?person ; vivo:roleContributesTo ?other . {START}",
    "teaching": f"?x a vivo:TeacherRole ; obo:RO_0000052 ?person ; obo:BFO_0000054 ?other . {START}",
    "awards": f"?x a vivo:AwardReceipt ; vivo:relates ?person ; vivo:dateTimeValue/vivo:dateTime ?day . {PERSON}",
    "education": "?x a vivo:EducationalProcess ; obo:RO_0000057 ?person ; "
    f"vivo:dateTimeInterval/vivo:end/vivo:dateTime ?day . {PERSON}",
}
CREDITS = {
    "works": f"?role a vivo:Authorship ; vivo:relates ?x, ?person . {PERSON} FILTER (?x != ?person)",
    "grants": "?role a vivo:PrincipalInvestigatorRole ; obo:RO_0000052 ?person ; vivo:relatedBy ?x . " + PERSON,
}


class Auditor:
    """Tells from what VIVO shows which real thing each IRI is."""

    def __init__(self, campus, site):
        self.campus, self.site, self.thing_of, self.faults, self.asked = campus, site, {}, [], set()

    def rows(self, pattern):
        found = self.store.query(f"SELECT * {{ {pattern} }}", prefixes=ALL_PREFIXES, use_default_graph_as_union=True)
        names = [variable.value for variable in found.variables]
        return [{name: row[name].value for name in names if row[name]} for row in found]

    def audit(self):
        self.store, shown = self.site.store(), defaultdict(set)
        for source, pattern in PATTERNS.items():
            things = [thing for thing in self.campus.things if thing.source == source]
            rows = self.rows(pattern)
            assert rows, source
            for row in rows:
                fitting = [thing for thing in things if any(self.shows(row, values) for values in thing.past)]
                if not fitting:
                    self.faults.append(("it never was", source, row))
                elif self.thing_of.setdefault(row["x"], fitting[-1]) not in fitting:
                    self.faults.append(("its IRI has passed to another", source, row))
                shown[self.thing_of.get(row["x"])].add(row["x"])
        self.faults += [("it is doubled", t.source, t.values, iris) for t, iris in shown.items() if t and len(iris) > 1]
        self.audit_credits()
        self.missing = [thing for thing in self.campus.things if thing.listed and thing not in shown]
        del self.store

    def shows(self, row, values):
        if "label" in row:
            name = f"{values['family_name']}, {values['given_name']}" if "email" in values else values.get("name")
            return row["label"] == (name or values["title"]) and row.get("email") in (None, values.get("email"))
        other = values.get("organization_id") or values.get("course_id")
        return (
            self.thing_of.get(row["person"]) is values["person_id"]
            and self.thing_of.get(row.get("other")) is other
            and row["day"][:10] == (values.get("start") or values.get("date") or values["end"])
        )

    def audit_credits(self):
        """While a record is in question, VIVO goes on showing what it said before."""
        in_question = {question["name"] for question in self.site.questions if question["type"] != "author"}
        for source, pattern in CREDITS.items():
            for row in self.rows(pattern):
                work, person = self.thing_of[row["x"]], self.thing_of[row["person"]]
                waits = source == "grants" or not work.listed or work.values["title"] in in_question
                teams = [values.get("team") or [[values.get("principal_investigators_id")]] for values in work.past]
                if not any(each[0] is person for team in (teams if waits else teams[-1:]) for each in team):
                    self.faults.append(("it is miscredited", work.values["title"], person.values, teams[-1]))


def play(folder, seed):
    campus = Campus(seed)
    site = Site(folder, settings=dict.fromkeys(SOURCES, "limit_share = 1") | {"": 'iri_key = "pinned"'})
    site.settings["jobs"] += '\nabsent = "end"' * (seed % 2)
    auditor, before = Auditor(campus, site), None
    for night in range(NIGHTS + 1):
        campus.play(EVENTS_A_NIGHT if night else 0)
        site.feed(**campus.files()).night()
        asked = {(question["type"], question["source"], question["name"]) for question in site.questions}
        before = asked if before is None else before  # a first night's questions are no event's
        auditor.asked |= asked - before
        site.apply()
        auditor.audit()
        if auditor.faults:
            break
    return auditor


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + EVENTS // (EVENTS_A_NIGHT * NIGHTS)))
def test_no_iri_passes_on_nothing_is_doubled_and_no_work_is_miscredited(tmp_path, seed):
    auditor = play(tmp_path / "site", seed)
    events, questions = auditor.campus.events.total(), len(auditor.asked)
    print(f"\nseed {seed}: {events} events, {questions} questions, {len(auditor.missing)} things wait")
    print(Counter(question[:2] for question in auditor.asked))
    assert auditor.faults == [] and questions <= events / 5
    assert auditor.site.night() == set()
