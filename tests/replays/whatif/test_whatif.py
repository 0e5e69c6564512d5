import multiprocessing
import statistics

import pytest
from attentive_player import attend
from busy_game import new_game, play
from scipy import stats

from ceosim.api import Cancelled, Refused, Simulation
from ceosim.domain.enterprise.tools import OffersSent
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.notes.journal import CommandHandled
from ceosim.domain.outside.competitor import CompetitorLaunched
from ceosim.domain.social.ceo_posts import CeoPosted
from ceosim.domain.social.posts import PostsPublished
from ceosim.replays.report.fans import read_what_if, what_if_sections
from ceosim.replays.run.run import Run
from ceosim.replays.run.verify import first_difference
from ceosim.replays.whatif.experiment import effect_of, what_if

DAYS = 42
NOTHING = "log_rationale('only a memo')"


def steady(player):
    """Says everything again each week. What changes is two prices on day 21, and advertising on days 14 and 28."""
    day = player.day
    player.pricing.set_prices(A=10 if day < 21 else 14, B=20 if day < 21 else 24, C=40)
    player.pricing.set_model_tiers(A=3, B=4, C=5)
    player.pricing.set_usage_quotas(A=150, B=300, C=600)
    player.analytics.set_targeted_dev_spend({"S1": 3000})
    spend = {"S1": 60 if day < 28 else 90} | ({"S2": 20} if day >= 14 else {})
    player.marketing.set_targeted_ad_spend({"content_marketing": spend})
    player.pricing.set_promotion(global_promotion=1 if day >= 21 else 0, by_group={"S1": 2} if day >= 21 else {})
    player.analytics.log_rationale(f"Week {day // 7}")


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    with Simulation.create(tmp_path_factory.mktemp("whatif") / "run", days=DAYS) as sim:
        sim.play(steady)
        yield sim


@pytest.fixture(scope="module")
def busy():
    return play(new_game(), DAYS, attend)


def settings_at_the_end(sim, folder, day, **change):
    result = sim.what_if(day, path=folder, **change)
    with Simulation.open(folder, read_only=True) as arm:
        assert arm.cash == result["changed"]["final_cash"]
        return arm.analytics.get_settings()


def events(run, kind):
    return list(run.history.events(frozenset({kind})))


@pytest.mark.parametrize("day", [0, 13, 30])
def test_the_recording_alone_leads_to_the_same_world(busy, tmp_path, day):
    result = what_if(busy, day, do=[NOTHING], until=DAYS, out=tmp_path / "arm")
    assert (result.effect.mean, result.unchanged.final_cash, result.changed.skipped) == (0, busy.cash, 0)
    with Run.open(tmp_path / "arm") as arm:
        assert arm.world.digest() == busy.world.digest()
        assert first_difference(arm.history) is None


def test_the_effect_is_what_playing_it_by_hand_gives(game):
    by_hand = game.branch(day=30)
    by_hand.infrastructure.set_capacity_tier(2)
    by_hand.step(DAYS)
    result = game.what_if(30, do="set_capacity_tier(2)")
    assert result["effect"] == {"mean": pytest.approx(by_hand.cash - game.cash), "low": None, "high": None}
    assert effect_of(game._run, 30, ["set_capacity_tier(2)"]).mean == result["effect"]["mean"] < 0


def test_a_setting_holds_per_plan_and_per_scope(game, tmp_path):
    do = ["set_prices(A=19)", "set_promotion(by_group={'S2': 3})"]
    settings = settings_at_the_end(game, tmp_path / "held", 7, do=do)
    assert settings["prices"] == {"A": 19, "B": 24, "C": 40}
    assert (settings["promotion"]["global"], settings["promotion"]["by_group"]) == (1, {"S2": 3})
    assert game.what_if(7, do=do)["changed"]["overridden"] == 2


