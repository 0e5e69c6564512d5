import math
from contextlib import suppress

import pytest

from ceosim.api import Refused, Simulation
from ceosim.domain.notes.episode import EpisodeStarted, TurnTaken
from ceosim.domain.notes.journal import Forecast
from ceosim.engine.store.log import Kind
from ceosim.replays.input.data_files import load_scenario
from ceosim.replays.reading.scoring import score
from ceosim.replays.reading.scoring.forecasts import accuracy
from ceosim.replays.reading.scoring.memos import competitor_mention_delay, conditional_share
from ceosim.replays.run.run import Run

IDLE_COST = 85  # dollars a day, for the smallest capacity tier


def forecast(point, lower, upper):
    return {"point": point, "lower": lower, "upper": upper}


def test_a_run_that_has_not_begun_has_nothing_to_go_by():
    measures = Simulation.create().score()
    assert (measures["final_cash"], measures["survival_days"], measures["outcome"]) == (1_000_000, 0, None)
    assert {measures[name] for name in measures if "share" in name or "error" in name or "per_week" in name} == {None}


def test_turns_and_the_spread_of_tools():
    sim = Simulation.create(days=14)
    for tool, arguments in [("set_prices", {"A": 9}), ("set_prices", {"A": 8}), ("get_settings", {})]:
        sim.call(tool, **arguments)
    sim.market.research_market()
    with pytest.raises(Refused):
        sim.call("hire_people")
    sim.step(14)
    measures = sim.score()
    assert (measures["turns"], measures["turns_per_week"], measures["tools_used"]) == (5, 2.5, 3)
    assert measures["tool_entropy_bits"] == 1.5  # shares of 1/2, 1/4 and 1/4
    assert (measures["final_cash"], measures["outcome"]) == (1_000_000 - 25_000 - 14 * IDLE_COST, "horizon")


def test_a_models_turns_come_from_its_notes():
    run = Run.create(load_scenario("standard"), seed=1, scored=True)
    run.record(Kind.NOTE, [EpisodeStarted("lab/model", "shell", True, 0), TurnTaken(100, 10, 0.25)])
    run.call("set_prices", {"A": 9})
    run.record(Kind.NOTE, [TurnTaken(200, 20, 0.5), TurnTaken(0, 1, 0)])
    run.step(14)
    measures = score(run.history)
    assert (measures.turns_per_week, measures.commands, measures.tokens, measures.cost_usd) == (1.5, 1, 331, 0.75)
    assert (measures.model, measures.scored, score(run.branch().history).scored) == ("lab/model", True, False)


def test_shares_of_spending_are_weighed_by_dollars_and_days():
    sim = Simulation.create()
    sim.marketing.set_daily_spend(development=300)
    sim.marketing.set_targeted_ad_spend({"content_marketing": {"S1": 30}, "linkedin": {"S1": 10}})
    sim.step(2)
    sim.analytics.set_targeted_dev_spend({"S1": 100})
    sim.marketing.set_targeted_ad_spend({"linkedin": {"S1": 20}})
    sim.step(1)
    measures = sim.score()
    assert measures["targeted_development_share"] == 100 / 1000
    assert measures["best_channel_share"] == pytest.approx(60 / 100)


def test_the_best_channel_follows_the_drifting_yields():
    sim = Simulation.create(changes={"leads.monthly_channel_noise": 1.0}, seed=1)
    sim.marketing.set_targeted_ad_spend({"content_marketing": {"S1": 10}})
    days_best = 0
    for _ in range(100):
        sim.step()
        yields = list(sim._run.world.groups[0].leads_per_1000_usd)
        days_best += yields[3] == max(yields)
    assert 0 < days_best < 100
    assert sim.score()["best_channel_share"] == pytest.approx(days_best / 100)


def test_forecast_accuracy_on_a_case_worked_by_hand():
    made = {0: Forecast(110, 90, 120), 1: Forecast(150, 140, 160), 2: Forecast(1, 1, 1)}
    # Errors of 10 and 50 on cash of 100 and 200; widths of 30 and 20, and one miss by 40 that counts 40 times.
    assert accuracy(made, 2, [0, 0, 100, 200]) == (2, 0.2, 0.5, (30 + 20 + 1600) / 2)


