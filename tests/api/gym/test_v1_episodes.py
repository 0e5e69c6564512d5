import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from ceosim.api import Refused, Simulation, Situation, verify

ID = "ceosim.api.gym:CeoBench-v1"


def play_noise(env, steps, seed=0):
    actions = np.random.default_rng(seed).standard_normal((steps, len(env.unwrapped.levers)))
    return [(observation.tolist(), *rest) for observation, *rest in map(env.step, actions)]


def world(env):
    return env._sight.run.world


@pytest.mark.filterwarnings("error")
def test_gymnasiums_checker_passes_without_a_warning(make):
    check_env(make(render_mode="ansi"))


def test_the_rewards_add_up_to_the_profit_with_what_was_done_between_steps(make):
    env = make(days=10, step_days=7)
    env.reset(seed=3)
    env.player.market.research_market()
    first, second = play_noise(env, 2)
    assert (first[2:4], second[2:4], second[4]["day"]) == ((False, False), (True, False), 10)
    assert 1e6 * (first[1] + second[1]) == pytest.approx(env.player.cash - 1e6)
    assert world(env).scenario.switches.renewal_remembers
    with pytest.raises(Refused, match="horizon"):
        play_noise(env, 1)


def test_a_smaller_market_looks_and_pays_like_the_full_one(make, pull):
    steps = []
    for scale in 1, 0.1:
        env = make(market_scale=scale, step_days=7)
        env.reset(seed=1)
        steps.append(pull(env, development__S1=1, price=1))
    (full, full_reward, *_, full_info), (small, small_reward, *_, small_info) = steps
    assert small == pytest.approx(full, abs=1e-3)
    assert (small_reward, small_info["cash"]) == pytest.approx((full_reward, full_info["cash"] / 10), rel=0.01)


def test_weeks_cut_an_episode_off(make, busy_company):
    env = make(weeks=1, step_days=5, start=busy_company)
    env.reset()
    assert [(*step[2:4], step[4]["day"]) for step in play_noise(env, 2)] == [(False, False, 19), (False, True, 21)]
    with pytest.raises(Refused, match="cut off on day 21"):
        play_noise(env, 1)


def test_a_kinds_name_and_a_seed_are_a_training_situation(make):
    env = make()
    by_name, info = env.reset(seed=2, options={"start": "growth"})
    assert info["day"] > 0
    assert world(env).digest() == Simulation.start(Situation("growth", 2)).digest
    assert np.array_equal(env.reset(options={"start": Situation("growth", 2)})[0], by_name)
    assert env.reset()[1]["day"] == 0


def test_an_episode_starts_on_a_day_of_a_simulation_or_a_saved_run(make, busy_company, tmp_path):
    busy_company.save(tmp_path / "run")
    env, digest = make(days=140), busy_company.digest
    played = []
    for start in busy_company, tmp_path / "run", str(tmp_path / "run"):
        observation, info = env.reset(options={"start": start, "day": 7})
        played.append((observation.tolist(), info, play_noise(env, 2)))
    assert played[0] == played[1] == played[2]
    assert (info["day"], busy_company.digest) == (7, digest)


def test_unseeded_resets_follow_from_the_last_seed_and_avoid_seeds_that_can_be_held_out(make, monkeypatch):
    def seeds():
        env = make()
        env.reset(seed=1)
        return [env.reset() and world(env).seed for _ in range(3)]

    drawn = seeds()
    assert drawn == seeds()
    assert len(set(drawn)) == 3
    assert all(2**64 < seed < 2**126 for seed in drawn)  # the worlds of situations begin at 2**127

    asked = []
    monkeypatch.setattr("ceosim.api.gym.v1.environment.reach", lambda s, _: asked.append(s) or Simulation.create()._run)
    env = make(start="any")
    env.reset(seed=1)
    for _ in range(8):
        env.reset()
    assert len({situation.kind for situation in asked}) > 1
    assert not any(situation.held_out for situation in asked)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"start": "growht"}, "Did you mean 'growth'"),
        ({"strat": "growth"}, "Did you mean 'start'"),
        ({"start": 3}, "starts from a Situation"),
        ({"day": 3}, "day chooses a day"),
        ("growth", "options are a mapping"),
    ],
)
def test_a_bad_start_is_refused_and_the_episode_in_hand_goes_on(make, options, cause):
    env = make()
    with pytest.raises(Refused, match="Call reset"):
        play_noise(env, 1)
    env.reset(seed=1)
    with pytest.raises(Refused, match=cause):
        env.reset(options=options)
    assert play_noise(env, 1)[0][4]["day"] == 1


def test_forks_copies_and_pickles_share_their_luck_and_nothing_else(busy_company):
    env = gymnasium.make(ID)
    env.reset(seed=1, options={"start": busy_company})
    play_noise(env, 2)
    other, *twins = env.unwrapped.fork(3)
    twins += [copy.copy(env.unwrapped), copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    differently, expected = play_noise(other, 4, seed=2), play_noise(env, 4, seed=1)
    assert differently != expected
    assert all(play_noise(twin, 4, seed=1) == expected for twin in twins)
    with pytest.raises(Refused, match="number of forks"):
        other.fork(0)


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_a_vector_of_environments_plays_as_single_ones_do(make, mode):
    envs, single = gymnasium.make_vec(ID, 2, vectorization_mode=mode, days=3), make(days=3)
    actions = np.random.default_rng(0).standard_normal((6, *envs.action_space.shape))
    envs.reset(seed=10)
    single.reset(seed=11)
    for number, action in enumerate(actions):
        observations, *_ = envs.step(action)
        expected = single.reset()[0] if number == 3 else single.step(action[1])[0]
        assert np.array_equal(observations[1], expected)
    envs.close()


def test_a_saved_episode_is_a_run_like_any_other(make, tmp_path):
    env = make(days=21)
    env.reset(seed=4)
    env.player.query("SELECT 1")
    play_noise(env, 21)
    env.save(tmp_path / "run")
    assert verify(tmp_path / "run")["verified"]
    with Simulation.open(tmp_path / "run") as sim:
        assert (sim.cash, len(sim.events(kind="QueryAsked"))) == (env.player.cash, 1)
        assert sim.why()
        sim.report(tmp_path / "report.html")
    assert "set_prices" in (tmp_path / "report.html").read_text()


def test_a_situation_keeps_its_full_size_in_an_environment_with_a_smaller_market(make):
    small, full = (make(start="open_deals", market_scale=scale).reset(seed=1) for scale in (0.05, 1))
    assert (small[0].tolist(), small[1]) == (full[0].tolist(), full[1])
