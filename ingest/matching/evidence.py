"""SQL for the JSON that tells a curator why a pair was matched or asked about."""

import json
from typing import Any

from ingest.matching.model import Field, Level, Model
from ingest.pipeline.tables import quoted

IDENTIFIER_WEIGHT = 20.0
RARITY = "this "  # before a field's label, for how common its value is


def scored_fields_sql(model: Model) -> str:
    """The findings of a scored row, field by field, as JSON objects with commas between them."""
    findings = []
    for field in model.fields:
        findings.append(
            f"[{', '.join(quoted(_finding(model, field, level)) for level in field.levels)}][{field.column}]"
        )
        if field.has_rarity:
            bits = f"round({field.rarity_column}, 1)"
            says = f"case when {bits} < -2 then 'very common' when {bits} < 0 then 'common' else 'rare' end"
            findings.append(f"if({bits} <> 0, {finding_sql(quoted(RARITY + field.label), says, bits)}, null)")
    return f"concat_ws(', ', {', '.join(findings)})"


def finding_sql(field: str, says: str, weight: str | float = IDENTIFIER_WEIGHT) -> str:
    """One finding that no model made, such as an equal identifier. The arguments are SQL expressions."""
    return f"json_object('field', {field}, 'says', {says}, 'weight', ({weight})::double)::varchar"


def evidence_sql(findings: str, runner_up: str = "null", its_probability: str = "null") -> str:
    """The whole evidence, from SQL expressions for the findings and for the best other candidate."""
    other = f"json_object('id', {runner_up}, 'probability', {its_probability})::varchar"
    return f"""'{{"fields": [' || {findings} || '], "runner_up": '
        || case when {runner_up} is null then 'null' else {other} end || '}}'"""


def reason(evidence: dict[str, Any] | None) -> str:
    """The findings that count, as a sentence or two."""
    findings = sorted((evidence or {}).get("fields", ()), key=lambda finding: -abs(finding.get("weight", 1)))
    telling = [finding for finding in findings if finding["field"] != "known people"]
    reasons = ", ".join(_in_words(finding) for finding in telling if finding.get("weight", 1) >= 0.5)
    doubts = ", ".join(_in_words(finding) for finding in telling if finding.get("weight", 1) <= -1)
    return f"{reasons[:1].upper()}{reasons[1:]}." * bool(reasons) + f" But {doubts}." * bool(doubts)


def _in_words(finding: dict[str, Any]) -> str:
    field, says = str(finding["field"]), str(finding["says"])
    if field.startswith(RARITY):
        return f"the {field.removeprefix(RARITY)} is {says}"
    if field.lower() in says.lower() or (says.startswith("same ") and says.split()[1] not in ("but", "as")):
        return says
    if says.startswith("same"):
        return f"same {field}{says.removeprefix('same')}"
    is_verb = says.split()[0].rstrip(",") in ("agree", "agrees", "differ", "differs", "is", "nearly", "partly")
    return f"the {field} {says}" if is_verb else f"{field} ({says})"


def _finding(model: Model, field: Field, level: Level) -> str:
    weight = round(model.chances(field, level).weight, 1) + 0.0
    return json.dumps({"field": field.label, "says": level.says, "weight": weight})
