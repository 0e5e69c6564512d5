"""Finding what a player should have done differently."""

import pytest
from release.pinned import unpack

from ceosim.api import Refused, Simulation
from ceosim.domain.research.projects import StartResearchProject

PLANTED = {
    "promotion": ("set_promotion", {"global_promotion": 8}),
    "quota": ("set_usage_quotas", {"A": 1, "B": 1, "C": 1}),
    "development": ("set_daily_spend", {"development": 4000}),
    "model": ("set_model_tiers", {"A": 5, "B": 5, "C": 5}),
    "project": ("start_research_project", {"tier": 2}),
}


def company(mistake=None, path=None, advertising=60):
    """A small, steady company that trims its advertising each week, and does one more thing on day 35."""
    sim = Simulation.create(path, days=84, changes={"start.quality": 0.9, "surges.daily_chance": 0})
    sim.pricing.set_prices(A=12, B=25, C=55)
    sim.pricing.set_usage_quotas(A=300, B=600, C=1200)
    while not sim.outcome:
        sim.marketing.set_targeted_ad_spend({"content_marketing": {"S1": advertising + sim.day / 7}})
        if sim.day == 35 and mistake:
            sim.call(mistake[0], **mistake[1])
        sim.step(7)
    return sim


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_mistake_comes_first_and_costs_what_it_did(name):
    sim = company(PLANTED[name])
    first = sim.explain(mistakes=True)["mistakes"][0]
    assert (first["day"], first["tool"], first["confirmed"]) == (35, PLANTED[name][0], True)
    if name == "quota":  # the old quotas were wasteful too, so halving them is best
        assert (first["instead"], first["cost"] > company().cash - sim.cash > 0) == ("less", True)
    else:
        assert (first["instead"], first["cost"]) == ("leave_out", pytest.approx(company().cash - sim.cash, abs=0.005))


def test_opening_the_shop_is_no_mistake_but_its_measure_can_be():
    sim = company()
    found = sim.explain(mistakes=True)["mistakes"]
    assert [mistake["cost"] for mistake in found] == sorted((mistake["cost"] for mistake in found), reverse=True)
    assert not [mistake for mistake in found if mistake["day"] == 0 and mistake["instead"] == "leave_out"]
    prices = next(mistake for mistake in found if mistake["tool"] == "set_prices")
    assert (prices["instead"], prices["advice"]) == ("more", "go further: A 0 → 18, B 0 → 37.5, C 0 → 82.5")
    assert prices["cost"] == sim.what_if(0, do="set_prices(A=18, B=37.5, C=82.5)")["effect"]["mean"]


def test_a_setting_that_is_moved_and_put_back_each_week_does_not_hide_the_mistake():
    sim = company(PLANTED["development"])
    fidgety = sim.branch(42)
    while not fidgety.outcome:
        for spend in (0, 4000):
            fidgety.marketing.set_daily_spend(development=spend)
        fidgety.step(7)
    assert fidgety.explain(mistakes=True)["mistakes"][0]["cost"] > 45 * 4000 * 0.9


def test_a_bankrupt_run_is_compared_on_its_last_day():
    sim = company(("set_daily_spend", {"development": 40_000}))
    found = sim.explain(mistakes=True)
    assert (sim.outcome, found["until"], found["mistakes"][0]["day"]) == ("bankrupt", sim.day, 35)


@pytest.mark.parametrize("mistakes", [False, True])
def test_days_tools_and_until_choose_what_is_reviewed(mistakes):
    sim, key = company(PLANTED["development"]), "mistakes" if mistakes else "decisions"
    found = sim.explain(mistakes=mistakes, days=range(30, 40), tools="set_daily_spend", until=36)
    assert [(row["day"], abs(row.get("cost") or row["effect"])) for row in found[key]] == [(35, 4000)]
    assert sim.explain(mistakes=mistakes, days=range(36, 40))[key] == []
    with pytest.raises(Refused, match="Did you mean 'set_prices'"):
        sim.explain(mistakes=mistakes, tools=["set_price"])
    with pytest.raises(Refused, match="until"):
        sim.explain(mistakes=mistakes, until=85)


def test_what_a_budget_does_not_reach_is_not_called_confirmed():
    found = company(PLANTED["promotion"]).explain(mistakes=True, budget_seconds=1e-6)
    assert (found["mistakes"], found["decisions_played_in_full"], found["decisions_made"]) == ([], 0, 15)


def test_the_command_shows_the_costliest_first(cli, tmp_path):
    company(PLANTED["project"], tmp_path / "run").close()
    assert cli("explain", tmp_path / "run", "--mistakes", "--json").json["mistakes"][0]["day"] == 35
    shown = cli("explain", tmp_path / "run", "--mistakes", "--day", "30-40", "--tool", "start_research_project").out
    assert "leave it out" in shown
    assert "1 decision: 1 screened, and 1 played again to day 84." in shown


def test_what_ifs_and_reviews_refuse_a_run_that_this_code_plays_differently(tmp_path, monkeypatch):
    decide = StartResearchProject.decide
    monkeypatch.setattr(StartResearchProject, "decide", lambda self, world: decide(type(self)(self.tier + 1), world))
    with Simulation.open(unpack("standard", tmp_path), read_only=True) as sim:
        for ask in (sim.explain, lambda: sim.explain(mistakes=True), lambda: sim.what_if(2, do="set_prices(A=11)")):
            with pytest.raises(Refused, match="rules are not those that the run was played under"):
                ask()
