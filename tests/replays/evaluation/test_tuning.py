import json
import sys
from contextlib import suppress

import pytest

from ceosim.domain.scenario.building import build_scenario
from ceosim.replays.evaluation.tuning.scaling import scale_market

AGENTS = """
def spender(player, waste=500.0, tier=0):
    player.marketing.set_daily_spend(operations=waste)
    player.infrastructure.set_capacity_tier(tier)

class Declared:
    search_space = {"waste": [0, 900]}

    def __init__(self, waste=500):
        self.waste = waste

    def __call__(self, player):
        spender(player, self.waste)

def plain(player):
    pass
"""
QUICK = "--days", 4, "--seeds", 2, "--held-out", "8-9", "--trials", 6


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(AGENTS)
    return tmp_path


def cash_after(waste):
    return pytest.approx(1_000_000 - 4 * (85 + waste))


def test_the_winner_is_tested_on_held_out_seeds_and_can_be_played(cli, folder):
    (folder / "found").mkdir()
    search = "--agent", "mine.py:spender", "--param", "waste=0:1000", "--out", "found/best.json"
    result = cli("tune", *search, *QUICK, "--json").json
    waste = result["best"]["parameters"]["waste"]
    assert waste == min(trial["parameters"].get("waste", 500) for trial in result["trials"]) < 500
    assert result["held_out"]["defaults"]["cash_by_seed"] == {"8": cash_after(500), "9": cash_after(500)}
    assert result["held_out"]["tuned"]["mean"]["value"] == cash_after(waste)
    assert cli("run", "--agent", "found/best.json", "--days", 4, "--json").json["cash"] == cash_after(waste)


def test_a_class_may_declare_its_own_space(cli, folder):
    finished = cli("tune", "--agent", "mine.py:Declared", *QUICK)
    assert "$999,660" in finished.out
    saved = json.loads((folder / "tuned.json").read_text())
    assert saved == {"version": 1, "agent": "mine.py:Declared", "parameters": {"waste": 0}}


def test_an_interrupted_search_leaves_its_best_marked_as_unfinished_and_can_be_run_again(cli, folder, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    command = "tune", "--agent", "mine.py:Declared", *QUICK
    with monkeypatch.context() as patch, suppress(SystemExit):
        patch.setattr("ceosim.replays.evaluation.tuning.tune.hold_out", interrupt)
        cli(*command)
    assert json.loads((folder / "tuned.json").read_text())["unfinished"] is True
    assert cli("run", "--agent", "tuned.json", "--days", 4, "--json").json["cash"] == cash_after(0)
    assert cli(*command).code == 0
    assert "does not exist yet" in cli(*command).err


def test_a_failing_trial_is_reported_and_the_defaults_stand(cli):
    finished = cli("tune", "--agent", "mine.py:spender", "--param", "tier=8:9", *QUICK)
    assert "failed in 5 trials" in finished.out
    assert "cannot be told apart" in finished.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--agent", "baseline"), "takes no parameters"),
        (("--agent", "mine.py:plain"), "has no parameters"),
        (("--agent", "mine.py:spender"), "waste, tier"),
        (("--param", "markupp=1:2"), "markup"),
        (("--param", "markup=2:1"), "from low to high"),
        (("--param", "markup=1"), "name=low:high"),
        (("--param", "markup=low,high"), "must be a number"),
        (("--held-out", "5-9"), "seed 5 is both"),
        (("--market-scale", 0), "market scale"),
        (("--out", "mine.py"), "does not exist yet"),
    ],
)
def test_bad_input_is_refused_before_any_game(cli, folder, arguments, cause):
    finished = cli("tune", *arguments)
    assert finished.code == 1
    assert cause in finished.err
    assert not (folder / "tuned.json").exists()


def test_the_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "optuna", None)
    assert "extra `tune`" in cli("tune").err


def test_a_parameter_file_is_checked(cli, folder):
    (folder / "mine.toml").write_text('Agent = "strong"\n[Parameters]\nmark_up = 1.1\n')
    assert "markup" in cli("run", "--agent", "mine.toml").err


def test_scaling_shrinks_the_company_and_market_but_not_a_customer():
    full = build_scenario()
    small = scale_market(full, 0.1)
    assert (small.cash, small.development.spend_scale, small.discovery.cost) == (100_000, 500, 2500)
    assert (small.groups[0].market_size, small.capacity_tiers[0].units) == (27_200, 5000)
    assert small.research.tiers[-1].cost == 2_500_000
    assert (small.leads, small.model_tiers) == (full.leads, full.model_tiers)
    assert small.groups[0].budget == full.groups[0].budget
    assert scale_market(full, 1) == full
