import threading

import pytest
from served_games import WEEK, answer, ask, cut_short, held_after, new_run, send, serving, until

import novamind_api as nm
from ceosim.replays.run.retries import Requests
from ceosim.replays.run.run import Run
from ceosim.replays.run.verify import first_difference

RETRIABLE_WEEK = WEEK | {"request_id": "week/1"}


def retry(run, tool, arguments, request_id):
    return Requests(run).send(tool, arguments, request_id, lambda day: None)


@pytest.fixture(scope="module")
def unbroken_week():
    with new_run() as run:
        return run.call("next_week", WEEK)


def test_a_client_that_hangs_up_during_a_step_and_retries_advances_once(unbroken_week):
    with serving(new_run()):
        with held_after(2) as reached:
            first = send("POST", "/next-week", RETRIABLE_WEEK)
            reached.wait()
            first.close()
            second = send("POST", "/next-week", RETRIABLE_WEEK)
        assert answer(second) == (200, unbroken_week)
        assert nm.vars.current_day == 7
        assert nm._client.request_status("week/1") == {
            "request_id": "week/1",
            "status": "done",
            "response": unbroken_week,
            "result": unbroken_week,
        }
        assert nm._client.request_status("other")["status"] == "unknown"


def test_repeats_get_the_saved_answers_after_a_restart_and_other_requests_are_refused(tmp_path):
    requests = [
        ("/call", {"tool": "start_research_project", "args": {"tier": 1}, "request_id": "action"}),
        ("/call", {"tool": "start_research_project", "args": {"tier": 1}, "request_id": "refusal"}),
        ("/call", {"tool": "get_dashboard", "request_id": "reader"}),
        ("/next-week", RETRIABLE_WEEK),
        ("/next-day", {"request_id": "day"}),
    ]
    with serving(new_run(tmp_path / "run")):
        answers = [ask("POST", *request) for request in requests]
    assert [reply["success"] for _, reply in answers] == [True, False, True, True, True]
    with serving(run := Run.open(tmp_path / "run")):
        head = run.log.head
        assert repr([ask("POST", *request) for request in requests]) == repr(answers)  # unlike ==, it tells 5 from 5.0
        assert ask("POST", "/next-week", RETRIABLE_WEEK | {"rationale": "Another."})[0] == 409
        with pytest.raises(nm.NovaMindAPIError, match="different request") as refused:
            nm._client.call("start_research_project", {"tier": 2}, "action")
        assert (refused.value.request_id, refused.value.outcome) == ("action", "rejected")
        assert run.log.head == head
        assert first_difference(run.history) is None


def test_a_server_that_ends_during_a_step_leaves_whole_days_for_a_retry(tmp_path, unbroken_week):
    with serving(new_run(tmp_path / "run")) as game, held_after(2) as reached:
        stepping = send("POST", "/next-week", RETRIABLE_WEEK)
        reached.wait()
        threading.Thread(target=game.stop).start()
        until(game.stopping.is_set)
    assert answer(stepping)[0] == 503
    with serving(Run.open(tmp_path / "run")):
        assert (nm.vars.current_day, nm._client.request_status("week/1")["status"]) == (3, "interrupted")
        assert nm._client.resume() == unbroken_week | {"resumed": True}
        assert nm._client.resume()["resumed"] is False
        nm.pricing.set_prices(A=99)
        assert ask("POST", "/next-week", RETRIABLE_WEEK) == (200, unbroken_week)


@pytest.mark.parametrize("request_id", ["first", "second", None])
def test_any_step_after_one_that_was_cut_short_only_finishes_it(unbroken_week, request_id):
    with new_run() as run:
        cut_short(run, 3, "first")
        assert retry(run, "next_week", WEEK, request_id).data == unbroken_week
        for used in {"first", request_id or "first"}:
            assert retry(run, "next_week", WEEK, used) == (unbroken_week, None, True)
        assert run.day == 7


def test_an_action_waits_for_a_step_that_was_cut_short_and_a_reader_does_not():
    with new_run() as run:
        cut_short(run, 3, None)
        assert retry(run, "get_dashboard", {}, None).data["day"] == 3
        assert retry(run, "post_social_media", {"content": "Hello."}, None).data["day"] == 7
