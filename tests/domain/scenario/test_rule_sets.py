"""Rule sets by name, and scenarios as a log holds them."""

import msgspec
import pytest

from ceosim.api import Refused, Simulation
from ceosim.domain.scenario import building, rule_sets
from ceosim.domain.scenario.building import build_scenario, change_scenario, dotted_figures
from ceosim.domain.scenario.rule_sets import rule_set_names
from ceosim.domain.scenario.stored import decode_scenario, encode_scenario

ALL_QUIRKS = dict.fromkeys(dotted_figures(build_scenario(), "quirks"), True)


@pytest.fixture
def gentle(monkeypatch, tmp_path):
    """A further rule set, `gentle`, which differs from `original` in one figure and no switch."""
    for file in rule_sets.files(rule_sets.__name__).iterdir():
        if file.name.endswith(".toml"):
            (tmp_path / file.name).write_bytes(file.read_bytes())
    (tmp_path / "gentle.toml").write_text('extends = "original"\nleads.cost = 0.25\n')
    monkeypatch.setattr(rule_sets, "files", lambda _: tmp_path)
    rule_set_names.cache_clear()
    building._plainest_first.cache_clear()
    yield
    rule_set_names.cache_clear()
    building._plainest_first.cache_clear()
    building._figures_of.cache_clear()


@pytest.mark.parametrize("name", rule_set_names())
def test_a_run_stores_the_name_of_its_rule_set(name, tmp_path, cli):
    assert cli("new", tmp_path / "run", "--rules", name.upper()).code == 0
    assert cli("replay", tmp_path / "run", "--json").json["rules"] == name
    assert decode_scenario(encode_scenario(build_scenario(name))) == build_scenario(name)


def test_a_new_file_is_a_new_rule_set_even_if_only_a_figure_differs(gentle, tmp_path):
    with Simulation.create(tmp_path / "run", rules="gentle", changes={"competitor.enabled": False}) as sim:
        sim.step()
    with Simulation.open(tmp_path / "run") as sim:
        scenario = sim._run.world.scenario
        assert sim.score()["rules"] == scenario.rules == "gentle"
        assert (scenario.leads.cost, scenario.quirks) == (0.25, build_scenario("original").quirks)
    assert build_scenario("standard", ALL_QUIRKS).rules == "original"


@pytest.mark.parametrize(
    ("start", "changes", "name"),
    [
        ("original", {"leads.cost": 1}, "original"),
        ("standard", {"quirks.markets_overshoot": True}, "mixed"),
        ("standard", ALL_QUIRKS, "original"),
        ("original", dict.fromkeys(ALL_QUIRKS, False), "standard"),
    ],
)
def test_only_switches_move_a_game_out_of_its_rule_set(start, changes, name):
    assert build_scenario(start, changes).rules == change_scenario(build_scenario(start), changes).rules == name


def test_an_unknown_rule_set_is_refused_with_the_choices():
    with pytest.raises(Refused, match=r"Did you mean 'original'\? Choices: standard, "):
        Simulation.create(rules="orignal")


def test_a_scenario_from_a_later_release_asks_for_an_upgrade():
    stored = msgspec.msgpack.decode(encode_scenario(build_scenario()))
    with pytest.raises(Refused, match=r"unknown field `time_travel`.* Upgrade ceosim"):
        decode_scenario(msgspec.msgpack.encode(stored | {"switches": {"time_travel": True}}))
