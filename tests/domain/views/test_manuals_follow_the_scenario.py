import numpy as np
import pytest

from ceosim.api import Simulation
from ceosim.api.direct_tools import DirectTools
from ceosim.api.episodes.prompts import mcp_instructions
from ceosim.api.kit.manuals import manuals
from ceosim.api.server import ServedGame
from ceosim.domain.research.projects import StartResearchProject
from ceosim.domain.scenario.building import build_scenario
from ceosim.domain.state.cash import book
from ceosim.domain.state.world import World
from ceosim.domain.views.manuals.descriptions import project_days
from ceosim.replays.run.run import Run


def told(scenario):
    """All that a player is told, by each way of playing, less its line breaks."""
    with Run.create(scenario, 1) as run:
        tools = DirectTools(ServedGame(run))
        readers = [tools.call(name, {}) for name in ("get_tool_documentation", "describe_tables")]
    ways = {
        "kit": manuals(scenario).values(),
        "readers": readers,
        "direct tools": [mcp_instructions(scenario), *(spec.description for spec in tools.specs)],
    }
    return {way: " ".join(" ".join(texts).split()) for way, texts in ways.items()}


def test_the_manuals_give_the_real_spread_of_projects_and_say_that_a_launch_is_talked_of_for_days():
    for way, text in told(build_scenario()).items():
        assert "never less than 30 days" in text, way
        assert "| 1 | 12 | 12 | 30 | 30 |" in text, way
        assert "| 15 | 240 | 540 | 366 | 30 to 932 |" in text, way
        assert "talked of on its day and for 3 days more" in text, way


@pytest.mark.parametrize("tier", [1, 5, 15])
def test_the_stated_durations_are_those_that_the_tool_draws(tier):
    scenario, drawn = build_scenario(), []
    world = World(scenario, 1)
    book(world, 10**10)
    for luck in range(3000):
        world.use_luck(luck)
        drawn.append(StartResearchProject(tier).decide(world).events[0].project.due_day)
    days = scenario.research.tiers[tier - 1].days
    measured = np.mean(drawn), *np.quantile(drawn, [0.1, 0.9])
    assert project_days(days.mean, days.sd, 30) == pytest.approx(measured, rel=0.05)


def test_changed_figures_reach_every_manual_and_hidden_ones_reach_none():
    changes = {
        "discovery": {"cost": 777, "chance": 0.125, "levels": {"2": {"cost": 4321, "days": 1}}},
        "research": {"days_min": 11},
        "leads": {"cost": 2.25},
        "enterprise": {"timeout_days": 13},
        "ceo_posts": {"max_characters": 99},
        "competitor": {"talk_days": 1},
    }
    fresh = [
        "$777 for a 12.5%",
        "$4,321 and takes 1 day;",
        "11 days",
        "$2.25",
        "13 days",
        "99 characters",
        "1 day more",
    ]
    stale = ["$25,000", "$60,000", "less than 30 days", "$0.50", "for 7 days", "280 characters", "3 days more"]
    for way, text in told(build_scenario("standard", changes)).items():
        assert [phrase for phrase in fresh if phrase not in text] == [], way
        assert [phrase for phrase in stale if phrase in text] == [], way
    hidden = {"competitor": {"mean_gap_days": 3, "first_day": 9}, "perception": {"outage_penalty": 0.4}}
    assert told(build_scenario("standard", hidden)) == told(build_scenario())


@pytest.mark.parametrize(("rules", "fate"), [("standard", "does leave"), ("original", "even one that was threatening")])
def test_a_manual_tells_of_the_rule_set_in_play_alone(rules, fate):
    with Simulation.create(rules=rules) as sim:
        manual = sim.call("get_tool_documentation", tool_names="reject_enterprise_deal")["tools"]
    assert fate in manual["reject_enterprise_deal"]["description"]
    assert "rules" not in manual["reject_enterprise_deal"]["description"]


def test_the_november_rules_are_told_under_them_and_under_no_others():
    november = [
        "a tier from 1 to 10",
        "| 7 | 67 | 30 | 67 | 28 to 105 |",
        "hidden until the project finishes",
        "one seat may use",
        "Leads see it too",
        "An enterprise always pays the price that it agreed",
        "a cut can be taken back",
        "billed on signing",
        "neither replaced nor withdrawn",
        "One bad item refuses the whole call",
        "stays on its old terms",
        "not signed 90 days after",
        "nothing about its author",
    ]
    standard = ["1 to 20", "less than 30 days", "are the real outcome", "not per seat", "can lose the account"]
    for rules, true, false in (("2026-11", november, standard), ("standard", standard, november)):
        for way, text in told(build_scenario(rules)).items():
            assert [phrase for phrase in true if phrase not in text] == [], (rules, way)
            assert [phrase for phrase in false if phrase in text] == [], (rules, way)


def test_the_november_schemas_and_columns_are_those_of_its_rules():
    with Simulation.create(rules="2026-11") as sim:
        tools, tables = sim.call("get_tool_documentation")["tools"], sim.call("describe_tables")["tables"]
    assert tools["start_research_project"]["parameters"]["tier"]["maximum"] == 10
    assert tools["set_usage_quotas"]["parameters"]["B"]["anyOf"][0]["type"] == "integer"
    assert tables["issues"]["columns"]["resolution_type"].endswith("'ops_resolved', 'subscription_ended'.")
    assert "exact" not in str(tables["research_projects"])
    assert "timeout" not in manuals()["tables/enterprise_turns.json"]


@pytest.mark.parametrize("rules", ["2026-11", "hardened"])
def test_a_tool_tells_of_the_repair_that_bears_on_it(rules):
    manual = Simulation.create(rules=rules).call("get_tool_documentation", tool_names=["set_model_tiers"])
    assert ("Compute is bought ahead" in str(manual)) == (rules == "hardened")
