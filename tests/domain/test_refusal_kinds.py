import pytest

from ceosim.domain.catalog import TOOLS
from ceosim.domain.day.opening import open_game
from ceosim.domain.notes.journal import CommandHandled
from ceosim.domain.scenario.building import build_scenario
from ceosim.domain.simulator import Simulator, require_in_play
from ceosim.engine.errors import Refused, unknown_name
from ceosim.replays.reading.scoring.refusals import count_refusals, kind_in_old_log

CALLS = [
    ("set_prices", {"D": 1}, "invented_argument"),
    ("research_market", {"now": True}, "invented_argument"),
    ("research_group", {"group_id": "S9"}, "unknown_name"),
    ("delete_script", {"name": "absent"}, "unknown_name"),
    ("set_prices", {"A": -1}, "bad_value"),
    ("set_prices", {}, "bad_value"),
    ("set_capacity_tier", {}, "bad_value"),
    ("post_social_media", {"content": " "}, "bad_value"),
    ("post_social_media", {"content": "a" * 300}, "bad_value"),
    ("register_script", {"name": " ", "code": ""}, "bad_value"),
    ("log_rationale", {"rationale": ""}, "bad_value"),
    ("log_forecast", {"predictions": {"cash_1wk": {"point": 1, "lower": 2, "upper": 3}}}, "bad_value"),
    ("next_week", {"rationale": "Hold.", "predictions": {}}, "bad_value"),
    ("set_promotion", {"by_customer": {"first": 1}}, "bad_value"),
    ("set_targeted_ops_spend", {"by_group": {}, "targeted_spend": {}}, "bad_value"),
    ("set_targeted_ad_spend", {"linkedin": {"S1": 10**8}}, "bad_value"),
    ("start_research_project", {"tier": 20}, "no_cash"),
    ("post_social_media", {"content": "Sorry.", "reply_to_post_id": 9}, "other"),
    ("reject_enterprise_deal", {"deals": [9]}, "other"),
]


def new_world():
    return open_game(build_scenario(), 1, False, 1)[0]


@pytest.mark.parametrize(("tool", "arguments", "kind"), CALLS)
def test_a_refusal_has_the_kind_that_an_old_log_is_read_as(tool, arguments, kind):
    with pytest.raises(Refused) as raised:
        Simulator(new_world()).act(TOOLS[tool].parse(arguments))
    assert raised.value.kind == kind_in_old_log(str(raised.value)) == kind


def test_an_invented_tool_and_a_finished_game_have_kinds_of_their_own():
    assert unknown_name("tool", "fly", TOOLS).kind == "invented_tool"
    world = new_world()
    world.agenda.outcome = "horizon"
    with pytest.raises(Refused) as raised:
        require_in_play(world)
    assert raised.value.kind == "game_over"


def test_wording_counts_only_where_no_kind_was_logged():
    old = CommandHandled("fly", {}, 0.0, refusal="unknown tool 'fly'.")
    new = CommandHandled("fly", {}, 0.0, refusal="unknown tool 'fly'.", refusal_kind="no_cash")
    counts = count_refusals([old, new])
    assert (counts["refusals"], counts["refused_invented_tool"], counts["refused_no_cash"]) == (2, 1, 1)
