"""Each rule of the merge policy, on the base (B), the wanted value (W) and production's (P) of a field."""

from dataclasses import dataclass, field

import pytest

from ingest.merge.rules import RULES

ORCID, OTHER_ORCID = "http://orcid.org/0000-0002-1825-0097", "http://orcid.org/0000-0001-5109-3700"


@dataclass
class Field:
    name: str
    b: str | None = None
    w: str | None = None
    p: str | list[str] | None = None
    written: bool = True
    fill_only: bool = False
    base_source: str | None = "staff"
    is_confirmed: bool = False
    in_german: str | None = None


@dataclass
class Case:
    """The outcome is that of the first field. `tables` are further rows, which the entity's own columns are added to."""

    outcome: str
    fields: Field | list[Field]
    kind: str = "people"
    listed: bool = True
    tables: dict = field(default_factory=dict)


# fmt: off
CASES = {
    "only in VIVO": Case("keep", [Field("middle_name", p="Ann"), Field("title", w="Dean")]),
    "gone from both": Case("forget", Field("title", b="Dean")),
    "not ours to remove": Case("keep", Field("title", b="Dean", p="Dean", written=False)),
    "withheld in a dispute": Case(
        "remove", Field("title", b="Dean", p="Dean"), tables={"rivals": {"field": "title", "way": "none"}}),
    "source dropped it": Case("remove", Field("title", b="Dean", p="Dean")),
    "dropped and respelled": Case("forget", Field("keywords", b="peat", p="Peat")),
    "dropped and edited": Case("conflict", Field("title", b="Dean", p="Provost")),
    "old value left over": Case("replace", Field("title", b="Dean", w="Provost", p=["Dean", "Provost"])),
    "agrees": Case("keep", [Field("title", b="Dean", w="Dean", p="Dean"), Field("phone", w="555-0101")]),
    "already in VIVO": Case("found", Field("title", w="Dean", p="Dean")),
    "must be exact": Case("replace", Field("account", w="mq", p="mq [tagged en-us]")),
    "new value": Case("add", Field("title", w="Dean")),
    "same meaning": Case("found", Field("title", w="Dean", p="dean")),
    "VIVO differs": Case("conflict", Field("title", w="Dean", p="Provost")),
    "still the same meaning": Case("keep", Field("title", b="Dean", w="Dean", p="dean", written=False)),
    "edited in VIVO": Case("edited", Field("title", b="Dean", w="Dean", p="Provost")),
    "another source leads": Case("replace", Field("title", b="Dean", w="Provost", p="Dean", base_source="directory")),
    "source changed": Case("replace", Field("title", b="Dean", w="Provost", p="Dean")),
    "source respelled it": Case("replace", Field("title", b="dean", w="Dean", p="dean")),
    "nothing gained": Case("keep", Field("given_name", b="Mirela", w="M", p="Mirela")),
    "changed alike": Case("found", Field("title", b="Dean", w="Provost", p="provost")),
    "edit outlasts respelling": Case("edited", Field("title", b="dean", w="Dean", p="Provost")),
    "found value changed": Case("replace", Field("title", b="Dean", w="Provost", p="dean", written=False)),
    "both changed": Case("conflict", Field("title", b="Dean", w="Provost", p="Rector")),
    "name left by a suppression": Case(
        "keep", Field("family_name", b="Pell", p="Pell", base_source=None), "authorships"),
    "card or profile": Case(
        "remove", [Field("family_name", b="Pell", p="Pell", written=False), Field("person", w="urn:pell")], "authorships"),
    "label follows the name": Case("found", Field("label", w="Quaye, Mirela", p="Prof. Mirela Quaye")),
    "in another language": Case("keep", Field("title", w="Dekan", p="Dean", in_german="Dekan")),
    "only fills gaps": Case("keep", Field("title", w="Dean", p="Provost", fill_only=True)),
    "dates wiped by a form": Case("conflict", Field("start", b="2019", w="2019"), "memberships"),
    "unexplained after take-over": Case(
        "conflict", Field("title", b="Dean", w="Dean", p="Provost"), tables={"root_unexplained": {"field": "title"}}),
    "authoritative source": Case(
        "replace", Field("title", b="Dean", w="Dean", p="Provost"),
        tables={"authority": {"source": "staff", "field": "title"}}),
    "confirmed ORCID iD": Case("conflict", Field("orcid", b=ORCID, w=OTHER_ORCID, p=ORCID, is_confirmed=True)),
    "sources disagree": Case("conflict", Field("title", w="Dean"), tables={"rivals": {"field": "title", "way": "ask"}}),
    "judged as one": Case(
        "conflict", [Field("family_name", b="Quaye", w="Berg", p="Quaye"), Field("given_name", b="Mira", w="Mira", p="Ela")]),
    "dump may be cut": Case("keep", Field("title", b="Dean"), tables={"unconfirmed": {"field": "title"}}),
    "still in use": Case("keep", Field("family_name", b="Pell", p="Pell"), listed=False),
    "no source to ask for": Case(
        "keep", Field("given_name", b="Osric", p="Oz"), listed=False,
        tables={"leaving": {}, "unwanted": {"only_mentioned": False}}),
    "repair": Case(
        "replace", Field("title", b="R&D", w="R&D", p="R&D"), tables={"repairs": {"field": "title", "value": "R&D"}}),
    "VIVO's was chosen": Case(
        "found", Field("title", w="Dean", p="Provost"), tables={"waived_conflicts": {"scope": "title"}}),
}
# fmt: on
IDENTIFIED_BY = {
    "authority": "",
    "root_unexplained": "root entity",
    "unconfirmed": "root entity",
    "rivals": "kind entity",
    "waived_conflicts": "kind entity",
    "repairs": "kind root entity",
    "leaving": "kind root entity",
}