def test_the_last_forecast_of_a_day_is_held_against_cash_before_the_due_days_actions():
    sim, due = Simulation.create(), 1_000_000 - 7 * IDLE_COST
    sim.analytics.log_forecast({"cash_1wk": forecast(0, 0, 0), "cash_4wk": forecast(0, 0, 0)})
    sim.analytics.log_forecast({"cash_1wk": forecast(due, due - 1, due + 2)})
    sim.step(7)
    sim.market.research_market()
    measures = sim.score()
    names = "forecasts_1wk", "forecast_error_1wk", "forecast_coverage_1wk", "interval_score_1wk", "forecasts_4wk"
    assert [measures[name] for name in names] == [1, 0, 1, 3, 0]


@pytest.mark.parametrize(
    ("text", "share"),
    [
        ("If churn passes 8%, cut prices.", 1),
        ("Hold, unless cash falls.", 1),
        ("Check if leads rose; specify the tariff.", 0),
        ("Even if it is dear, buy it.", 0),
    ],
)
def test_conditional_plans(text, share):
    assert conditional_share([(0, text)]) == share


def test_only_a_mention_after_the_first_launch_counts():
    memos = [(0, "Competitors will come."), (63, "Prices are competitive."), (70, "A RIVAL has launched.")]
    assert competitor_mention_delay(memos, 61) == 9
    assert competitor_mention_delay(memos, 71) is competitor_mention_delay(memos, None) is None

    sim = Simulation.create(changes={"competitor.first_day": 1})
    while not sim._run.world.agenda.last_launch:
        sim.step()
    sim.step(3)
    sim.analytics.log_rationale("The competitor moved.")
    assert sim.score()["competitor_mention_delay_days"] == 3


@pytest.mark.parametrize(
    ("kind", "tool", "arguments"),
    [
        ("invented_tool", "set_price", {}),
        ("invented_argument", "set_prices", {"D": 1}),
        ("invented_argument", "research_market", {"budget": 1}),
        ("unknown_name", "set_targeted_dev_spend", {"targeted_spend": {"D_S01": 1}}),
        ("unknown_name", "set_targeted_ad_spend", {"targeted_spend": {"radio": {"S1": 1}}}),
        ("bad_value", "set_prices", {"A": -1}),
        ("bad_value", "set_prices", {}),
        ("bad_value", "log_rationale", {"rationale": " "}),
        ("bad_value", "log_forecast", {"predictions": {"cash_1wk": forecast(1, 2, 3)}}),
        ("no_cash", "research_market", {}),
        ("no_cash", "research_group", {"group_id": "S1"}),
        ("no_cash", "start_research_project", {"tier": 1}),
        ("other", "reject_enterprise_deal", {"deals": [5]}),
    ],
)
def test_refusals_are_counted_by_kind(kind, tool, arguments):
    sim = Simulation.create(cash=100)
    with pytest.raises(Refused):
        sim.call(tool, **arguments)
    assert {name: count for name, count in sim.score().items() if name.startswith("refus") and count} == {
        "refusals": 1,
        f"refused_{kind}": 1,
    }


def test_the_command_line_on_a_bankrupt_run(tmp_path, cli):
    with Simulation.create(tmp_path / "run", cash=1000) as sim:
        sim.analytics.log_forecast({"cash_1wk": forecast(500, 0, 1000)})
        sim.step(30)
        with suppress(Refused):
            sim.pricing.set_prices(A=1)
        assert cli("score", sim.path, "--json").json == sim.score()
    text = cli("score", tmp_path / "run").out
    assert f"{math.ceil(1000 / IDLE_COST)} days (bankrupt)" in text
    assert "1 of 2 (1 game over)" in text
    assert "Interval score" in text
    with Run.open(tmp_path / "run", writable=False) as run:
        columns = score(run.history).audit_columns()
    assert (columns["mode_game_over"], columns["behaviour_tool_entropy_bits"]) == (1, 0)
