import shutil

import pytest
from attentive_player import attend
from busy_game import new_game, play, rows

from ceosim.api import Simulation
from ceosim.domain.day.interventions import Branched, LuckChanged
from ceosim.domain.leads.arrivals import LeadsArrived
from ceosim.domain.leads.surges import SurgeBegan
from ceosim.domain.outside.competitor import CompetitorLaunched, ShockScheduled
from ceosim.domain.outside.economy import EconomyMoved
from ceosim.domain.research.projects import ProjectStarted
from ceosim.domain.state.agenda import Launch
from ceosim.engine.store.log import Kind
from ceosim.replays.run import days as days_module
from ceosim.replays.run.run import Run
from ceosim.replays.whatif.diff import compare

DAYS = 36


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:  # so that branches start from snapshots as well as from day 0
        patch.setattr(days_module, "_SNAPSHOT_AFTER_SUBSCRIBER_DAYS", 0)
        patch.setattr(days_module, "_SNAPSHOT_AT_MOST_EVERY_DAYS", 8)
        run = play(new_game(tmp_path_factory.mktemp("branches") / "run"), DAYS, attend)
    with run:
        yield run


def digests(run):
    return [run.history.closing(day).digest for day in range(run.day + 1)]


def play_on(run):
    if run.day:
        attend(run)
    return play(run, DAYS - run.day, attend)


def test_an_unchanged_branch_from_any_day_keeps_every_later_digest(saved, tmp_path):
    in_memory, expected = saved.branch(), digests(saved)
    for day in range(DAYS + 1):
        parent, folder = (saved, None) if day % 2 else (in_memory, tmp_path / str(day) if day % 6 == 0 else None)
        with play_on(parent.branch(day, folder)) as branch:
            assert digests(branch) == expected, day


def test_a_branch_names_its_parent_outlives_it_and_can_be_branched(saved, cli, tmp_path):
    child, grandchild = tmp_path / "child", tmp_path / "grandchild"
    assert cli("branch", saved.folder, "--day", 20, "--out", child, "--json").json["day"] == 20
    assert cli("branch", child, "--day", 9, "--out", grandchild).code == 0
    assert "never overwritten" in cli("branch", saved.folder, "--out", child).err
    assert "from 0 to 20" in cli("branch", child, "--day", 21, "--out", tmp_path / "late").err
    assert "unknown" in cli("branch", child, "--set", "nothing=1", "--out", tmp_path / "late").err
    assert not (tmp_path / "late").exists()
    shutil.rmtree(child)
    with Run.open(grandchild) as run:
        assert [(day, event.parent) for day, event in run.history.events(frozenset({Branched}))] == [(9, str(child))]
        assert digests(play_on(run)) == digests(saved)
    assert cli("replay", grandchild).code == 0


def test_advertising_in_one_group_leaves_the_rest_of_the_luck_alone():
    def luck(spend):
        sim = Simulation.create(days=150, cash=5e6, changes={"surges.daily_chance": 0.05})
        sim.pricing.set_prices(A=12, B=25, C=55)
        sim.pricing.set_usage_quotas(A=150, B=300, C=600)
        sim.analytics.set_targeted_dev_spend({"S1": 2000})
        sim.marketing.set_targeted_ad_spend({"content_marketing": {"S1": spend}})
        for tier in (1, 2, 1):
            sim.research.start_research_project(tier)
            sim.step(50)

        def seen(kind):
            return list(sim._run.history.events(frozenset({kind})))

        launch_days = [day for day, _ in seen(CompetitorLaunched)]
        leads = sum(len(event.leads) for _, event in seen(LeadsArrived))
        return leads, [seen(EconomyMoved), launch_days, seen(SurgeBegan), seen(ProjectStarted)]

    (few, first), (many, second) = luck(20), luck(60)
    assert many > 2 * few
    assert all(first)
    assert first == second


@pytest.mark.parametrize("change", [LuckChanged("9"), ShockScheduled(Launch(103, 0.01))])
def test_a_change_between_steps_reaches_processes_that_have_looked_ahead(change):
    with Simulation.create(seed=3) as sim:
        sim.step(100)
        fresh = sim.branch()
        for game in (sim, fresh):
            game._run.record(Kind.CHANGE, [change])
            game.step(100)
        assert sim.digest == fresh.digest


def test_a_change_recorded_in_the_middle_of_a_step_takes_effect():
    shock = [ShockScheduled(Launch(5, 0.01))]
    with Simulation.create() as during, Simulation.create() as between:
        during._run.step(8, on_day=lambda day: day == 2 and during._run.record(Kind.CHANGE, shock))
        between.step(2)
        between._run.record(Kind.CHANGE, shock)
        between.step(6)
        assert during.digest == between.digest


def test_diff_finds_the_parting_and_splits_the_gap_as_the_ledger_does(saved, cli, tmp_path):
    with saved.branch(12, tmp_path / "b") as other:
        other.call("set_prices", {"A": 9})
        play_on(other)
        found = compare(saved, other)
        assert (found.parting.day, found.parting.only_a, found.parting.only_b) == (12, [], ["set_prices(A=9)"])
        assert found.first_different_day == 13
        assert (found.cash.a, found.cash.b) == (saved.cash, other.cash)
        for split in (found.by_category, found.by_group, found.by_category_and_group):
            assert sum(gap.gap for gap in split) == pytest.approx(other.cash - saved.cash, abs=0.001)
        ledger = dict(rows(other, "SELECT category, SUM(amount) FROM ledger GROUP BY category"))
        assert {gap.category: gap.b for gap in found.by_category} == pytest.approx(ledger, abs=0.001)
        sql = """SELECT group_id, SUM(amount) FROM ledger JOIN customers ON customer_id = substr(note, 36)
            WHERE category = 'subscription_payment' GROUP BY group_id"""
        shares = {(gap.category, gap.group): gap.b for gap in found.by_category_and_group}
        paid = {group: amount for (category, group), amount in shares.items() if category == "subscription_payment"}
        assert paid == pytest.approx(dict(rows(other, sql)), abs=0.001)
        assert shares["advertising", "E2"] == -500 * DAYS
        assert max(abs(shares.get((name, None), 0)) for name in ("advertising", "compute", "ad_revenue")) < 0.25
    assert "only B: set_prices(A=9)" in cli("diff", saved.folder, tmp_path / "b").out
    assert cli("diff", saved.folder, tmp_path / "b", "--day", 11, "--json").json["cash"]["gap"] == 0


def test_diff_of_twins_and_of_strangers():
    sim = Simulation.create(days=5)
    sim.step(5)
    same = sim.diff(sim.branch(day=3))
    assert (same["day"], same["parting"], same["first_different_day"], same["cash"]["gap"]) == (3, None, None, 0)
    assert sim.diff(Simulation.create(days=5, seed=1))["parting"]["only_b"] == ["another seed"]
    assert sim.diff(sim.branch(day=3, luck=4))["parting"] == {"day": 3, "only_a": [], "only_b": ["luck 4"]}
