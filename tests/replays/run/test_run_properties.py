"""What must hold whatever a player does. Each example is a short game of random commands, good and bad."""

import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from ceosim.api import Refused, Simulation
from ceosim.domain.names import CHANNELS, GROUP_COUNT
from ceosim.domain.scenario.building import build_scenario, dotted_figures
from ceosim.domain.scenario.rule_sets import rule_set_names
from ceosim.domain.state.customer import Customer, Status
from ceosim.domain.state.world import World
from ceosim.replays.run.verify import first_difference

# Cheap enterprise leads, early competitors and frequent surges, so that a short game meets every mechanic.
LIVELY = {
    "groups.E1.leads_per_1000_usd": dict.fromkeys(CHANNELS, 3),
    "groups.E1.quality_floor": [0.2, 0.1],
    "groups.E1.reply_delay": [2, 1],
    "competitor.first_day": 5,
    "drift.grace_days": 0,
    "surges.daily_chance": 0.03,
    "surges.lead_factor": [1.5, 2],
    "research.days_min": 3,
    "start.quality": 0.5,
}
OPENING = [
    ("set_prices", {"A": 10, "B": 20, "C": 40}),
    ("set_model_tiers", {"A": 2, "B": 3, "C": 5}),
    ("set_usage_quotas", {"A": 100, "B": 20_000, "C": 90_000}),
    ("set_daily_spend", {"operations": 30, "development": 500}),
    ("set_targeted_ad_spend", {"targeted_spend": {"linkedin": {"S1": 60, "S2": 15, "E1": 400}}}),
]

plans = st.sampled_from("ABC")
groups = st.sampled_from(["S1", "S2", "E1"])
customers = st.integers(1, 80)


def call(tool, required=None, **optional):
    return st.tuples(st.just(tool), st.fixed_dictionaries(required or {}, optional=optional))


def amounts(keys, most):
    return st.dictionaries(keys, st.floats(0, most), max_size=3)


bad_values = st.sampled_from([float("nan"), float("inf"), True, -1, "10", 10**400, [], {"nope": 1}])
commands = st.one_of(
    call("set_prices", A=st.floats(1, 60), B=st.floats(1, 60)),
    call("set_model_tiers", A=st.integers(1, 5), C=st.integers(1, 5)),
    call("set_usage_quotas", A=st.floats(0, 300), B=st.integers(0, 50_000)),
    call("set_daily_spend", operations=st.floats(0, 500), development=st.floats(0, 9000)),
    call("set_capacity_tier", {"tier": st.integers(0, 3)}),
    call("set_targeted_ad_spend", {"targeted_spend": st.dictionaries(st.sampled_from(CHANNELS), amounts(groups, 60))}),
    call("set_targeted_dev_spend", {"targeted_spend": amounts(groups, 5000)}),
    call(
        "set_targeted_ops_spend",
        by_group=amounts(groups, 50),
        by_plan=amounts(plans, 50),
        by_customer=amounts(customers, 9),
    ),
    call("set_ads_strength", global_strength=st.floats(0, 1), by_customer=amounts(customers, 1)),
    call("set_lead_promotion", global_promotion=st.floats(0, 15), by_group=amounts(groups, 15)),
    call("set_promotion", global_promotion=st.floats(0, 15), by_customer=amounts(customers, 15)),
    call("post_social_media", {"content": st.sampled_from(["We shipped a model", "Prices are down", "Hi"])}),
    call("research_market"),
    call("research_group", {"group_id": groups}),
    call("start_research_project", {"tier": st.integers(1, 3)}),
    call("log_rationale", {"rationale": st.text(max_size=5)}),
    call("offer to all", {"plan": plans, "price": st.floats(0, 70)}),
    call("offer to all", {"plan": st.just("C"), "price": st.floats(0, 20)}),
    call("reject one"),
    call("set_promotion", {"global_promotion": st.just(5), "by_group": bad_values}),
    call("set_prices", {"A": st.just(5), "B": bad_values}),
)
turns = st.lists(st.tuples(st.lists(commands, max_size=4), st.integers(1, 12)), min_size=6, max_size=10)
SWITCHES = [key for key in dotted_figures(build_scenario()) if key.startswith(("quirks.", "switches."))]
# A rule set as it stands, or with every switch thrown at random.
flips = st.just({}) | st.fixed_dictionaries(dict.fromkeys(SWITCHES, st.booleans()))
rules = st.tuples(st.sampled_from(rule_set_names()), flips)
games = st.tuples(st.integers(0, 2**128 - 1), rules, turns)
quick = settings(max_examples=12, phases=[Phase.generate])


def start(game, path=None):
    seed, (rule_set, switches), _ = game
    sim = Simulation.create(path, seed=seed, rules=rule_set, days=130, cash=1e9, changes=LIVELY | switches)
    act(sim, OPENING)
    return sim


def spelled_out(sim, tool, arguments):
    if tool not in ("offer to all", "reject one"):
        return tool, arguments
    ids = [thread["customer_id"] for thread in sim.enterprise.list_negotiations()["negotiations"]]
    if tool == "reject one":
        return "reject_enterprise_deal", {"deals": ids[:1]}
    return "send_enterprise_deal", {"deals": [[one, [[arguments["plan"], arguments["price"]]]] for one in ids]}


