import pytest

from ceosim.api import Simulation, TextEnvironment

END_WEEK = {"name": "next_week"}
CALM = {"competitor.enabled": False}


def call(tool, **arguments):
    return {"name": tool, "arguments": arguments}


@pytest.fixture(scope="module")
def shop():
    game = Simulation.create(days=140, rules="hardened", changes=CALM)
    game.pricing.set_prices(A=25)
    game.pricing.set_usage_quotas(A=150)
    game.analytics.set_targeted_dev_spend({"S1": 9000})
    game.step(28)
    game.analytics.set_targeted_dev_spend({})
    return game


def begun(start, **options):
    environment = TextEnvironment(**{"reward": "advantage", "weeks": 2, "lookahead_weeks": 4} | options)
    environment.reset(start)
    return environment


def advertise(dollars):
    return call("set_targeted_ad_spend", targeted_spend={"social_media": {"S1": dollars}})


def test_advantages_add_up_to_the_effect_of_all_actions_on_the_cash_weeks_after_the_episode(shop):
    environment = begun(shop)
    turns = [advertise(50), call("get_settings"), END_WEEK, [call("set_prices", A=20), END_WEEK]]
    advertised, read, waited, repriced = (environment.step(turn).reward for turn in turns)

    untouched, with_one = shop.branch(), shop.branch()
    with_one.marketing.set_targeted_ad_spend({"social_media": {"S1": 50}})
    with_one.step(7)
    with_both = with_one.branch()
    with_both.pricing.set_prices(A=20)
    cash = [game.play("idle", until=28 + 6 * 7)["cash"] / 1e6 for game in (untouched, with_one, with_both)]
    assert (advertised, read, waited, repriced) == pytest.approx((cash[1] - cash[0], 0, 0, cash[2] - cash[1]))
    assert 0 not in (advertised, repriced)


def test_undoing_an_action_takes_its_advantage_back_and_restating_one_earns_nothing(shop):
    environment = begun(shop)
    assert environment.step(advertise(50)).reward == -environment.step(advertise(0)).reward != 0
    environment.step([advertise(50), END_WEEK])
    assert environment.step(advertise(50)).reward == 0


def test_an_investment_that_cash_punishes_has_an_advantage_if_it_pays(shop):
    def gain(reward):
        investing, idling = begun(shop, reward=reward, weeks=1, lookahead_weeks=12).fork(2)
        investment = [advertise(200), call("set_lead_promotion", global_promotion=3)]
        return investing.step([*investment, END_WEEK]).reward - idling.step(END_WEEK).reward

    assert gain("cash") < 0 < gain("advantage")


def test_an_earlier_bankruptcy_is_worth_less_and_abandoning_least(shop):
    later, sooner, abandoning = begun(shop, turns_per_week=1).fork(3)
    rewards = [
        later.step([call("set_daily_spend", development=30_000), END_WEEK]).reward,
        sooner.step([call("set_daily_spend", development=1e9), END_WEEK]).reward,
        abandoning.step().reward,
    ]
    assert -0.5 > rewards[0] > rewards[1] > rewards[2] > -1