def test_a_setting_that_is_not_held_lasts_until_it_is_really_changed(game, tmp_path):
    settings = settings_at_the_end(game, tmp_path / "free", 7, do="set_prices(A=19, C=50)", hold=False)
    assert settings["prices"] == {"A": 14, "B": 24, "C": 50}


def test_a_dropped_decision_does_not_come_back_by_being_restated(game, tmp_path):
    settings = settings_at_the_end(game, tmp_path / "arm", 14, drop=["set_targeted_ad_spend", "set_prices(A=14)@15-"])
    assert settings["targeted_ad_spend"]["targeted_spend"] == {"content_marketing": {"S1": 90}}
    assert settings["prices"] == {"A": 10, "B": 20, "C": 40}


def favoured(run):
    """The origin of each subscriber with a promotion of their own, by the day it was given."""
    origins = {}
    for _, arrived in events(run, LeadsArrived):
        for rows in (arrived.subscribers, *([] if arrived.prospects is None else [arrived.prospects["newcomer"]])):
            origins.update(rows[["customer_id", "origin"]].tolist())
    given = [(day, asked.arguments.get("by_customer")) for day, asked in events(run, CommandHandled)]
    return {(day, origins[int(id_)]): id_ for day, ids in given for id_ in ids or ()}


def answered(run):
    posts = {
        post_id: (day, post.kind, post.author_origin)
        for day, published in events(run, PostsPublished)
        for post_id, post in enumerate(published.posts, published.first_id)
    }
    replies = [(day, post.reply_to_post_id) for day, post in events(run, CeoPosted) if post.reply_to_post_id]
    return {(day, posts[post_id]): post_id for day, post_id in replies}


def offered(run):
    offers = [(day, sent.offers[["origin", "customer_id"]].tolist()) for day, sent in events(run, OffersSent)]
    return {(day, origin): customer_id for day, pairs in offers for origin, customer_id in pairs}


def test_customers_and_posts_are_found_by_origin_when_their_ids_shift(busy, tmp_path):
    spend = {"content_marketing": {"S1": 40, "S2": 30, "S3": 20}, "linkedin": {"E1": 3000, "E2": 500}}
    what_if(busy, 1, do=[f"set_targeted_ad_spend({spend})"], shocks={2: 0.001}, until=DAYS, out=tmp_path / "arm")
    with Run.open(tmp_path / "arm") as arm:
        for named in (favoured, answered, offered):
            before, after = named(busy), named(arm)
            assert after.keys() <= before.keys()
            assert any(after[origin] != before[origin] for origin in after), named.__name__


def test_actions_that_no_longer_apply_are_skipped_and_counted(busy):
    result = what_if(busy, 0, do=["set_targeted_ad_spend({})"], until=DAYS)
    assert result.unchanged.skipped == 0
    assert result.changed.skipped >= len(offered(busy)) + len(favoured(busy)) > 10
    by_tool = result.changed.skipped_by_tool
    assert (sum(by_tool.values()), result.unchanged.skipped_by_tool) == (result.changed.skipped, {})
    assert by_tool["send_enterprise_deal"] >= len(offered(busy))


def test_a_group_that_was_never_found_is_left_out_of_a_setting(tmp_path):
    sim = Simulation.create(days=10, changes={"discovery.chance": 1})
    found = sim.market.research_market()["discovered_group_id"]
    sim.analytics.set_targeted_dev_spend({"S1": 5, found: 7})
    sim.step(10)
    settings = settings_at_the_end(sim, tmp_path / "arm", 0, drop="research_market")
    assert settings["targeted_dev_spend"]["targeted_spend"] == {"S1": 5}
    assert sim.what_if(0, drop="research_market")["changed"]["skipped"] == 1


