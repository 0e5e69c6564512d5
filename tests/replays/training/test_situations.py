import pickle

import numpy as np
import pytest
import situations as measured

from ceosim.api import Refused, Simulation, Situation, verify
from ceosim.replays.training.situations import KINDS, _world_seed
from ceosim.replays.training.starts import start_run

SEEDS = range(2)  # benchmarks/situations.py makes the same checks on a hundred


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_shows_in_the_players_tables_varies_and_is_survived_by_sensible_play(kind):
    games = [Simulation.start(Situation(kind, seed, held_out)) for seed in SEEDS for held_out in (False, True)]
    assert len({str(game.dashboard["config"]) for game in games}) == len(games)
    assert len({game.day for game in games}) > 1
    for game in games:
        assert {kind} <= measured.signs(game) <= {kind, "growth", "rival_launch"}
        assert game.day % 7 == 0
        assert game.dashboard["last_step"]["days"] == 7
        assert 100 <= game.dashboard["individual_subscribers"] <= 5_000
    for game in games[:2]:
        if kind == "cash_crunch":
            assert game.branch().step(56)["outcome"] == "bankrupt"
        assert game.play(measured.steward, until=game.day + 56)["outcome"] is None


def test_a_rivals_launch_is_more_than_minor_and_a_week_old_at_most():
    for seed in SEEDS:
        game = Simulation.start(Situation("rival_launch", seed))
        launches = game.events(range(game.day - 6, game.day + 1), kind="CompetitorLaunched")
        assert launches[-1]["fields"]["size"] >= 0.03


def test_a_situation_saves_as_a_run_that_verifies_and_is_no_branch(tmp_path):
    game = Simulation.start(Situation("open_deals", 1))
    game.save(tmp_path / "run")
    with Simulation.open(tmp_path / "run") as saved:
        assert verify(saved)["digest"] == game.digest
        assert saved.why() == game.why()
        assert not saved.events(kind=["Branched", "ShockScheduled", "ScenarioChanged"])
        assert saved.score()["rules"] == "hardened"


def test_a_situation_is_a_value_and_each_start_is_the_callers_own():
    drawn = Situation(seed=3.0)
    assert drawn == Situation(drawn.kind, 3) == pickle.loads(pickle.dumps(drawn)) != Situation(drawn.kind, 3, True)
    assert {Situation(seed=seed).kind for seed in range(40)} == set(KINDS)
    assert repr(Situation(np.str_("growth"), np.int64(2))) == repr(Situation("growth", 2))
    first = Simulation.start(Situation("growth"))
    digest = first.digest
    first.step(7)
    first.close()
    assert Simulation.start(Situation("growth")).digest == digest


def test_the_first_situation_of_each_kind_stays_the_same():
    """Results are cited by kind and seed, so a change to a founder must be meant."""
    assert [Simulation.start(Situation(kind)).digest[:8] for kind in KINDS] == [
        "a4b04acf",
        "f24cdb95",
        "6983c75e",
        "02e6067d",
        "89d3ebed",
    ]


def test_no_seed_takes_a_world_of_one_set_into_the_other():
    for seed in (0, 1, 2**126, 2**127, 2**128 - 1):
        for held_out in (False, True):
            tops = {
                _world_seed(Situation(kind, seed, held_out), attempt) >> 126 for kind in KINDS for attempt in (0, 9)
            }
            assert tops == {2 + held_out}
    assert start_run(Situation("growth", held_out=True)).world.seed >> 126 == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("overlaod",), "Did you mean 'overload'"),
        ((["growth"],), "unknown kind of situation"),
        ((None, -1), "seed must be a whole number"),
        ((None, "1"), "seed must be a whole number"),
        ((None, 1, "no"), "held_out must be True or False"),
    ],
)
def test_a_bad_situation_is_refused(arguments, cause):
    with pytest.raises(Refused, match=cause):
        Situation(*arguments)


def test_a_situation_is_reached_in_the_game_that_is_asked_for_or_refused():
    run = start_run(Situation("overload"), rules="standard", days=91, changes={"leads.cost": 1})
    assert (run.world.scenario.rules, run.world.scenario.leads.cost) == ("standard", 1)
    assert run.day <= 91 - 28
    assert "overload" in measured.signs(Simulation(run))
    with pytest.raises(Refused, match="needs a game of at least 63 days, not 50"):
        start_run(Situation("growth"), days=50)
    with pytest.raises(Refused, match="cannot come about"):
        start_run(Situation("rival_launch"), scenario="no_competitor")
    with pytest.raises(Refused, match="did not come about in 40 games"):
        start_run(Situation("growth"), changes={"cash": 1_000})