def tables_of(case):
    own = {"kind": case.kind, "entity": "urn:it", "root": "urn:it"}
    tables = {"wanted": [], "ledger": [], "facts": [], "root_gone": [], "dirty_roots": [{"root": "urn:it"}]}
    tables["root_entities"] = [own | {"typed": True}]
    for each in [*fields_of(case), Field("exists", "yes", "yes" if case.listed else None, "yes")]:
        row = own | {"field": each.name}
        if each.w:
            item = each.w if each.name == "keywords" else ""
            tables["wanted"].append(
                row | {"value": each.w, "item": item, "source": "staff", "fill_only": each.fill_only}
            )
        if each.b:
            tables["ledger"].append(row | {"value": each.b, "source": each.base_source, "written": each.written})
        for value in [each.p] if isinstance(each.p, str) else each.p or []:
            fact = {"value": value, "other_language": False, "is_confirmed": each.is_confirmed}
            tables["facts"].append({"kind": case.kind, "entity": "urn:it", "field": each.name} | fact)
        if each.in_german:
            fact = {"field": each.name, "value": each.in_german, "other_language": True}
            tables["facts"].append({"kind": case.kind, "entity": "urn:it"} | fact)
    for table, row in case.tables.items():
        tables[table] = [{key: own[key] for key in IDENTIFIED_BY.get(table, "kind root entity").split()} | row]
    return dict.fromkeys(IDENTIFIED_BY, ()) | tables


def fields_of(case):
    return case.fields if isinstance(case.fields, list) else [case.fields]


@pytest.mark.parametrize("rule", [rule.name for rule in RULES])
def test_a_rule_gives_its_outcome_and_its_name(made, rule):
    case = CASES[rule]
    table = "outcomes" if case.outcome == "add" else "final_outcomes"
    assert (fields_of(case)[0].name, case.outcome, rule) in made(table, "field, outcome, rule", **tables_of(case))


def test_the_most_trusted_source_wins_and_a_mention_only_where_no_record_speaks(made):
    def claim(field, value, source, precedence, fill_only=False):
        own = {"kind": "journals", "entity": "urn:it", "root": "urn:it", "key": "1"}
        return own | {
            "field": field,
            "value": value,
            "source": source,
            "precedence": precedence,
            "fill_only": fill_only,
        }

    claims = [
        claim("title", "Field Notes", "second", 1),
        claim("title", "Fen Notes", "first", 0),
        claim("title", "Notes from the Field", "mention", -1, fill_only=True),
        claim("abbreviation", "FN", "mention", 2000, fill_only=True),
        claim("abbreviation", "Field N.", "mention", 2000, fill_only=True),
    ]
    assert made("chosen_values", "field, value, source", settled_claims=claims, default_claims=[]) == [
        ("abbreviation", "Field N.", "mention"),
        ("title", "Fen Notes", "first"),
    ]