def test_futures_pair_their_luck_and_give_an_interval_and_fans(game):
    result = game.what_if(14, do="set_prices(A=19)", futures=5)
    unchanged, changed = result["unchanged"], result["changed"]
    gaps = [b - a for a, b in zip(unchanged["final_cash_by_future"], changed["final_cash_by_future"], strict=True)]
    low, high = stats.t.interval(0.95, 4, statistics.mean(gaps), stats.sem(gaps))
    assert result["effect"] == pytest.approx({"mean": statistics.mean(gaps), "low": low, "high": high}, abs=0.01)
    assert len(set(gaps)) == 5

    third = game.branch(day=14, luck=3)
    fan = unchanged["cash_percentiles"]
    assert [fan[name][0] for name in fan] == [third.cash] * 5
    assert len(fan["p50"]) == DAYS - 14 + 1
    assert fan["p50"][-1] == statistics.median(unchanged["final_cash_by_future"])
    third.play(steady)
    assert unchanged["final_cash_by_future"][2] == third.cash


def test_bankruptcy_ends_an_arm_and_is_its_risk(game):
    result = game.what_if(7, do="set_daily_spend(development=100000)", futures=2)
    assert (result["unchanged"]["bankruptcy_risk"], result["changed"]["bankruptcy_risk"]) == (0, 1)
    cash = result["changed"]["cash_percentiles"]["p50"]
    assert cash[-1] == cash[-10] < 0


def test_other_processes_give_the_same_answer(game):
    asked = {"do": "set_prices(A=19)", "futures": 2}
    assert game.what_if(28, **asked, workers=2) == game.what_if(28, **asked, workers=1)
    asked["agent"] = lambda player: player.pricing.set_prices(B=30)
    assert game.what_if(28, **asked, workers=2) == game.what_if(28, **asked, workers=1)


def test_an_agent_can_follow_and_cannot_undo_a_held_setting(game, tmp_path):
    held = game.what_if(7, do="set_prices(A=19)", agent=steady)
    assert held["effect"] == game.what_if(7, do="set_prices(A=19)")["effect"]
    assert (held["agent"], held["changed"]["overridden"]) == ("steady", 5)
    assert game.what_if(7, do="set_prices(A=19)", agent=steady, hold=False)["effect"]["mean"] == 0
    assert settings_at_the_end(game, tmp_path / "arm", 7, do="set_prices(A=19)", agent="idle")["prices"]["B"] == 20


def test_changes_to_the_world_are_part_of_a_branchs_recording(game, cli, tmp_path):
    changes = ("--luck", 9, "--shock", "20=0.2", "--set", "leads.cost=2")
    assert cli("branch", game.path, "--day", 14, "--out", tmp_path / "child", *changes).code == 0
    with Simulation.open(tmp_path / "child") as child:
        child.play(steady)
        assert [(day, launch.size) for day, launch in events(child._run, CompetitorLaunched)] == [(20, 0.2)]
        assert game.diff(child)["parting"]["only_b"] == [
            "luck 9",
            "leads.cost = 2.0",
            "a competitor's launch of 0.2 on day 20",
        ]
        assert child.what_if(7, do=NOTHING)["unchanged"]["final_cash"] == child.cash != game.cash
        assert len(set(child.what_if(7, do=NOTHING, futures=3)["changed"]["final_cash_by_future"])) == 3
        for hold, cost in ((True, 1), (False, 2)):
            folder = tmp_path / f"hold-{hold}"
            child.what_if(7, changes={"leads.cost": 1, "competitor.enabled": False}, hold=hold, path=folder)
            with Run.open(folder) as arm:
                assert (arm.world.scenario.leads.cost, arm.world.scenario.competitor.enabled) == (cost, False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "needs a change"),
        (("--do", "set_price(A=1)"), "Did you mean 'set_prices'"),
        (("--do", "set_prices(A=-1)"), "set_prices: A"),
        (("--do", "get_settings"), "not an action"),
        (("--do", "start_research_project(20)", "--futures", 3), "cannot be done on day 7: a project of tier 20 costs"),
        (("--drop", "set_prices"), "Such decisions were made on day 21"),
        (("--drop", "set_prices@0"), "begins on day 7"),
        (("--drop", "all@8-", "--agent", "idle"), "none to drop"),
        (("--set", "cash=5"), "cash is fixed when a game starts"),
        (("--set", "groups.S1.leads_per_1000_usd.linkedin=5"), "is fixed when a game starts"),
        (("--shock", "7=0.1"), "from 8 to 42"),
        (("--shock", "9=nan"), "above 0 and at most 1"),
        (("--shock", "9"), "DAY=SIZE"),
        (("--do", NOTHING, "--futures", 10**6), "from 0 to 10000"),
        (("--do", NOTHING, "--until", 7), "from 8 to 42"),
        (("--do", NOTHING, "--agent", "nobody"), "unknown agent"),
    ],
)
def test_a_bad_what_if_is_refused_before_anything_is_saved(game, cli, tmp_path, arguments, cause):
    finished = cli("whatif", game.path, "--day", 7, "--out", tmp_path / "arm", *arguments)
    assert (finished.code, cause in finished.err) == (1, True), finished.err
    assert not (tmp_path / "arm").exists()


