"""Has Splink find and weigh the candidate pairs of a kind's prepared tables.

The settings and the tables are all that a plain `Linker` needs: no condition uses a macro of ours.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ingest.matching.model import Field, Level, Model
from ingest.pipeline.tables import Tables, named

if TYPE_CHECKING:
    from splink import Linker

BY_KEYS = {"blocking_rule": "l.keys = r.keys", "arrays_to_explode": ["keys"]}


@dataclass(frozen=True)
class Linkage:
    """The `tables` have the same columns, among them a `unique_id` that is unique across both, and the record's `id`.

    In a condition, `x_l` is the first table's `x`. With one table, it is that of the record with the lower `unique_id`,
    and a column tells the `known` records from the incoming ones.
    """

    model: Model
    tables: Sequence[str]

    def settings(self, fields: Sequence[Field] | None = None) -> dict[str, Any]:
        return {
            "link_type": "link_only" if len(self.tables) == 2 else "dedupe_only",
            "sql_dialect": "duckdb",
            "probability_two_random_records_match": self.model.prior,
            "blocking_rules_to_generate_predictions": [dict(BY_KEYS)],
            "comparisons": [self._comparison(field) for field in fields or self.model.fields],
            "retain_matching_columns": True,  # or Splink leaves out which level held
            "retain_intermediate_calculation_columns": True,
        }

    def _comparison(self, field: Field) -> dict[str, Any]:
        missing = {"sql_condition": field.unless, "label_for_charts": "not compared", "is_null_level": True}
        rest = {"sql_condition": "ELSE", "label_for_charts": "no evidence", "m_probability": 1, "u_probability": 1}
        return {
            "output_column_name": splink_name(field),
            "comparison_description": field.label,
            "comparison_levels": [missing, *(self._level(field, level) for level in field.levels), rest],
        }

    def _level(self, field: Field, level: Level) -> dict[str, Any]:
        chances = self.model.chances(field, level)
        stated = {"sql_condition": level.when, "label_for_charts": level.says}
        if not (rarity := level.rarity):
            return stated | {"m_probability": chances.m, "u_probability": chances.u}
        # Splink adjusts by how far a value's frequency is from u, so u is that of a value of usual rarity.
        return stated | {
            "m_probability": rarity.usual * chances.m / chances.u,
            "u_probability": rarity.usual,
            "tf_adjustment_column": rarity.column,
            "tf_adjustment_weight": rarity.counts,
            "disable_tf_exact_match_detection": True,
        }

    def predict(self, db: Tables, into: str = "m_scored") -> None:
        """Makes `into`: each pair's ids and unique ids, each field's `column`, the `weight` and the `probability`.

        `adjustment` is the part of the weight that comes from term frequencies. Of a record's several rows, such as
        a person's names, the best counts.
        """
        compared = self._fields_with_values(db)
        columns = [_outcome_sql(field, field in compared) for field in self.model.fields]
        adjusted = [field for field in self.model.fields if field.has_rarity]
        bits = [f"round(mw_tf_adj_{splink_name(field)}, 4)" if field in compared else "0" for field in adjusted]
        columns += [f"{sql}::double as {field.rarity_column}" for field, sql in zip(adjusted, bits, strict=True)]
        retained, side = (["id"], "true::boolean") if len(self.tables) == 2 else (["id", "known"], "known_r")
        settings = self.settings(compared) | {"additional_columns_to_retain": retained}
        with linker_of(db, self.tables, settings) as linker:
            pairs = linker.inference.predict(warning_mode="never")
            db.make(
                into,
                f"""select id_l as id, id_r as match, unique_id_l, unique_id_r, {", ".join(columns)},
                    ({" + ".join(bits) or 0})::double as adjustment, round(match_weight, 4) as weight,
                    round(1 / (1 + 2 ** -weight), 6) as probability
                from {pairs.physical_name} qualify 1 = row_number() over (
                    partition by id_l, id_r, {side} order by weight desc, unique_id_l, unique_id_r)""",
            )

    def _fields_with_values(self, db: Tables) -> list[Field]:
        """Splink takes milliseconds to set up each level, so it is spared the fields that one side never has."""
        needed = sorted({column for field in self.model.fields for column in field.needs})
        if not needed:
            return list(self.model.fields)
        sides = {"l": self.tables[0], "r": self.tables[-1]}
        tests = ", ".join(f"exists (from {sides[name[-1]]} where {name[:-2]} is not null)" for name in needed)
        present = {name for name, has in zip(needed, db.tuples(f"select {tests}")[0], strict=True) if has}
        return [field for field in self.model.fields if present.issuperset(field.needs)]


def block(db: Tables, table: str, rule: dict[str, Any], into: str) -> None:
    """Makes `into`(one, other): the `unique_id`s of the pairs of a table's rows that a blocking rule gives."""
    settings = {"link_type": "dedupe_only", "blocking_rules_to_generate_predictions": [dict(rule)]}
    with linker_of(db, [table], settings) as linker:
        pairs = linker.inference.compute_blocked_pairs_for_predict().physical_name
        db.make(into, f"select join_key_l::bigint as one, join_key_r::bigint as other from {pairs}")


@contextmanager
def linker_of(db: Tables, tables: Sequence[str], settings: dict[str, Any]) -> Iterator["Linker"]:
    from splink import DuckDBAPI, Linker  # slow to load, and many nights have no pair to score

    backend = DuckDBAPI(db.connection)
    try:
        yield Linker([*map(backend.register, tables)], settings, log_level=None, validate_settings=False)
    finally:
        backend.delete_tables_created_by_splink_from_db()  # type: ignore[no-untyped-call]


def align_columns(db: Tables, one: str, other: str) -> None:
    """Gives each table the other's columns, as Splink demands."""
    types = {
        table: dict(db.tuples(f"select column_name, column_type from (describe {table})")) for table in (one, other)
    }
    for table, lacking in ((one, other), (other, one)):
        nulls = [
            f", null::{kind} as {named(name)}" for name, kind in types[lacking].items() if name not in types[table]
        ]
        db.make(table, f"select *{''.join(nulls)} from {table}")


def for_splink(condition: str) -> str:
    """A condition on the rows `a` and `b`, as Splink spells it."""
    return re.sub(r"\b([ab])\.(\w+)", lambda found: found[2] + {"a": "_l", "b": "_r"}[found[1]], condition)


def splink_name(field: Field) -> str:
    return re.sub(r"[^a-z0-9]+", "_", field.key.lower())


def _outcome_sql(field: Field, is_compared: bool) -> str:
    """Splink numbers the levels from the last one up."""
    gamma = f"gamma_{splink_name(field)}"
    place = f"if({gamma} > 0, {len(field.levels) + 1} - {gamma}, 0)" if is_compared else "0"
    return f"{place}::utinyint as {field.column}"
