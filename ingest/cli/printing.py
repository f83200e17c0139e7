"""Results in words."""

from typing import Any

from ingest.cli.app import cell, print_table
from ingest.merge.rules import REASONS
from ingest.review.status import headline, warnings
from ingest.words import counted

Row = dict[str, Any]


def print_status(status: Row) -> None:
    print(f"Night {status['night']} ({status['at'][:16].replace('T', ' ')} UTC): {headline(status)}")
    for warning in warnings(status):
        print(f"Attention: {cell(warning)}")
    if status["open_changes"]:
        print()
        print_table(status["open_changes"])
    if status["sources"]:
        print()
        rows = [
            {"source": name + " (held)" * bool(source["held"]), **source} for name, source in status["sources"].items()
        ]
        print_table(rows, ["source", "read", "converted", "skipped", "rejected"])
    changes = status["changes"]
    notes = {
        f"{changes['rejected']:,} rejected, and {changes['blocked']:,} blocked by that or by a guard": changes[
            "rejected"
        ]
        + changes["blocked"],
        f"{counted(status['questions']['answered'], 'question')} answered": status["questions"]["answered"],
        f"{counted(status['problems'], 'problem')} in the sources: pending/problems.csv": status["problems"],
        f"{counted(status['feedback'], 'correction')} made in VIVO: pending/feedback.csv": status["feedback"],
    }
    if shown := [note for note, count in notes.items() if count]:
        print("\n" + "\n".join(shown))


def print_next_step(status: Row) -> None:
    if status["changes"]["pending"] or status["questions"]["open"]:
        print("\nNext: read pending/summary.md, or review in a browser with: vivo-ingest serve")


def print_reasons(rows: list[Row]) -> None:
    print()
    for rule in dict.fromkeys(row["rule"] for row in rows if row["rule"] in REASONS):
        print(f"{rule}: {REASONS[rule]}")


def print_change(change: Row, with_triples: bool) -> None:
    print(
        f"{change['change']}  {change['type']} {change['noun']}: {cell(change['name'])}  "
        f"[{change['status']}]\n{change['iri']}\n"
    )
    rows = [
        line | {"status": line["status"] + (f" by {line['decided_by']}" if line["decided_by"] else "")}
        for line in change["lines"]
    ]
    print_table(rows, ["id", "field", "before", "after", "source", "rule", "status"])
    print_reasons(change["lines"])
    for needed in change["needs"]:
        print(f"Needs {needed['id']} ({cell(needed['name'])}), which is {needed['status']}.")
    if not with_triples:
        print(
            f"\n{counted(len(change['add']), 'triple')} to add and {len(change['retract']):,} to retract; --triples "
            f"shows them."
        )
    for sign, side in (("-", "retract"), ("+", "add")) if with_triples else ():
        for triple in change[side]:
            print(sign, cell(triple))


def print_question(question: Row) -> None:
    print(f"{question['id']}  {question['type']}: {cell(question['name'])}")
    if question["iri"]:
        print(cell(question["iri"]))
    print(cell(question["text"]))
    print_reasons([question])
    for number, candidate in enumerate(question["candidates"], 1):
        chance = f"  {candidate['probability']:.0%} likely" if candidate["probability"] is not None else ""
        print(f"{number}. {cell(candidate['name'])} <{candidate['iri']}>{chance}")
        print_evidence(candidate["evidence"])
    if question["answer"]:
        print(f"Answered: {question['answer']}")
    for answer, meaning in question["answers"].items():
        target = (
            " IRI" if answer == "merged" else " NUMBER" if answer == "same" and len(question["candidates"]) > 1 else ""
        )
        print(f"  vivo-ingest decide {question['id']} {answer + target:<12} # {meaning}")


def print_evidence(evidence: Row | None) -> None:
    for item in evidence["fields"] if evidence else ():
        weight = f" ({item['weight']:+.1f})" if item.get("weight") is not None else ""
        print(f"     {item['field']}: {cell(item['says'])}{weight}")


def print_why(story: Row) -> None:
    reasons = {
        "new": "made it",
        "match": "matched",
        "verdict": "linked by a curator",
        "key": "same key",
        "iri": "names its IRI",
    }
    print(story["iri"])
    for record in story["records"]:
        what = f'mentions "{cell(record["key"])}"' if record["weak"] else f"record {cell(record['key'])}"
        where = "" if record["weak"] else f" ({cell(record['place'] or 'no longer there')})"
        print(f"  {record['source']} {what}{where}: {reasons[record['how']]}")
        print_evidence(record["evidence"])
    print()
    print_table(story["values"], ["field", "source", "origin", "rule", "value"])
    print_reasons(story["values"])
