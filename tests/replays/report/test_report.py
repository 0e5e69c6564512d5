import re

import numpy as np
import pytest
from legibility import assert_readable

from ceosim.api import Refused, Simulation
from ceosim.domain.names import GROUPS
from ceosim.replays.report import charts
from ceosim.replays.report.subject import Subject
from ceosim.replays.run.run import Run

DAYS = 21


def subject(folder):
    with Run.open(folder, writable=False) as run:
        return Subject(folder.name, run.history)


def key_of(chart):
    return re.findall(r"</i>(.*?)</li>", chart)


@pytest.fixture(scope="module")
def parent(tmp_path_factory):
    """It finds a group on day 7, and advertises to it on day 14."""
    folder = tmp_path_factory.mktemp("runs") / "parent"
    with Simulation.create(folder, days=DAYS, changes={"discovery.chance": 1, "start.quality": 1}) as sim:
        sim.pricing.set_prices(A=12, B=25, C=55)
        sim.pricing.set_model_tiers(A=4, B=4, C=4)
        sim.pricing.set_usage_quotas(A=200, B=400, C=800)
        sim.marketing.set_targeted_ad_spend({"content_marketing": {"S1": 50}})
        sim.step(7)
        sim.market.research_market()
        sim.step(7)
        found = [row["group"] for row in sim.truth(14) if row["discovered"]][-1]
        sim.marketing.set_targeted_ad_spend({"content_marketing": {"S1": 50, found: 5}})
        sim.step(7)
    return folder


def branch(cli, parent, folder, *options):
    assert cli("branch", parent, "--out", folder, *options).code == 0
    with Simulation.open(folder) as sim:
        sim.step(DAYS)
    return folder


def test_charts_follow_the_world_as_it_was_on_each_day(cli, parent, tmp_path):
    changes = ("model_tiers.4.quality_factor=3", "groups.S1.quality_span=[2, 0]", "groups.S1.market_size=777")
    child = branch(cli, parent, tmp_path / "child", "--day", 10, *(f"--set={change}" for change in changes))
    before, after = subject(parent).market, subject(child).market
    assert after.plan_factors[1:, 0].tolist() == [1] * 10 + [3] * 11
    spans = (after.quality_ceilings - after.quality_floors)[:, 0]
    assert spans[11:] == pytest.approx(2, abs=1e-5)
    assert after.quality_ceilings[:11].tolist() == before.quality_ceilings[:11].tolist()
    assert after.sizes[10, 0] == before.sizes[10, 0] > 1000 > after.sizes[11, 0]
    chart = charts.quality("", subject(child), 0)
    assert "World changed" in key_of(chart)
    assert max(map(float, re.findall(r">([\d.]+)</text>", chart.partition(">Day<")[2]))) >= 2.5


def test_the_page_says_where_and_how_branches_part(cli, parent, tmp_path, browse):
    lucky = branch(cli, parent, tmp_path / "lucky", "--day", 15, "--luck", 3)
    shocked = branch(cli, lucky, tmp_path / "shocked", "--day", 18, "--shock", "19=0.5")
    with Simulation.open(parent, read_only=True) as sim:
        sim.report(tmp_path / "page.html", str(lucky), shocked)
    tab = browse(tmp_path / "page.html", width=390, dark=True)
    assert_readable(tab)
    assert "not the same game" in tab.locator(".warning").inner_text()
    assert tab.locator(".partings li").all_inner_texts() == [
        "lucky parts from parent on day 15. Only in lucky: luck 3.",
        "shocked parts from lucky on day 18. Only in shocked: a competitor's launch of 0.5 on day 19.",
    ]
    assert "Where a run parts" in tab.locator(".key").first.inner_text()


def test_other_decisions_make_the_same_game_and_another_seed_does_not(tmp_path):
    page, first = tmp_path / "page.html", Simulation.create(seed=1)
    second = first.branch()
    second.pricing.set_prices(A=9)
    first.report(page, second)
    assert "set_prices(A=9)" in page.read_text(encoding="utf-8").partition("Where they part")[2].partition("</ul>")[0]
    assert "not the same game" not in page.read_text(encoding="utf-8")
    first.report(page, Simulation.create(seed=2))
    assert "They differ in their seeds." in page.read_text(encoding="utf-8")
    with pytest.raises(Refused, match="as a Simulation or as a run's folder"):
        first.report(page, [second])


def test_the_largest_group_by_any_measure_has_a_layer_of_its_own(parent):
    run = subject(parent)
    census, crowd = run.series.groups, len(GROUPS) - 1
    census["flows"]["leads"], census["subscribers"], census["mrr"] = 1, 100, np.arange(len(GROUPS), 0, -1) * 1000
    census["subscribers"][:, crowd] = 5000
    assert GROUPS[crowd] in key_of(charts.groups("", run, "subscribers"))
    assert key_of(charts.groups("", run, "mrr")) == [*GROUPS[:7], "19 other groups"]


def test_peak_cash_and_a_single_day_are_told(tmp_path, cli):
    with Simulation.create(tmp_path / "run", days=1) as sim:
        sim.pricing.set_prices(A=9)
        sim.step()
        sim.report(tmp_path / "page.html")
        sim.report(tmp_path / "two.html", sim.branch())
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "<dt>Peak cash</dt><dd>$1M</dd>" in page
    assert "<dt>Final cash</dt><dd>$999.9k</dd>" in page
    printed = "".join(cli(command, tmp_path / "run").out for command in ("log", "score"))
    assert "1 day with $1,000,000.00" in printed
    assert not re.search(r"(?<![\d,.])1 (days|bills|minutes)", printed + (tmp_path / "two.html").read_text("utf-8"))


def test_skipped_actions_are_named_in_the_terminal_and_on_the_page(cli, parent, tmp_path, browse):
    warning = "the changed arm skipped 1 action (1 of set_targeted_ad_spend)"
    printed = cli("whatif", parent, "--day", 7, "--drop", "research_market").out
    assert warning in printed
    assert "--agent" in printed
    assert "1 in all (1 of set_targeted_ad_spend)" in cli("explain", parent, "--workers", 1).out
    with Simulation.open(parent, read_only=True) as sim:
        results = [sim.what_if(7, drop="research_market"), *[sim.what_if(7, do="set_prices(A=13)")] * 2]
    Simulation.create().report(tmp_path / "page.html", what_ifs=results)
    tab = browse(tmp_path / "page.html", width=390, dark=True)
    assert_readable(tab)
    assert warning in tab.locator(".warning").inner_text()
    assert len({title for title in tab.locator("h2").all_inner_texts() if title.startswith("What if, on day 7")}) == 3


def test_the_log_names_groups(parent):
    with Simulation.open(parent, read_only=True) as sim, sim.branch(14) as studied:
        [search] = sim.events(kind="MarketSearched")
        studied.market.research_group("S2")
        assert f"found_group={GROUPS[search['fields']['found_group']]}" in search["text"]
        assert "group: S2" in studied.events(kind="StudyStarted")[0]["text"]