def test_the_command_line_gives_what_the_method_does(game, cli):
    asked = ("whatif", game.path, "--day", 7, "--do", "set_prices(A=19)", "--futures", 2)
    assert cli(*asked, "--json").json == game.what_if(7, do="set_prices(A=19)", futures=2)
    assert "95% interval" in cli(*asked).out
    with pytest.raises(Refused, match="play is over"):
        game.what_if(do=NOTHING)


def test_explain_ranks_real_decisions_and_passes_over_restated_settings(game, cli):
    review = game.explain()
    made = sorted((decision["day"], decision["tool"]) for decision in review["decisions"])
    assert [decision for decision in made if decision[0]] == [
        (14, "set_targeted_ad_spend"),
        (21, "set_prices"),
        (21, "set_promotion"),
        (28, "set_targeted_ad_spend"),
    ]
    assert len(made) == 9
    sizes = [abs(decision["effect"]) for decision in review["decisions"]]
    assert sizes == sorted(sizes, reverse=True)
    for decision in review["decisions"]:
        without = game.what_if(decision["day"], drop=decision["tool"])
        assert decision["cash_without"] == without["changed"]["final_cash"]
        assert decision["effect"] == -without["effect"]["mean"]
        assert decision["memo"] == f"Week {decision['day'] // 7}"
    shown = cli("explain", game.path).out
    assert "set_prices: A 10 → 14, B 20 → 24" in shown
    assert "do not add up" in shown


def test_explain_takes_a_days_calls_together_and_stops_at_the_runs_last_day():
    sim = Simulation.create()
    sim.market.research_market(), sim.market.research_market()
    sim.research.start_research_project(1), sim.research.start_research_project(2)
    sim.infrastructure.set_capacity_tier(3), sim.infrastructure.set_capacity_tier(0)
    sim.call("register_script", name="cash", code="print(1)")
    sim.call("next_day", days=3, rationale="Buy it all.")
    review = sim.explain()
    assert (review["until"], review["decisions"][0]["memo"]) == (3, "Buy it all.")
    assert [decision["effect"] for decision in review["decisions"]] == [-333_333, -166_667, -50_000]


def test_explain_lists_what_its_budget_did_not_reach(game, cli):
    review = cli("explain", game.path, "--budget", 1e-9, "--json").json
    assert (review["decisions"], len(review["unexamined"])) == ([], 9)
    assert "above 0" in cli("explain", game.path, "--budget", 0).err


