from collections import Counter

import pytest

from ingest.matching.fitting import PRIOR, Candidate, fit
from ingest.matching.model import Field, Level, Model
from ingest.matching.scoring import score

FIELDS = [
    Field("a", [Level("same", "a")]),
    Field("copy", [Level("same", "a")]),
    Field("unseen", [Level("same", "b", 3)]),
]


def test_splink_gives_the_observed_odds_even_when_fields_repeat_each_other(db):
    agreeing = (PRIOR, ("a", "same"), ("copy", "same"))
    counts = {(agreeing, True): 800, (agreeing, False): 200, ((PRIOR,), True): 100, ((PRIOR,), False): 900}
    model = fit(Model(FIELDS), Counter({(Candidate(*pair),): count for pair, count in counts.items()}), pull=0.01)
    score(db, model, "(from (values (1, true, false), (2, false, false), (3, false, true)) t(id, a, b))")
    assert db.column("select probability from m_scored order by id") == pytest.approx([0.8, 0.1, 8 / 17], abs=0.005)
