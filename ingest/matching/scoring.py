"""Weighs the pairs of journals and organisations, whose outcomes come from aligning words and not from SQL."""

from collections.abc import Sequence
from typing import Any

from ingest.matching.model import Field, Model
from ingest.pipeline.tables import Tables


def score(db: Tables, model: Model, pairs: str, into: str = "m_scored") -> None:
    """Makes `into`: the rows of `pairs`, with each field's `column`, the `weight` and the pair's own `probability`.

    `pairs` is a table or a bracketed query with `id`, `match` and whatever the levels' conditions use. A kind leaves
    its last scores in m_scored, where training finds them.
    """
    columns = ", ".join(field.column for field in model.fields)
    outcomes = ", ".join(f"{_outcome_sql(field)} as {field.column}" for field in model.fields)
    db.make("m_outcomes", f"select *, {outcomes} from {pairs}")
    # Pairs with the same outcomes weigh the same, and there are far fewer such patterns than pairs.
    db.make("m_patterns", f"select row_number() over () as pattern, * from (select distinct {columns} from m_outcomes)")
    if db.has("from m_patterns"):
        _weigh_patterns(db, model)
    else:
        db.make("m_weights", "select pattern, 0::double as weight from m_patterns")
    db.make(
        into,
        f"""select m_outcomes.*, weight, round(1 / (1 + 2 ** -weight), 6) as probability
        from m_outcomes join (from m_patterns join m_weights using (pattern)) using ({columns})""",
    )
    db.drop("m_outcomes")


def _outcome_sql(field: Field) -> str:
    cases = " ".join(f"when {level.when} then {place}" for place, level in enumerate(field.levels, 1))
    return f"(case {cases} else 0 end)::utinyint"


def _weigh_patterns(db: Tables, model: Model) -> None:
    """Makes m_weights(pattern, weight), rounded so that every engine gives the same."""
    columns = ", ".join(f"{field.column} as f{n}" for n, field in enumerate(model.fields))
    db.make("m_splink", f"select pattern as unique_id, {columns} from m_patterns")
    (seen,) = db.tuples(f"select {', '.join(f'list(distinct {f.column})' for f in model.fields)} from m_patterns")
    db.engine.weigh(db, "m_weights", "m_splink", _settings(model, seen))
    db.make("m_weights", "select unique_id as pattern, round(match_weight, 4) as weight from m_weights")


def _settings(model: Model, seen: Sequence[list[int]]) -> dict[str, Any]:
    """Splink takes about a millisecond to set up each level, so it is told only of the outcomes that were seen."""
    comparisons = []
    for n in [n for n, places in enumerate(seen) if any(places)] or [0]:
        field = model.fields[n]
        levels: list[dict[str, Any]] = [{"sql_condition": f"f{n}_l = 0", "is_null_level": True}]
        for place in sorted(set(seen[n]) - {0}) or [1]:
            m, u = model.chances(field, field.levels[place - 1])
            levels.append({"sql_condition": f"f{n}_l = {place}", "m_probability": m, "u_probability": u})
        levels.append({"sql_condition": "ELSE", "m_probability": 1, "u_probability": 1})  # Splink needs two levels
        comparisons.append({"output_column_name": f"f{n}", "comparison_levels": levels})
    return {
        "link_type": "dedupe_only",
        "probability_two_random_records_match": model.prior,
        "comparisons": comparisons,
        "retain_matching_columns": False,
    }
