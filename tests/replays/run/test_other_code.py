"""A saved run, opened by other code than played it."""

from contextlib import suppress

import msgspec
import pytest
from release.pinned import unpack

from ceosim.api import Cancelled, Refused, Simulation
from ceosim.domain.money.costs import CostsBooked
from ceosim.domain.research.projects import StartResearchProject
from ceosim.domain.state import world
from ceosim.domain.state.world import World
from ceosim.engine.store.disk_log import LOG_FILE
from ceosim.replays.run import playable
from ceosim.replays.run.run import Run

EDITED = "this ceosim's `standard` rules are not those that the run was played under: they give another digest on day"


@pytest.fixture
def run(tmp_path):
    return unpack("standard", tmp_path)


@pytest.fixture
def replays(monkeypatch):
    """A list that gains an item whenever a run is played again before it may be added to."""
    seen, check = [], playable.require_same_play
    monkeypatch.setattr(playable, "require_same_play", lambda history: seen.append(check(history)))
    return seen


def test_an_edited_event_is_refused_when_the_world_is_rebuilt_and_the_log_still_reads(run, monkeypatch):
    with Simulation.open(run, read_only=True) as sim:
        day, cash = sim.day, sim.cash
    monkeypatch.setattr(CostsBooked, "apply", lambda self, world: None)
    with Simulation.open(run, read_only=True) as sim:
        for needs_the_world in (lambda: sim.digest, lambda: sim.branch(day)):
            with pytest.raises(Refused, match=f"{EDITED} {day}"):
                needs_the_world()
        with pytest.raises(Refused, match=rf"{EDITED} 1\b"):  # a what-if plays again from day 0, so it finds the first
            sim.what_if(do="research_market")
        assert sim.query("SELECT ROUND(SUM(amount), 2) AS cash FROM ledger")["rows"] == [{"cash": cash}]


def test_an_edited_decision_is_refused_before_anything_is_added_to_the_log(run, monkeypatch, cli, tmp_path):
    decide, before = StartResearchProject.decide, (run / LOG_FILE).read_bytes()
    with monkeypatch.context() as edited:
        edited.setattr(StartResearchProject, "decide", lambda self, world: decide(type(self)(self.tier + 1), world))
        for command in (["step"], ["do", "set_prices(A=9)"]):
            assert EDITED in cli(command[0], run, *command[1:]).err
        assert cli("branch", run, "--out", tmp_path / "branch").code == 0
        assert EDITED in cli("step", tmp_path / "branch").err
    assert (run / LOG_FILE).read_bytes() == before
    assert cli("step", run).code == cli("replay", run).code == 0


def test_a_run_is_played_again_once_for_each_code(run, replays, monkeypatch, cli, tmp_path):
    assert cli("new", tmp_path / "new").code == cli("step", tmp_path / "new").code == cli("status", run).code == 0
    assert len(replays) == 0
    assert cli("step", run).code == cli("step", run).code == cli("branch", run, "--out", tmp_path / "b").code == 0
    assert cli("step", tmp_path / "b").code == 0
    assert len(replays) == 1
    monkeypatch.setattr(playable, "source_hash", lambda: "the next release")
    assert cli("step", run).code == 0
    assert len(replays) == 2


@pytest.mark.parametrize("spoil", ["layout", "contents", "encoding"])
def test_a_snapshot_that_does_not_fit_is_passed_over(run, spoil):
    with Run.open(run) as opened:
        digest, saved = opened.world.digest(), msgspec.msgpack.decode(opened.world.snapshot())
        spoilt = {
            "layout": msgspec.msgpack.encode(saved | {"layout": "other", "market": bytes(len(saved["market"]))}),
            "contents": msgspec.msgpack.encode(saved | {"agenda": 5}),
            "encoding": b"\xc1",
        }
        opened.log.save_snapshot(spoilt[spoil])
    with Run.open(run) as opened:
        assert opened.world.digest() == digest


def test_the_first_releases_snapshots_are_used_exactly_while_the_state_has_their_layout(run, monkeypatch):
    restored, restore = [], World.from_snapshot
    monkeypatch.setattr(World, "from_snapshot", lambda payload: restored.append(restore(payload)) or restored[-1])
    with Run.open(run) as opened:
        assert opened.world.day > 30
    assert len(restored) == (world._layout() == world._FIRST_LAYOUT)


def test_days_played_by_other_code_in_memory_are_checked_once_they_are_saved(replays, monkeypatch, tmp_path):
    with Simulation.create(tmp_path / "run") as sim:
        with monkeypatch.context() as edited:
            edited.setattr(playable, "source_hash", lambda: "edited")
            branch = sim.branch()
            branch.step()
        with branch.branch(path=tmp_path / "saved") as saved:
            saved.step()
    assert len(replays) == 1


def test_a_result_may_gain_keys_but_not_change(run, monkeypatch, cli):
    decide = StartResearchProject.decide

    def with_result(more):
        def changed(self, world):
            decision = decide(self, world)
            return msgspec.structs.replace(decision, result=decision.result | more)

        monkeypatch.setattr(StartResearchProject, "decide", changed)
        return cli("replay", run)

    assert with_result({"advice": "wait"}).code == 0
    assert "gives another result" in with_result({"cost": 1}).err


def test_readers_check_a_run_once_between_them_for_their_what_ifs_and_can_stop_that(run):
    def times_asked(stop):
        asked = []
        with Simulation.open(run, read_only=True) as sim, suppress(Cancelled):
            sim.what_if(0, do="set_prices(A=9)", until=1, should_stop=lambda: asked.append(1) or stop)
        return len(asked)

    assert times_asked(stop=True) == 1
    assert times_asked(stop=False) > 2 == times_asked(stop=False)  # once for each arm's one day
