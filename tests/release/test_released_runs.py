"""Runs that the release left in mid-game read, branch and play on as they did then."""

import sqlite3
from contextlib import closing

import pytest
from release import observing
from release.pinned import RUNS, assert_unchanged, released, unpack

from ceosim.api import Simulation

# A column that has been corrected on purpose since the release, as (table, column): the reason.
CORRECTED_COLUMNS = {
    ("subscriptions", "start_day"): "only an enterprise's first deal sets it",
    ("ads_revenue", "ads_strength"): "it is the effective strength, not the setting",
    ("group_info_levels", "last_research_day"): "a refresh at the same level leaves it",
}


@pytest.fixture(params=RUNS)
def run(request, tmp_path):
    return unpack(request.param, tmp_path)


def test_a_run_holds_a_snapshot_and_has_work_pending(run):
    with closing(sqlite3.connect(run / "log.sqlite")) as log:
        assert log.execute("SELECT day FROM snapshots JOIN entries USING (position)").fetchall() == [(30,)]
    with Simulation.open(run, read_only=True) as sim:
        assert len(sim.events(kind="ProjectStarted")) > len(sim.events(kind="ProjectFinished")) > 0
        assert sim.events(38, kind="StudyStarted")
        assert not sim.events(range(38, sim.day + 1), kind="GroupSurveyed")
        assert sim.enterprise.list_negotiations()["negotiations"]
        assert sim.analytics.get_settings()["promotion"]["by_customer"]
        assert all(sim.score()[count] for count in ("memos", "forecasts_1wk", "refusals"))


def test_a_run_opens_with_the_same_digest_dashboard_and_settings(run):
    assert_unchanged(released(run.name)["state"], observing.state(run))


def test_a_run_opens_the_same_without_its_snapshot(run):
    with closing(sqlite3.connect(run / "log.sqlite")) as log, log:
        log.execute("DELETE FROM snapshots")
    assert_unchanged(released(run.name)["state"], observing.state(run))


def test_a_run_verifies(run):
    assert_unchanged(released(run.name)["replay"], observing.replay(run))


def test_a_run_gives_the_same_19_tables(run):
    then = {}
    for name, table in released(run.name)["tables"].items():
        kept = {
            column: hashed for column, hashed in table["columns"].items() if (name, column) not in CORRECTED_COLUMNS
        }
        then[name] = table | {"columns": kept}
    assert len(then) == 19
    assert_unchanged(then, observing.tables(run, {name: table["key"] for name, table in then.items()}))


def test_a_run_gives_the_same_score_truth_and_series(run):
    assert_unchanged(released(run.name)["readings"], observing.readings(run))


def test_branches_from_past_days_reach_the_same_digests(run):
    assert_unchanged(released(run.name)["branches"], observing.branches(run))


def test_what_ifs_give_the_same_figures(run):
    assert_unchanged(released(run.name)["what_ifs"], observing.what_ifs(run))


def test_a_run_plays_on_to_the_same_digest_and_cash_and_still_verifies(run):
    assert_unchanged(released(run.name)["play_on"], observing.play_on(run))
