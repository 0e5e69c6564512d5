import numpy as np
import pytest

from ceosim.api import Refused, Simulation, run


def settings(env):
    return env.player.analytics.get_settings()


def calls(env, tmp_path):
    env.save(tmp_path / "run")
    with Simulation.open(tmp_path / "run") as sim:
        return [event["fields"]["tool"] for event in sim.events(kind="CommandHandled")]


@pytest.fixture
def env(make):
    env = make(days=60)
    env.reset(seed=1)
    return env


def test_zero_from_the_first_day_is_the_idle_agent_and_calls_nothing(make, pull, tmp_path):
    env = make(days=14, step_days=7)
    env.reset(seed=3)
    rewards = [pull(env)[1] for _ in range(2)]
    assert 1e6 * sum(rewards) == pytest.approx(run("idle", seed=3, days=14, rules="hardened").cash - 1e6)
    assert calls(env, tmp_path) == []


def test_zero_carries_a_running_company_on(make, pull, busy_company):
    env, twin = make(step_days=7), busy_company.branch()
    env.reset(options={"start": busy_company})
    *_, info = pull(env)
    twin.step(7)
    assert (info["cash"], settings(env)) == (twin.cash, twin.analytics.get_settings())


def test_the_plans_move_together_from_where_they_stand(make, pull, busy_company):
    env = make()
    env.reset(options={"start": busy_company})
    pull(env, price=1, quota=-1, model_tier=-0.6)
    assert settings(env)["prices"] == {"A": 33, "B": 66, "C": 99}
    assert settings(env)["usage_quotas"] == {"A": 167, "B": 333, "C": 667}
    assert settings(env)["model_tiers"] == {"A": 1, "B": 2, "C": 3}
    assert settings(env)["capacity_tier"] == 2


def test_a_longer_step_moves_further_and_a_lever_past_its_end_does_not(make, pull):
    env = make(step_days=4)
    env.reset(seed=1)
    pull(env, price=np.inf)
    assert settings(env)["prices"]["A"] == pytest.approx(100 * 1.1**2, abs=0.01)


