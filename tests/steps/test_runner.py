"""The runner, and the declarations that it goes by."""

from collections import Counter

import pytest

from ingest.night.inputs import night_steps
from ingest.pipeline.runner import Runner
from ingest.pipeline.steps import Step
from ingest.pipeline.supervising import Undeclared, tables_read

STEPS = [
    Step("signs", ("numbers",), ("signs",), sql="select distinct sign(n) as s from numbers", versioned_by_content=("signs",)),
    Step("total", ("signs",), ("total",), sql="select sum(s) from signs"),
    Step("doubled", ("numbers",), ("doubled",), sql="select 2 * n as n from numbers", only_if=("numbers",),
         columns={"doubled": "n integer"}),
]  # fmt: skip


def runner_on(db, numbers, memo=None):
    runner = Runner(db, STEPS, memo)
    runner.give_rows("numbers", "n integer", [(n,) for n in numbers])
    return runner


@pytest.mark.parametrize(
    ("numbers", "total", "ran"), [([1, 2], 1, []), ([3], 1, ["signs"]), ([-3], -1, ["signs", "total"])]
)
def test_a_later_runner_runs_only_the_steps_whose_inputs_have_changed(db, numbers, total, ran):
    first = runner_on(db, [1, 2])
    assert first.rows("total") == [(1,)]
    second = runner_on(db, numbers, first.memo)
    assert second.rows("total") == [(total,)]
    assert list(second.seconds) == ran


def test_a_step_with_nothing_to_work_on_does_not_run_and_leaves_an_empty_table(db):
    runner = runner_on(db, [])
    runner.need("doubled")
    assert not runner.seconds and db.columns("doubled") == ["n"]


@pytest.mark.parametrize(
    ("statement", "complaint"), [("from numbers", "reads numbers"), ("update signs set s = 0", "changes signs")]
)
def test_a_step_that_goes_beyond_its_declaration_is_refused(db, statement, complaint):
    runner = runner_on(db, [1])
    runner.add(Step("sly", ("signs",), ("sly",), function=lambda db: db.run(statement)))
    with pytest.raises(Undeclared, match=complaint):
        runner.need("sly")


def test_each_table_has_one_producer():
    assert max(Counter(table for step in night_steps() for table in step.makes).values()) == 1


def test_each_query_declares_what_it_reads():
    assert {step.name: extra for step in night_steps() if (extra := tables_read(step.sql) - set(step.inputs))} == {}


def test_identity_reads_nothing_that_a_later_stage_makes():
    stage = {table: step.name.partition(".")[0] for step in night_steps() for table in step.makes}
    read = {stage.get(table) for step in night_steps() if step.name.startswith("identity.") for table in step.inputs}
    assert "catchup" in read and read.isdisjoint({"merge", "review", "staging"})


@pytest.mark.parametrize(
    "step", [step for step in night_steps() if step.sql and step.only_if], ids=lambda step: step.name
)
def test_a_query_gives_the_columns_that_its_table_has_when_it_does_not_run(empty_night, step):
    empty_night.need(*step.inputs, *step.makes)
    made, idle = (
        empty_night.db.tuples(f"select column_name, column_type from (describe {query})")
        for query in (empty_night.query_of(step), step.makes[0])
    )
    assert made == idle or set(made) < set(idle)  # the latter are joined with others by name
