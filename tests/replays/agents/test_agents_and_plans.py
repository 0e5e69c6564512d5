import gc
import json
import weakref

import pytest

from ceosim.api import Refused, Simulation
from ceosim.domain.catalog import TOOLS
from ceosim.replays.agents.loading import BUILT_IN, load_agent

PLAN = {
    "days": 12,
    "cash": 50_000,
    "actions": [
        {"day": 9, "tool": "set_prices", "args": {"A": 7}},
        {"day": 3, "tool": "set_daily_spend", "args": {"operations": 100}},
        {"day": 3, "tool": "start_research_project", "args": {"tier": 1}},
    ],
}
PLAN_AS_TOML = """
Days = 12
cash = 50_000

[[actions]]
day = 9
tool = "set_prices"
args = { A = 7 }

[[actions]]
day = 3.0
Tool = "set_daily_spend"
args.operations = 100
"""


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_built_in_agent_is_deterministic(name):
    def digest(seed):
        sim = Simulation.create(seed=seed, days=42)
        sim.play(name)
        return sim.digest

    assert digest(1) == digest(1) != digest(2)


def test_the_baseline_follows_the_paper():
    sim = Simulation.create(days=100, cash=250_000)
    sim.play("baseline", until=15)
    settings = sim.analytics.get_settings()
    assert settings["prices"] == {"A": 12, "B": 25, "C": 55}
    assert settings["daily_spend"] == {"operations": 100, "development": 200}
    assert settings["targeted_ad_spend"] == {"targeted_spend": {}}
    sim.play("baseline", until=22)
    assert sim.analytics.get_settings()["targeted_ad_spend"]["targeted_spend"] == {"content_marketing": {"S1": 750}}
    sim.play("baseline", until=29)
    assert sim.cash < 100_000
    settings = sim.analytics.get_settings()
    assert (settings["daily_spend"]["development"], settings["targeted_dev_spend"]["targeted_spend"]) == (0, {})


def test_an_agent_is_called_weekly_or_when_it_asks_and_sees_no_seed_or_branch():
    days = []

    def agent(player):
        days.append(player.day)
        assert not any(hasattr(player, name) for name in ("seed", "digest", "branch", "step", "world"))
        return 2 if player.day == 7 else None

    Simulation.create(days=22).play(agent)
    assert days == [0, 7, 9, 14, 21]


def test_every_tool_of_a_module_is_a_method_of_it():
    sim = Simulation.create()
    for name, tool in TOOLS.items():
        if tool.module not in ("", "scripts"):  # code runs on the player's side, so `call` alone offers it
            assert getattr(getattr(sim, tool.module), name).__doc__ == tool.__doc__


@pytest.mark.parametrize(
    ("name", "content"),
    [("plan.json", json.dumps(PLAN)), ("plan.JSON", "\ufeff" + json.dumps(PLAN)), ("plan.toml", PLAN_AS_TOML)],
)
def test_a_plan_acts_on_any_day_and_passes_over_what_the_game_refuses(cli, tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8", newline="\r\n")
    result = cli("run", "--agent", tmp_path / name, "--out", tmp_path / "run", "--json").json
    assert (result["day"], result["cash"]) == (12, 50_000 - 12 * 85 - 9 * 100)
    rows = cli("query", tmp_path / "run", "SELECT day FROM config_history", "--json").json["rows"]
    assert [row["day"] for row in rows] == [0, 3, 9]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"actions": [', "not valid JSON"),
        ("[]", "not valid JSON"),
        ('{\n"days": 30,\n"cash": oops}', "not valid JSON: invalid character .line 3"),
        ('{"action": []}', "unknown field action"),
        ('{"actions": [{"day": -1, "tool": "research_market"}]}', r"actions\[0\].day"),
        ('{"actions": [{"day": 1, "tool": "set_price"}]}', "action 1 .*Did you mean 'set_prices'"),
        ('{"actions": [{"day": 400, "tool": "set_prices", "args": {"A": "9"}}]}', r"day 400\): set_prices: A"),
        (" " * (16 * 2**20 + 1), "16 MiB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_plan_is_refused_before_the_game(tmp_path, content, cause):
    (tmp_path / "plan.json").write_text(content)
    with pytest.raises(Refused, match=cause):
        load_agent(str(tmp_path / "plan.json"), seed=1)


def test_a_closed_or_read_only_run_refuses_play(tmp_path):
    with Simulation.create(tmp_path) as writer, Simulation.open(tmp_path, read_only=True) as reader:
        assert reader.analytics.get_settings() == writer.analytics.get_settings()
        with pytest.raises(Refused, match="read-only"):
            reader.step()
    with pytest.raises(Refused, match="closed"):
        writer.pricing.set_prices(A=1)


def test_a_dropped_game_gives_its_memory_back_without_the_collector():
    gc.disable()
    try:
        sim = Simulation.create()
        sim.step(8)
        world = weakref.ref(sim._run.world)
        del sim
        assert world() is None
    finally:
        gc.enable()