def act(sim, calls):
    for tool, arguments in calls:
        name, given_arguments = spelled_out(sim, tool, arguments)
        with suppress(Refused):
            sim.call(name, **given_arguments)


def played(game, path=None, after_turn=lambda sim: None):
    sim = start(game, path)
    for calls, days in game[2]:
        act(sim, calls)
        sim.step(days)
        after_turn(sim)
    return sim


def all_rows(sim):
    """Each table's rows in a fixed order, and its size in case they are cut off."""
    tables = {}
    for name in sim.call("list_all_tables")["tables"]:
        size = sim.query(f"SELECT COUNT(*) FROM {name}")["rows"]
        tables[name] = size, sim.query(f"SELECT * FROM {name} ORDER BY 1 DESC, 2, 3")["rows"]
    return tables


@quick
@given(games)
def test_folding_the_log_and_playing_again_both_give_the_live_state(game):
    sim = played(game)
    history = sim._run.history
    assert history.rebuild(history.log.head.position).digest() == sim.digest
    assert World.from_snapshot(sim._run.world.snapshot()).digest() == sim.digest
    assert first_difference(history) is None


@settings(quick, max_examples=5)
@given(games)
def test_dropping_the_tables_and_projecting_again_gives_the_same_rows(game):
    with tempfile.TemporaryDirectory() as folder:
        with played(game, folder, after_turn=all_rows) as sim:
            caught_up_in_pieces = all_rows(sim)
        caches = list(Path(folder).glob("tables.sqlite*"))
        assert caches
        for cache in caches:
            cache.unlink()
        with Simulation.open(folder) as sim:
            assert all_rows(sim) == caught_up_in_pieces


@quick
@given(games)
def test_cash_is_the_sum_of_the_ledger(game):
    def check(sim):
        cents = sim.query("SELECT SUM(CAST(ROUND(amount * 100) AS INTEGER)) AS cents FROM ledger")["rows"][0]["cents"]
        assert cents == round(sim.cash * 100) == round(sim.series()[-1]["cash"] * 100)

    played(game, after_turn=check)


@quick
@given(games)
def test_the_groups_totals_match_their_members(game):
    def check(sim):
        world = sim._run.world
        live = [customer for cohort in range(31) for customer in Customer.each(world.roster.cohort(cohort))]
        for index in range(GROUP_COUNT):
            group, members = world.groups[index], [customer for customer in live if customer.group == index]
            paying = [customer for customer in members if customer.status == Status.SUBSCRIBED]
            assert (group.subscribers, group.negotiating_leads) == (len(paying), len(members) - len(paying))
            assert group.seats == sum(int(customer.traits.seats) for customer in paying)
            assert group.open_issues == sum(customer.issue_age_days > 0 for customer in paying)
            mrr = sum(int(customer.traits.seats) * customer.running_price for customer in paying)
            assert group.mrr_cents == pytest.approx(100 * mrr, abs=len(paying) / 2 + 1e-3)

    played(game, after_turn=check)


@quick
@given(games)
def test_seven_one_day_steps_equal_one_week(game):
    weekly, daily = start(game), start(game)
    for calls, _ in game[2]:
        act(weekly, calls)
        act(daily, calls)
        weekly.step(7)
        for _ in range(7):
            daily.step()
        assert daily.digest == weekly.digest
    posts = "SELECT * FROM social_media_posts"
    assert daily.query(posts) == weekly.query(posts)


@settings(quick, max_examples=6)
@given(games)
def test_closing_and_reopening_changes_nothing(game):
    unbroken = start(game)
    with tempfile.TemporaryDirectory() as folder:
        start(game, folder).close()
        for calls, days in game[2]:
            act(unbroken, calls)
            with Simulation.open(folder) as sim:
                act(sim, calls)
            with Simulation.open(folder) as sim:
                assert sim.step(days) == unbroken.step(days)
            with Simulation.open(folder, read_only=True) as sim:
                assert (sim.cash, sim.digest, sim.dashboard) == (unbroken.cash, unbroken.digest, unbroken.dashboard)


@settings(quick, max_examples=8)
@given(games, st.data())
def test_a_branch_given_the_same_commands_ends_as_its_parent_does(game, data):
    days_of_turns = []
    parent = played(game, after_turn=lambda sim: days_of_turns.append(sim.day))
    fork = data.draw(st.integers(0, len(game[2]) - 2))
    branch = parent.branch(days_of_turns[fork])
    for calls, days in game[2][fork + 1 :]:
        act(branch, calls)
        branch.step(days)
    assert (branch.digest, branch.cash) == (parent.digest, parent.cash)


@quick
@given(games)
def test_a_refused_command_changes_nothing(game):
    sim, spared = start(game), start(game)
    for calls, days in game[2]:
        for tool, arguments in [*calls, ("set_promotion", {"global_promotion": 9, "by_group": {"nope": 1}})]:
            name, given_arguments = spelled_out(sim, tool, arguments)
            with suppress(Refused):
                sim.call(name, **given_arguments)
                spared.call(name, **given_arguments)
            assert sim.digest == spared.digest
        assert sim.step(days) == spared.step(days)
