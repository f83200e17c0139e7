"""Writes out what Splink was given, for people who know Splink."""

import json
from pathlib import Path

from ingest.matching.linkage import Linkage, linker_of
from ingest.pipeline.tables import Tables


def write_model(db: Tables, linkage: Linkage, folder: Path) -> None:
    """Splink's settings, and its charts as pages that need no network. They hold nothing of any record."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.json").write_text(json.dumps(linkage.settings(), indent=1) + "\n", encoding="utf-8")
    with linker_of(db, linkage.tables, linkage.settings()) as linker:
        charts = linker.visualisations
        for name, chart in (("match-weights", charts.match_weights_chart()), ("m-u", charts.m_u_parameters_chart())):
            (folder / f"{name}.html").write_text(chart.to_html(inline=True), encoding="utf-8")


def write_tables(db: Tables, linkage: Linkage, folder: Path) -> None:
    """The prepared tables, and the pairs with the weights that they were given."""
    for table in linkage.tables:
        db.save(f"from {table}", folder / f"{table.removeprefix('m_')}.parquet", in_place=True)
    pairs = "select id, match, unique_id_l, unique_id_r, weight from m_scored order by all"
    db.save(pairs, folder / "weights.parquet", in_place=True)