def test_spending_is_scaled_to_spare_cash_and_can_be_cut_at_once(env, pull):
    pull(env, support=1, development=0.5, development__S2=1, development__enterprises=1, development__discovered=1)
    spare = 1_000_000 - 60 * 85
    assert settings(env)["daily_spend"] == {"operations": round(spare / 5000), "development": round(spare / 10_000)}
    aimed = {"S2": round(spare / 200)} | dict.fromkeys(["E1", "E2", "E3"], round(spare / 5000))
    assert settings(env)["targeted_dev_spend"]["targeted_spend"] == aimed
    pull(env, development__enterprises=-1, development__S2=-0.5)
    assert settings(env)["targeted_dev_spend"]["targeted_spend"] == {"S2": aimed["S2"] // 2}


def test_advertising_starts_on_every_channel_and_stays_on_one_that_is_chosen(env, pull):
    def advertising():
        return settings(env)["targeted_ad_spend"]["targeted_spend"]

    pull(env, advertising__S1=1)
    assert list(advertising().values()) == [{"S1": 199}] * 5
    pull(env, channel__linkedin=0.9, channel__search_ads=0.6)
    assert advertising() == {"linkedin": {"S1": 995}}
    pull(env, advertising__S1=-0.2)
    assert advertising() == {"linkedin": {"S1": 796}}


def test_advertising_grows_with_the_business_that_a_group_has_just_brought(make, pull, busy_company):
    env = make(step_days=7)
    env.reset(options={"start": busy_company})
    bills = """SELECT AVG(effective_price) * SUM(start_day > 7) AS signed FROM subscriptions
        JOIN customers USING (customer_id) WHERE group_id = 'S1' AND status = 'subscribed'"""
    signed = env.player.query(bills)["rows"][0]["signed"]
    compute = -env.player.query("SELECT amount FROM ledger WHERE category = 'compute' AND day = 14")["rows"][0][
        "amount"
    ]
    spare = env.player.cash - 60 * (compute + 530)
    pull(env, advertising__S1=1)
    advertising = settings(env)["targeted_ad_spend"]["targeted_spend"]
    assert signed > 1000
    assert advertising["content_marketing"]["S1"] == pytest.approx(150 * 1.25 + spare / 1000 + 0.3 * signed, abs=1)
    assert advertising["linkedin"] == {"S2": 100}


def test_a_promotion_stays_below_the_price(make, pull, busy_company):
    env = make()
    env.reset(options={"start": busy_company})
    pull(env, promotion__S1=1)
    assert settings(env)["promotion"]["by_group"] == {"S1": 1.5}
    for _ in range(20):
        pull(env, promotion__S1=1)
    assert settings(env)["promotion"]["by_group"] == {"S1": 27}


def test_research_buys_the_dearest_project_that_is_not_running(make, pull):
    env = make(changes={"cash": 2_600_000})
    env.reset(seed=1)
    pull(env, research_project=0.5, research_market=0.5)
    pull(env, research_project=1, research_market=0.6)
    pull(env, research_project=1)
    assert env.player.query("SELECT tier FROM research_projects ORDER BY started_day")["rows"] == [
        {"tier": 3},
        {"tier": 2},
    ]
    assert env.player.query("SELECT day FROM segment_discovery")["rows"] == [{"day": 1}]


@pytest.mark.parametrize(("position", "headroom"), [(-1, 1), (0.01, 2), (1, 4)])
def test_capacity_is_the_smallest_that_holds_a_multiple_of_the_usage(make, pull, busy_company, position, headroom):
    used = busy_company.query("SELECT total_usage_units FROM service_day WHERE day = 14")["rows"][0][
        "total_usage_units"
    ]
    sizes = {f"capacity_tiers.{tier}.units": used * times for tier, times in enumerate((1, 3, 4))}
    env = make()
    env.reset(options={"start": busy_company.branch(changes=sizes)})
    pull(env, capacity=position)
    assert settings(env)["capacity_tier"] == [1, 2, 4].index(headroom)


def test_a_model_that_the_company_cannot_pay_for_is_not_bought(make, pull, busy_company):
    poor = busy_company.branch(changes={"model_tiers.3.unit_cost": 3, "model_tiers.4.unit_cost": 3})
    for start, tier in (busy_company, 3), (poor, 2):
        env = make()
        env.reset(options={"start": start})
        pull(env, model_tier=1)
        assert settings(env)["model_tiers"]["A"] == tier


def test_a_deal_is_priced_from_the_counter_offer_or_else_from_the_list(make, pull, busy_company):
    env = make()
    env.reset(options={"start": busy_company})
    threads = env.player.enterprise.list_negotiations()["negotiations"]
    asked = """SELECT customer_id, offer_json ->> 'price' AS price FROM enterprise_turns
        WHERE sender = 'customer' AND NOT closed"""
    counters = {row["customer_id"]: row["price"] for row in env.player.query(asked)["rows"]}
    expected = {t["customer_id"]: counters.get(t["customer_id"], 90) / 2 for t in threads if t["turn"] == "agent"}
    assert 0 < len(counters) < len(expected)

    refusing = env.fork(1)[0]
    assert pull(env, deals=1, deal_price=-1)[4]["refusals"] == ()
    offered = """SELECT customer_id, offer_json ->> '$[0].price_per_seat' AS price FROM enterprise_turns
        WHERE sender = 'agent' AND day = 14"""
    assert {row["customer_id"]: row["price"] for row in env.player.query(offered)["rows"]} == expected
    pull(refusing, deals=-1)
    rejected = refusing.player.query("SELECT customer_id FROM enterprise_turns WHERE close_reason = 'agent_rejected'")
    assert {row["customer_id"] for row in rejected["rows"]} == set(expected)


@pytest.mark.parametrize("rules", ["hardened", "standard", "original"])
def test_noise_is_never_refused_and_reaches_the_horizon(make, rules):
    env, noise = make(days=70, rules=rules), np.random.default_rng(0)
    env.reset(seed=0)
    for _ in range(70):
        observation, _, ended, _, info = env.step(noise.standard_normal(len(env.levers)))
        assert observation in env.observation_space
        assert info["refusals"] == ()
    assert (ended, env.player.outcome) == (True, "horizon")


def test_every_lever_at_its_top_does_not_spend_the_company_out(make):
    env = make(days=70, step_days=7)
    env.reset(seed=0)
    for _ in range(10):
        assert env.step(np.ones(len(env.levers)))[4]["refusals"] == ()
    assert env.player.outcome == "horizon"


@pytest.mark.parametrize("kind", [np.uint8, np.int64, np.float32])
def test_a_number_of_any_kind_beyond_1_counts_as_1(env, kind):
    env.step(np.ones(len(env.levers)))
    at_1 = settings(env)
    env.reset(seed=1)
    env.step(np.full(len(env.levers), 5, kind))
    assert settings(env) == at_1


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ([0, 1], r"shape \(29,\), not \(2,\)"),
        (np.zeros((1, 29)), r"not \(1, 29\)"),
        ([0, np.nan] + [0] * 27, "quota is NaN"),
        (["0"] * 29, "29 numbers"),
        ([[0], [0, 1]], "29 numbers"),
        (None, "29 numbers"),
        ({"set_prices": {"A": 1}}, "29 numbers"),
    ],
)
def test_a_malformed_action_is_refused_and_no_day_passes(env, action, cause):
    with pytest.raises(Refused, match=cause):
        env.step(action)
    assert env.player.day == 0
