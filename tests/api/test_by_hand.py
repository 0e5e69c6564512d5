import jsonschema
import pytest

from ceosim.api import Refused, Simulation, leaderboard, verify
from ceosim.domain.catalog import TOOLS

RULE_SETS = ("standard", "original", "hardened", "2026-11")


@pytest.mark.parametrize("rules", RULE_SETS)
def test_every_example_fits_its_definition(rules):
    for name, tool in Simulation.create(rules=rules).tools().items():
        jsonschema.Draft202012Validator(tool["schema"]).validate(TOOLS[name].example)


def test_definitions_name_only_the_groups_known_on_the_day():
    def groups(day):
        by_channel = sim.tools(day)["set_targeted_ad_spend"]["schema"]["properties"]["targeted_spend"]
        return {choice["const"] for choice in by_channel["additionalProperties"]["propertyNames"]["oneOf"]}

    sim = Simulation.create(changes={"discovery.chance": 1})
    assert "D_" not in str(sim.tools())
    found = sim.market.research_market()["discovered_group_id"]
    assert groups(0) == {"S1", "S2", "S3", "E1", "E2", "E3"}
    assert groups(None) == groups(0) | {found}


def test_settings_restate_themselves_and_are_kept_by_day():
    sim = Simulation.create()
    sim.pricing.set_prices(A=12, B=25, C=55)
    sim.pricing.set_promotion(global_promotion=1, by_group_plan={"S1": {"B": 3}})
    sim.step()
    sim.pricing.set_prices(A=9)
    before = sim.settings()
    for tool, arguments in sim.settings().items():
        sim.call(tool, **arguments)
    assert sim.settings() == before
    assert set(sim.settings()) == {name for name in TOOLS if name.startswith("set_")}
    assert [sim.settings(day)["set_prices"]["A"] for day in (0, 1, None)] == [0, 12, 9]


@pytest.mark.parametrize(
    ("tool", "arguments", "at_fault"),
    [
        ("set_prices", {"A": 1, "B": -1}, "B"),
        ("set_usage_quotas", {"C": 1.5}, "C"),
        ("set_promotion", {"by_group": {"S1": 1}, "by_group_plan": {"S1": {"Z": 1}}}, "by_group_plan"),
        ("set_promotion", {"by_customer": {"Ada": 1}}, "by_customer"),
        ("set_lead_promotion", {"by_channel_group": {"linkedin": {"S1": -1}}}, "by_channel_group"),
        ("set_targeted_ad_spend", {"targeted_spend": {"radio": {"S1": 1}}}, "targeted_spend"),
        ("set_targeted_ad_spend", {"targeted_spend": {"linkedin": {"S1": 1e8}}}, "targeted_spend"),
        ("post_social_media", {"content": " "}, "content"),
        ("post_social_media", {"content": "Hi", "reply_to_post_id": 99}, "reply_to_post_id"),
        ("research_group", {"group_id": "S9"}, "group_id"),
        ("next_day", {"predictions": {"cash_1wk": {"point": 1, "lower": 2, "upper": 3}}}, "predictions"),
        ("start_research_project", {"tier": 3}, None),
        ("set_prices", {}, None),
    ],
)
def test_a_refusal_names_its_argument(tool, arguments, at_fault):
    with pytest.raises(Refused) as refusal:
        Simulation.create(rules="2026-11", cash=10).call(tool, **arguments)
    assert refusal.value.argument == at_fault


def test_what_is_submitted_twice_happens_once(tmp_path):
    Simulation.create(tmp_path).close()
    for _ in range(2):
        with Simulation.open(tmp_path) as sim:
            sim.submit("research_market", {}, day=0, request_id="search")
    with Simulation.open(tmp_path) as sim:
        assert sim.cash == 975_000
        with pytest.raises(Refused, match="different request"):
            sim.submit("start_research_project", {"tier": 1}, day=0, request_id="search")
        sim.submit("next_day", {"days": 7, "rationale": "Wait."}, day=0)
        for tool in ("next_day", "research_market"):
            with pytest.raises(Refused, match="on day 7, and this was meant for day 0"):
                sim.submit(tool, {}, day=0)
        assert (sim.day, len(sim.events(kind="MemoRecorded")), verify(sim)["verified"]) == (7, 1, True)


def test_a_scored_game_goes_on_a_leaderboard_under_its_players_name(tmp_path):
    for folder in ("first", "second"):
        with Simulation.create_scored(tmp_path / folder, player=" Ada\nL. ", days=2) as sim:
            sim.step(2)
            assert verify(sim)["verified"]
            assert int(sim.events(kind="RunStarted")[0]["fields"]["seed"]) > 2**64
    [standing] = leaderboard(tmp_path)["boards"][0]["standings"]
    assert (standing["agent"], standing["unscored"], standing["runs"]) == ("Ada L.", 0, 2)


@pytest.mark.parametrize("name", ["", " ", "a" * 61, "a\x1b[0m", None])
def test_a_bad_name_starts_no_game(name, tmp_path):
    with pytest.raises(Refused, match="name"):
        Simulation.create_scored(tmp_path / "run", player=name)
    assert not (tmp_path / "run").exists()


def test_a_reader_can_tell_whether_there_is_a_writer(tmp_path):
    writer = Simulation.create(tmp_path)
    with Simulation.open(tmp_path, read_only=True) as reader:
        assert reader.has_writer
        writer.close()
        assert not reader.has_writer
        with Simulation.open(tmp_path):
            assert reader.has_writer
