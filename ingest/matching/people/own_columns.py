"""Learns, without labels, what the columns weigh that only this site has, such as a birth date or a room."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from ingest.matching.linkage import Linkage, linker_of
from ingest.matching.model import Chances, Field, Model
from ingest.pipeline.tables import Tables, named

SAME_NAME = "l.family = r.family and l.given = r.given"
LEAST_NAMESAKES = 200  # pairs; fewer cannot show how often a column agrees
RANDOM_PAIRS = 200_000
LEAST_M, MOST_BITS = 0.02, 8  # a chance that few pairs show is held within these


def own_columns(db: Tables, incoming: str, known: str) -> list[str]:
    """Those that both tables have. One value for all known people, such as a feed's name, says nothing."""
    shared = sorted(c for c in set(db.columns(incoming)) & set(db.columns(known)) if c.startswith("extra_"))
    constant = f"select count(distinct {{0}}) = 1 and count(distinct id) filter ({{0}} is not null) > 2 from {known}"
    return [column for column in shared if not db.value(constant.format(named(column)))]


def learn_weights(db: Tables, linkage: Linkage, fields: Sequence[Field]) -> Model:
    """Splink samples u from random pairs, and finds m by expectation maximisation on the pairs with equal names."""
    model, (incoming, known) = linkage.model, linkage.tables
    if not fields or db.value(f"select count(*) from {incoming} l join {known} r on {SAME_NAME}") < LEAST_NAMESAKES:
        return model
    settings = linkage.settings(fields) | {"probability_two_random_records_match": 0.5, "em_convergence": 0.005}
    logging.getLogger("splink").setLevel(logging.ERROR)
    with linker_of(db, linkage.tables, settings) as linker:
        linker.training.estimate_u_using_random_sampling(RANDOM_PAIRS, seed=1, min_count_per_level=None, num_chunks=1)
        linker.training.estimate_parameters_using_expectation_maximisation(
            SAME_NAME, estimate_without_term_frequencies=True
        )
        comparisons = linker.misc.save_model_to_json()["comparisons"]
    learnt = {}
    for field, comparison in zip(fields, comparisons, strict=True):
        for level, found in zip(field.levels, comparison["comparison_levels"][1:], strict=False):
            if "m_probability" in found and "u_probability" in found:
                m, u = max(found["m_probability"], LEAST_M), found["u_probability"]
                if level.rarity:  # the weight is stated for a value of the usual frequency
                    u *= (level.rarity.usual / u) ** level.rarity.counts
                learnt[field.label, level.says] = Chances(round(m, 4), float(f"{max(u, m * 2**-MOST_BITS):.3g}"))
    return replace(model, learnt=learnt)
