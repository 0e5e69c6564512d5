"""What scripts written for the original's later releases look for."""

import json
import time

import pytest
from served_games import WEEK, answer, ask, cut_short, held_after, send, serving

import novamind_api as nm
from ceosim.domain.scenario.building import build_scenario
from ceosim.replays.run.run import Run
from novamind_api._operation import main


@pytest.fixture(params=[False, True], ids=["standard", "2026-11"])
def later(request):
    return request.param


def new_run(later, **figures):
    return Run.create(build_scenario("2026-11" if later else "standard", figures), 7)


def test_only_rule_sets_that_came_after_the_first_release_have_the_later_words():
    names = ("standard", "original", "mixed", "2026-11")
    assert [nm._transport.has_later_wording(name) for name in names] == [False, False, False, True]


def test_a_request_is_followed_from_its_start_to_its_result(later):
    started = time.time()
    with serving(new_run(later)):
        with held_after(2) as reached:
            stepping = send("POST", "/next-week", WEEK | {"request_id": "week"})
            reached.wait()
            assert nm._client.request_status("week")["status"] == ("pending" if later else "running")
            during = ask("GET", "/game-status")[1]
        step = answer(stepping)[1]
        after, found = ask("GET", "/game-status")[1], nm._client.request_status("week")
    assert (during["busy"], after["busy"]) == (True, False)
    assert started < during["snapshot_at"] < after["snapshot_at"] < time.time()
    assert (found["status"], found["result"], found["response"]) == ("completed" if later else "done", step, step)
    assert step.get("game_over", "absent") == (None if later else "absent")


def test_a_step_that_was_cut_short_says_so(later):
    cut_short(run := new_run(later), 3, "week")
    with serving(run):
        found = nm._client.request_status("week")
    assert (found["status"], found["interrupted"]) == ("pending" if later else "interrupted", True)


@pytest.mark.parametrize(("figures", "outcome"), [({"days": 3}, "horizon"), ({"cash": 200}, "bankrupt")])
def test_the_last_step_and_all_play_after_it_say_how_the_game_ended(later, figures, outcome):
    with serving(new_run(later, **figures)):
        first = nm._client.next_day(request_id="first")
        assert nm._client.next_week(**WEEK)["game_over"] == outcome
        assert nm._client.next_day(request_id="first") == first
        for request in (("/next-week", WEEK), ("/call", {"tool": "set_prices", "args": {"A": 5}})):
            refusal = ask("POST", *request)[1]
            assert refusal["game_over"] == outcome and "play is over" in refusal["message"]
            assert refusal["error"] == (f"game_over_{outcome}" if later else refusal["message"])
        with pytest.raises(nm.NovaMindAPIError) as raised:
            nm.pricing.set_prices(A=5)
        assert str(raised.value) == refusal["message"]
        assert str(raised.value).count(f"game_over_{outcome}: ") == later
        assert "game_over" not in ask("POST", "/call", {"tool": "nope"})[1]
        assert nm.infrastructure.get_cost_info()


def test_the_command_shows_an_id_that_it_made_up(later, capfd, tmp_path):
    with serving(new_run(later)):
        assert main(["next-day", "--request-id", "mine"], kit=tmp_path) == main(["next-day"], kit=tmp_path) == 0
        shown = [json.loads(line)["request_id"] for line in capfd.readouterr().err.splitlines()]
        assert [nm._client.request_status(each)["result"]["day"] for each in shown] == ([2] if later else [])
