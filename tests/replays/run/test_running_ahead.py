"""Play runs ahead of the log: a small company's by stretches, and a large one's while a second core logs.

Here every company counts as large, unless a test says otherwise.
"""

import threading
import time

import pinned_game
import pytest

from ceosim.api import Refused, Simulation
from ceosim.domain.simulator import Simulator
from ceosim.engine.store import second_core
from ceosim.engine.store.codec import encode
from ceosim.engine.store.disk_log import DiskLog
from ceosim.engine.store.log import Kind
from ceosim.replays.run import days
from ceosim.replays.run.history import History


@pytest.fixture(autouse=True)
def on_two_cores(monkeypatch):
    monkeypatch.setattr(days, "_SECOND_CORE_FROM_SUBSCRIBERS", 0)
    monkeypatch.setattr(second_core, "has_spare_core", lambda: True)
    yield
    assert not [thread for thread in threading.enumerate() if thread.name == "ceosim-log"]


def started(folder=None):
    game = Simulation.create(folder, days=60)
    game.play("baseline", until=7)
    return game


def days_of(game):
    return [entry.body for entry in game._run.log.entries() if entry.kind == Kind.DAY]


@pytest.mark.parametrize("rules", pinned_game.PINNED)
def test_later_days_never_change_the_events_that_wait_to_be_logged(rules, monkeypatch):
    played, play_day = [], Simulator.play_day

    def play_and_encode(simulator):
        events = play_day(simulator)
        played.append((events, encode(events)))
        return events

    monkeypatch.setattr(Simulator, "play_day", play_and_encode)
    assert pinned_game.play(rules).digest == pinned_game.PINNED[rules]
    assert all(encode(events) == at_once for events, at_once in played)


def test_a_slow_disk_gets_the_same_days_and_snapshots_as_one_core_gives(tmp_path, monkeypatch):
    store = DiskLog._store
    monkeypatch.setattr(days, "_SNAPSHOT_AFTER_SUBSCRIBER_DAYS", 0)
    monkeypatch.setattr(DiskLog, "_store", lambda *given: time.sleep(0.003) or store(*given))
    with started(tmp_path / "two") as two:
        two.step(40)
        monkeypatch.setattr(second_core, "has_spare_core", lambda: False)
        with started(tmp_path / "one") as one:
            one.step(40)
            assert days_of(two) == days_of(one)
            [snapshot], [expected] = (game._run.log.sound_snapshots(1000) for game in (two, one))
            assert snapshot == expected


@pytest.mark.parametrize("failure", [Refused("the disk is full"), KeyboardInterrupt()])
@pytest.mark.parametrize("where", ["writing", "playing"])
@pytest.mark.parametrize("large_from", [0, 10**9])
def test_a_failure_leaves_every_day_before_it_and_none_after(tmp_path, monkeypatch, where, failure, large_from):
    monkeypatch.setattr(days, "_SECOND_CORE_FROM_SUBSCRIBERS", large_from)
    owner, name = (DiskLog, "_store") if where == "writing" else (Simulator, "play_day")
    working = getattr(owner, name)

    def fail_on_day_12(self, *given):
        if (given[0].day if given else self.world.day + 1) == 12:
            raise failure
        return working(self, *given)

    unbroken = started()
    unbroken.step(20)
    with started(tmp_path / "run") as game:
        with monkeypatch.context() as patch, pytest.raises(type(failure)):
            patch.setattr(owner, name, fail_on_day_12)
            game.step(20)
        assert game.day == game._run.world.day == 11
        game.resume()
        assert days_of(game) == days_of(unbroken)


def test_whoever_is_told_of_a_day_finds_it_in_the_log(tmp_path):
    with started(tmp_path / "run") as game:
        logged = []
        game._run.step(5, on_day=lambda day: logged.append(game._run.log.head.day - day))
        assert logged == [0] * 5


def test_a_branch_whose_world_cannot_be_rebuilt_leaves_no_folder(tmp_path, monkeypatch):
    def refuse_late(*_):
        time.sleep(0.1)
        raise Refused("other rules")

    game = started()
    monkeypatch.setattr(History, "rebuild", refuse_late)
    with pytest.raises(Refused, match="other rules"):
        game.branch(3, tmp_path / "branch")
    assert not (tmp_path / "branch").exists()


@pytest.mark.parametrize("is_stored", [False, True])
def test_ctrl_c_while_a_step_is_asked_for_leaves_a_run_that_plays_on(tmp_path, monkeypatch, is_stored):
    commit = DiskLog._commit_batch

    def interrupt(log, durable):
        if is_stored:
            commit(log, durable)
        raise KeyboardInterrupt

    unbroken = started()
    unbroken.step(5)
    with started(tmp_path / "run") as game:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(DiskLog, "_commit_batch", interrupt)
            game.step(5)
        game.step(5)
        assert days_of(game) == days_of(unbroken)
