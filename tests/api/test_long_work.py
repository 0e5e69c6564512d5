import multiprocessing
import time
import warnings
from pathlib import Path

import psutil
import pytest
from small_games import advertise, still_game

from ceosim.api import Cancelled, Simulation, run, verify
from ceosim.domain.notes.journal import NextWeek


class Watcher:
    """A progress callback that keeps what it is told, and cancels when so much is done."""

    def __init__(self, cancel_at=None):
        self.told, self._cancel_at = [], cancel_at

    def __call__(self, done, total):
        self.told.append((done, total))
        if self._cancel_at and done >= self._cancel_at:
            raise Cancelled


def raiser(player):
    player.pricing.set_prices(A=10 + player.day)


def test_a_cancelled_game_is_saved_whole_and_plays_on_to_the_same_world(tmp_path):
    with pytest.raises(Cancelled):
        run(raiser, tmp_path / "run", days=21, on_progress=Watcher(cancel_at=10))
    assert (verify(tmp_path / "run")["verified"], verify(tmp_path / "run")["day"]) == (True, 10)
    with Simulation.open(tmp_path / "run") as sim:
        sim.resume()
        sim.play(raiser, until=99, on_progress=(watcher := Watcher()))
        assert watcher.told == [(done, 7) for done in range(1, 8)]
        assert sim.digest == run(raiser, days=21).digest


def test_an_agent_that_ends_its_own_weeks_is_reported_too():
    run(lambda player: player.call("next_week", **NextWeek.example), days=10, on_progress=(watcher := Watcher()))
    assert watcher.told == [(7, 10), (10, 10)]


def test_verifying_reports_each_day_once_and_can_be_cancelled():
    sim = run(raiser, days=9)
    verify(sim, on_progress=(watcher := Watcher()))
    assert watcher.told == [(day, 9) for day in range(1, 10)]
    with pytest.raises(Cancelled):
        verify(sim, on_progress=Watcher(cancel_at=3))


def test_a_cancelled_what_if_or_review_saves_nothing_and_leaves_the_game_alone(tmp_path):
    sim = still_game(days=10)
    advertise(sim)
    sim.step(9)
    digest = sim.digest
    sim.what_if(2, do="set_prices(A=9)", futures=2, on_progress=(watcher := Watcher()))
    assert watcher.told == [(1, 4), (2, 4), (3, 4), (4, 4)]
    with pytest.raises(Cancelled):
        sim.what_if(2, do="set_prices(A=9)", path=tmp_path / "changed", on_progress=Watcher(cancel_at=2))
    for mistakes in (False, True):
        with pytest.raises(Cancelled):
            sim.explain(mistakes=mistakes, on_progress=Watcher(cancel_at=1))
    assert (sim.digest, list(tmp_path.iterdir())) == (digest, [])


def test_cancelling_stops_the_workers_that_are_still_playing(tmp_path):
    def stuck_once_prices_are_changed(player):
        if player.dashboard["config"]["prices"]["A"] == 9 and player.day > 0:
            Path(tmp_path, f"{multiprocessing.current_process().pid}").touch()
            time.sleep(600)

    def cancel_once_one_is_stuck(done, total):
        deadline = time.monotonic() + 120
        while not any(tmp_path.iterdir()) and time.monotonic() < deadline:
            time.sleep(0.05)
        raise Cancelled

    with warnings.catch_warnings(record=True) as warned, pytest.raises(Cancelled):
        warnings.simplefilter("always")
        Simulation.create(days=14).what_if(
            do="set_prices(A=9)", agent=stuck_once_prices_are_changed, workers=2, on_progress=cancel_once_one_is_stuck
        )
    (stuck,) = (int(file.name) for file in tmp_path.iterdir())
    assert not psutil.pid_exists(stuck)
    assert [str(warning.message) for warning in warned if "tasks" in str(warning.message)] == []


def test_why_reports_each_day_and_can_be_cancelled():
    sim = run(raiser, days=3)
    assert sim.why(on_progress=(watcher := Watcher())) == sim.why()
    assert watcher.told == [(1, 3), (2, 3), (3, 3)]
    with pytest.raises(Cancelled):
        sim.why(on_progress=Watcher(cancel_at=2))