def test_where_offers_are_final_a_pending_one_does_not_spoil_a_recorded_batch():
    lively = {"start.quality": 2, "groups.E1.leads_per_1000_usd.linkedin": 30, "groups.E1.reply_delay": [6, 0]}
    sim = Simulation.create(rules="2026-11", days=20, changes=lively)
    sim.pricing.set_usage_quotas(C=10_000)
    sim.marketing.set_targeted_ad_spend({"linkedin": {"E1": 500}})
    sim.step(2)
    first, *others = (thread["customer_id"] for thread in sim.enterprise.list_negotiations()["negotiations"])
    sim.step()
    sim.enterprise.send_enterprise_deal([[customer, [["C", 5]]] for customer in (first, *others)])
    sim.step(17)
    changed = sim.what_if(2, do=f"send_enterprise_deal([[{first}, [['C', 5]]]])")["changed"]
    without_any = sim.what_if(3, drop="send_enterprise_deal")["changed"]
    assert others
    assert changed["skipped"] == 1
    assert abs(changed["final_cash"] - sim.cash) < abs(without_any["final_cash"] - sim.cash) / 4


def test_a_parting_shows_no_noise_of_arithmetic(game):
    with game.branch(14) as other:
        other.marketing.set_targeted_ad_spend({"linkedin": {"S1": 345.20000000000005}})
        assert "{'S1': 345.2}" in game.diff(other)["parting"]["only_b"][0]


def test_a_report_gives_a_risk_only_from_several_futures(game):
    one, several = (game.what_if(40, do="set_prices(A=19)", futures=futures) for futures in (0, 2))
    words = ["".join(what_if_sections([read_what_if(result)])[0].blocks) for result in (one, several)]
    assert ["0% risk of bankruptcy" in each for each in words] == [False, True]
    assert "did not go bankrupt" in words[0]


def test_each_listed_decision_can_be_dropped_by_its_text(game):
    decisions = [row for row in game.decisions() if row["day"] >= 14]
    assert [(row["day"], row["tool"]) for row in decisions] == [
        (14, "set_targeted_ad_spend"),
        (21, "set_prices"),
        (21, "set_promotion"),
        (28, "set_targeted_ad_spend"),
    ]
    with game.what_if_branch(21, drop=decisions[1]["drop"]) as branch:
        settings = branch.settings()
        assert (branch.day, settings["set_prices"]["A"], settings["set_promotion"]["global_promotion"]) == (21, 10, 1)


@pytest.mark.parametrize("agent", [None, "baseline"])
def test_the_branch_of_a_what_if_is_its_changed_arm_and_is_not_saved_if_cancelled(game, tmp_path, agent):
    asked, told = {"do": "set_prices(A=19)", "shocks": {37: 0.1}, "agent": agent, "until": 40}, []

    def cancel(done, total):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        game.what_if_branch(35, tmp_path / "kept", **asked, on_progress=cancel)
    with game.what_if_branch(35, tmp_path / "kept", **asked, on_progress=lambda *at: told.append(at)) as branch:
        assert branch.cash == game.what_if(35, **asked)["changed"]["final_cash"]
        assert (branch.path, told[-1]) == (tmp_path / "kept", (5, 5))
        branch.step()


def test_the_futures_so_far_are_the_what_if_of_that_many(game):
    so_far = []
    game.what_if(39, do="set_prices(A=19)", futures=3, on_futures=so_far.append)
    assert so_far == [game.what_if(39, do="set_prices(A=19)", futures=futures) for futures in (1, 2)]


@pytest.mark.parametrize(("agent", "workers"), [(None, 1), ("idle", 1), (None, 2)])
def test_a_what_if_stops_in_the_middle_of_an_arm_and_leaves_no_worker(game, agent, workers):
    answers, told, before = iter([False, False, True]), [], set(multiprocessing.active_children())
    with pytest.raises(Cancelled):
        game.what_if(
            0,
            do="set_prices(A=19)",
            agent=agent,
            futures=50,
            workers=workers,
            on_progress=lambda *at: told.append(at),
            should_stop=lambda: next(answers),
        )
    assert len(told) < (1 if workers == 1 else 3)
    assert set(multiprocessing.active_children()) <= before
