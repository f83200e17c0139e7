"""Trying again, and production's way of it."""

from unittest.mock import Mock

import pytest

from ingest.pipeline.retrying import retried
from ingest.production import base
from ingest.production.base import Declined, Unreachable, patiently, repeated


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(base, "FIRST_PAUSE", 0)


def test_pauses_double_up_to_the_longest_and_the_last_result_stands():
    pauses = []
    assert retried(Mock(side_effect=range(1, 9)), 6, 0.25, if_result=bool, longest_pause=3, sleep=pauses.append) == 6
    assert pauses == [0.25, 0.5, 1, 2, 3]


def test_a_question_is_repeated_until_it_is_answered():
    assert patiently(Mock(side_effect=[Unreachable("down"), Declined("busy", final=False), "yes"])) == "yes"


def test_patience_ends_with_the_last_problem():
    ask = Mock(side_effect=[Declined(f"busy {number}", final=False) for number in range(1, 9)])
    with pytest.raises(Unreachable, match=r"^busy 7 \(tried 7 times\)$"):
        patiently(ask)


@pytest.mark.parametrize("error", [Declined("no", final=True), KeyError("a fault of ours"), KeyboardInterrupt()])
def test_what_cannot_pass_is_raised_at_once(error):
    with pytest.raises(type(error)):
        patiently(Mock(side_effect=[error, "yes"]))


def test_an_error_ends_repeated_work():
    with pytest.raises(Unreachable, match=r"^down$"):
        repeated(Mock(side_effect=["more", Unreachable("down"), ""]), as_long_as=bool)
