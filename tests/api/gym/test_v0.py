import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from ceosim.api import Refused, Simulation

ID = "ceosim.api.gym:CeoBench-v0"
OUT_OF_DATE = "ignore:.*CeoBench-v0 is out of date"  # pytest drops the filter that the package sets
pytestmark = pytest.mark.filterwarnings(OUT_OF_DATE)
OPENING = {
    "set_prices": {"A": 12, "B": 25, "C": 55},
    "set_usage_quotas": {"A": 500, "B": 500, "C": 500},
    "set_targeted_ad_spend": {"targeted_spend": {"linkedin": {"S1": 500}}},
}


def pulled(env, **positions):
    return np.array([positions.get(name.replace(".", "_"), -1) for name in env.unwrapped.levers])


@pytest.mark.filterwarnings("error", OUT_OF_DATE)
@pytest.mark.parametrize("step_days", [1, 7])
def test_gymnasiums_checker_passes_without_a_warning(step_days):
    check_env(gymnasium.make(ID, step_days=step_days, render_mode="ansi").unwrapped)


def test_an_episode_is_the_game_of_its_seed_and_its_rewards_add_up_to_the_profit():
    env, sim = gymnasium.make(ID, days=10), Simulation.create(seed=3, days=10)
    env.reset(seed=3)
    _, first, ended, _, _ = env.step(OPENING)
    assert not ended
    env.unwrapped.player.market.research_market()
    observation, second, ended, cut_short, _ = env.step({})

    for tool, arguments in OPENING.items():
        sim.call(tool, **arguments)
    sim.step(7)
    sim.market.research_market()
    sim.step(3)
    assert (ended, cut_short, observation["day"], observation["cash"]) == (True, False, [10], [sim.cash])
    assert first + second == pytest.approx(sim.cash - 1_000_000)
    with pytest.raises(Refused, match="horizon"):
        env.step({})


def test_levers_become_settings():
    env = gymnasium.make(ID)
    env.reset(seed=1)
    levers = {"price_B": -1 / 3, "price_C": 7, "model_tier_C": 1, "quota_A": 0, "capacity_tier": -0.7}
    *_, info = env.step(pulled(env, **levers, linkedin_S2=0.5, linkedin_D_S01=1, research_project=0.01))
    player = env.unwrapped.player
    settings = player.analytics.get_settings()
    assert info == {"refusals": ()}
    assert settings["prices"] == {"A": 1, "B": 10, "C": 1000}
    assert settings["model_tiers"] == {"A": 1, "B": 1, "C": 5}
    assert settings["usage_quotas"] == {"A": 1000, "B": 0, "C": 0}
    assert settings["capacity_tier"] == 1
    assert settings["targeted_ad_spend"] == {"targeted_spend": {"linkedin": {"S2": 223.61}}}
    assert player.research.list_research_projects()["tiers"][0]["in_progress"] == 1


@pytest.mark.parametrize(("rules", "position", "tier"), [("standard", 1, 20), ("2026-11", 1, 10), ("2026-11", 0.45, 5)])
def test_the_research_lever_spans_the_tiers_of_the_rule_set(rules, position, tier):
    env = gymnasium.make(ID, rules=rules, cash=1e8)
    env.reset(seed=1)
    *_, info = env.step(pulled(env, research_project=position))
    assert info["refusals"] == ()
    assert env.unwrapped.player.query("SELECT tier FROM research_projects")["rows"] == [{"tier": tier}]


def test_the_offer_levers_answer_every_waiting_enterprise():
    env = gymnasium.make(ID, step_days=1, changes={"start.quality": 0.9})
    env.reset(seed=1)
    selling = {"model_tier_C": 1, "quota_C": 1, "linkedin_E1": 1}
    observation, *_ = env.step(pulled(env, **selling))
    env.step(pulled(env, **selling, offer_C=1 / 3))
    offers = env.unwrapped.player.query("SELECT offer_json FROM enterprise_turns WHERE sender = 'agent'")["rows"]
    assert len(offers) == observation["threads_awaiting_you"][0] > 0
    assert '"price_per_seat": 10' in offers[0]["offer_json"]


def test_random_play_stays_within_the_spaces_in_a_vector_of_environments():
    envs = gymnasium.make_vec(ID, 2, days=21)
    envs.reset(seed=0)
    envs.action_space.seed(0)
    for _ in range(8):
        observation, *_ = envs.step(envs.action_space.sample())
        assert observation in envs.observation_space


def test_a_refused_tool_is_reported_and_the_step_goes_on():
    env = gymnasium.make(ID)
    env.reset(seed=1)
    observation, *_, info = env.step({"set_price": {"A": 1}})
    assert observation["day"] == [7]
    assert "Did you mean 'set_prices'" in info["refusals"][0]


@pytest.mark.parametrize(
    ("action", "cause"),
    [([0, 1], "199 numbers"), ([np.nan] * 199, "price.A is NaN"), ({"set_prices": 3}, "maps tools")],
)
def test_a_malformed_action_is_refused_and_no_day_passes(action, cause):
    env = gymnasium.make(ID)
    env.reset(seed=1)
    with pytest.raises(Refused, match=cause):
        env.step(action)
    assert env.unwrapped.player.day == 0


def test_a_later_version_brings_no_warning():
    subprocess.run([sys.executable, "-W", "error", "-c", f"import gymnasium; gymnasium.make({ID!r})"], check=True)
