"""Shows why the shipped weights are fitted together: it matches with u as Splink samples it from the records instead.

python training/sampled_u.py
"""

import logging
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from persons import REPORTED, measure

from ingest.matching import run
from ingest.matching.job import Job
from ingest.matching.linkage import linker_of
from ingest.matching.model import Chances, Model
from ingest.pipeline.tables import Tables


def with_sampled_u(kind: str, name: str) -> Model:
    """m stays as counted on the labelled pairs, and the prior becomes that of a random pair."""
    with Tables() as db:
        REPORTED[kind][name](db)
        run(db, job := Job(kind, "incoming", "known", "answers"))
        linkage = job.linkages[0]
        with linker_of(db, linkage.tables, linkage.settings()) as linker:
            linker.training.estimate_u_using_random_sampling(1e6, seed=1)
            comparisons = linker.misc.save_model_to_json()["comparisons"]
        prior = db.value("""select (select count(match) from truth)
            / (select count(*) from m_incoming) / (select count(*) from m_known)""")
    model, trained = linkage.model, {}
    for field, comparison in zip(model.fields, comparisons, strict=True):
        for level, found in zip(field.levels, comparison["comparison_levels"][1:], strict=False):
            if u := found.get("u_probability"):
                if level.rarity:  # the weight is stated for a value of the usual frequency
                    u *= (level.rarity.usual / u) ** level.rarity.counts
                trained[field.name, level.says] = Chances(model.chances(field, level).m, u)
    return replace(model, prior=prior, trained=model.trained | trained)


if __name__ == "__main__":
    logging.getLogger("splink").setLevel(logging.ERROR)
    for kind, name in (
        ("authors", "arnetminer"),
        ("authors", "dblp-han-kim, initials"),
        ("people", "febrl4, 70% known, birth date"),
    ):
        with TemporaryDirectory() as folder:
            with_sampled_u(kind, name).save(Path(folder) / f"{kind}.json")
            for label, models in (("shipped", None), ("sampled", Path(folder))):
                print(name, label, measure(kind, REPORTED[kind][name], "train", [models]), flush=True)
