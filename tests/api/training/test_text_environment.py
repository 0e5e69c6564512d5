import copy
import json
import pickle
import subprocess
import sys
from types import SimpleNamespace

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ceosim.api import Refused, Simulation, TextEnvironment, verify
from ceosim.api.episodes.strict_tools import strict_schema
from ceosim.domain.notes.journal import NextWeek
from ceosim.domain.notes.queries import QueryAsked
from ceosim.replays.run.run import Run

SEED = 918273645546372819
ENDLESS = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT {} FROM r"


def call(tool, **arguments):
    return {"name": tool, "arguments": arguments}


END_WEEK = call("next_week")
OPEN_SHOP = [
    call("set_prices", A=12, B=29, C=79),
    call("set_model_tiers", A=3, B=4, C=5),
    call("set_usage_quotas", A=150, B=500, C=2000),
    call("set_targeted_ad_spend", targeted_spend={"social_media": {"S1": 100}}),
]


def begun(**options):
    environment = TextEnvironment(**{"days": 28} | options)
    environment.reset(seed=SEED)
    return environment


def said(step):
    return [message["content"] for message in step.messages]


def test_every_form_of_a_call_is_carried_out_and_answered_under_its_id():
    function = {"name": "set_prices", "arguments": '{"A": 12}'}
    as_objects = SimpleNamespace(id="c1", function=SimpleNamespace(**function))
    named = [
        [{"id": "c1", "type": "function", "function": function}],
        [{"id": "c1", "function": call("set_prices", A=12)}],
        {"role": "assistant", "content": None, "tool_calls": [{"id": "c1", "function": function}]},
        SimpleNamespace(role="assistant", tool_calls=[as_objects]),
        SimpleNamespace(tool_calls=[{"name": "set_prices", "args": {"A": 12}, "id": "c1", "type": "tool_call"}]),
        [SimpleNamespace(type="tool_use", id="c1", name="set_prices", input={"A": 12})],
        [{"type": "function_call", "id": "fc_1", "call_id": "c1", **function}],
        {"id": "c1", "name": "set_prices", "A": 12},
    ]
    answer = {"role": "tool", "name": "set_prices", "content": said(begun().step(function))[0]}
    assert json.loads(answer["content"])["updated"] == {"A": 12}
    for reply in named:
        assert begun().step(reply).messages == [answer | {"tool_call_id": "c1"}]
    for reply in ([function], call("set_prices", A=12), {"name": "set_prices", "parameters": {"A": 12}}):
        assert begun().step(reply).messages == [answer]


@pytest.mark.parametrize("nothing", [None, "", "null", "{}"])
def test_a_call_may_have_no_arguments_and_any_id(nothing):
    environment = begun()
    [answer] = environment.step({"id": "c\ud800", "index": 0, "name": "next_week", "arguments": nothing}).messages
    assert (environment.day, answer["tool_call_id"]) == (7, "c?")


@pytest.mark.parametrize("reward", ["cash", "advantage"])
def test_abandoning_earns_what_running_out_of_turns_does_and_only_once(reward):
    stopped, stalled = begun(reward=reward, turns_per_week=2).fork(2)
    stalled.step()
    ends = [stopped.abandon(), stalled.step(), stopped.abandon()]
    assert [step.ending for step in ends] == ["abandoned"] * 3
    assert ends[0].reward == ends[1].reward < -0.99
    assert ends[2].reward == 0
    finished = begun(reward=reward, weeks=1)
    finished.step(END_WEEK)
    assert (finished.abandon().ending, finished.abandon().reward) == ("cut_off", 0)


@pytest.mark.parametrize("reply", [None, [], "Let me think.", {"role": "assistant", "content": "Hm."}])
def test_a_reply_without_a_call_is_told_so(reply):
    [message] = begun().step(reply).messages
    assert (message["role"], message["content"][:19]) == ("user", "That called no tool")


def test_malformed_calls_are_answered_with_their_cause_and_change_nothing():
    circle = []
    circle.append(circle)
    causes = [
        (7, 'a "name" and "arguments"'),
        ({"function": {"name": ["set_prices"]}}, 'a "name" and "arguments"'),
        (call("set_price"), "Did you mean 'set_prices'?"),
        (call("python_exec", code="1"), "unknown tool"),
        (call("x" * 10**6), "unknown tool"),
        (call("\ud800"), "unknown tool"),
        ({"name": "set_prices", "arguments": '{"A": '}, "not valid JSON"),
        ({"name": "set_prices", "arguments": "[" * 50_000}, "not valid JSON"),
        ({"name": "set_prices", "arguments": "[12]"}, "must be a JSON object"),
        ({"name": "set_prices", "arguments": '{"A": NaN}'}, "set_prices: A"),
        (call("set_prices", A=object()), "got a object"),
        (call("set_prices", A=circle), "limit of 100,000 characters"),
        (call("post_social_media", content="x" * 10**6), "limit of 100,000 characters"),
        (call("post_social_media", content="\ud800"), "not valid Unicode"),
        (call("write_memory"), "needs `content`"),
        (call("write_memory", content="x" * 2001), "the limit is 2,000"),
        (call("query", sql=5), "must be text"),
        (call("query", sql="DROP TABLE ledger"), "not allowed"),
        (call("next_week", rationale=5), "next_week: rationale"),
        (call("next_day", days=-1), "days"),
    ]
    environment = begun(weeks=1)
    for malformed, cause in causes:
        step = environment.step([malformed])
        [answer] = said(step)
        assert answer.startswith("Error: ")
        assert cause in answer
        assert len(json.dumps(step.messages, ensure_ascii=False).encode()) < 1000
        assert (step.reward, step.done) == (0, False)
    assert environment.step(END_WEEK) == begun(weeks=1).step(END_WEEK)


_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "S1", "A", "[1]", "ledger"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["S1", "A", "x"]), inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=15)
@given(st.lists(_VALUES, min_size=3, max_size=3))
def test_no_value_makes_any_tool_raise(values):
    environment = TextEnvironment(days=60, weeks=8, turns_per_week=1000)
    for tool in (each["function"] for each in environment.reset(seed=1).tools):
        if tool["name"] != "describe_tables":  # it takes a second to load
            step = environment.step(
                call(tool["name"], **dict(zip(tool["parameters"]["properties"], values, strict=False)))
            )
            assert [message["name"] for message in step.messages] == [tool["name"]]
            if step.done:
                environment.reset(seed=1)


def test_a_runaway_query_is_stopped_and_a_long_answer_is_cut():
    environment = begun(query_seconds=0.05, answer_bytes=300)
    assert "time limit of 0.05 s" in said(environment.step(call("query", sql=ENDLESS.format("COUNT(*)"))))[0]
    [answer] = said(begun(answer_bytes=300).step(call("query", sql=ENDLESS.format("'é€' AS text"))))
    assert 290 < len(answer.encode()) <= 300
    assert "Cut short" in answer
    assert said(environment.step(END_WEEK))[0].endswith("(No new messages)")


def test_a_weeks_end_skips_later_calls_and_offers_a_restart_with_the_memory():
    environment = begun()
    assert environment.step([call("write_memory", content="A costs 12."), call("next_day", days=6)]).restart is None
    step = environment.step([call("next_day"), call("set_prices", A=12)])
    dashboard, skipped = said(step)
    assert dashboard.startswith("=== Week 1 Dashboard (Day 7) ===")
    assert skipped == "Skipped: the week ended before this call."
    assert step.restart[0]["content"].endswith("A costs 12.")
    assert step.restart[1] == {"role": "user", "content": dashboard}


@pytest.mark.parametrize("last", [END_WEEK, call("next_week", **NextWeek.example), call("next_day", days="400")])
def test_an_episode_is_cut_off_on_its_last_day_however_far_a_step_would_go(last):
    environment = begun(weeks=1)
    environment.step(call("next_day", days=3))
    step = environment.step(last)
    assert (environment.day, step.ending, step.done, step.truncated) == (7, "cut_off", True, True)
    with pytest.raises(Refused, match="is over"):
        environment.step(END_WEEK)


def test_real_endings_are_told_from_a_cut_off_and_cash_rewards_add_up_to_the_score():
    splurge = call("set_daily_spend", development=600_000)
    games = {"horizon": [OPEN_SHOP, END_WEEK], "bankrupt": [splurge, END_WEEK], "abandoned": [call("next_day"), None]}
    for ending, turns in games.items():
        environment = begun(days=7, weeks=1, turns_per_week=2)
        steps = [environment.step(turn) for turn in turns]
        assert [(step.ending, step.truncated) for step in steps] == [(None, False), (ending, False)]
        score = environment.cash if ending == "horizon" else 0
        assert sum(step.reward for step in steps) == pytest.approx(score / 1e6 - 1)


@pytest.mark.parametrize("reward", ["cash", "advantage"])
def test_forks_copies_and_pickles_answer_alike_and_leave_each_other_alone(reward):
    environment = begun(reward=reward, turns_per_week=7)
    environment.step([*OPEN_SHOP, call("write_memory", content="Open."), END_WEEK])
    environment.step(call("query", sql="SELECT * FROM ledger"))
    stored = pickle.dumps(environment)
    assert b"World" not in stored
    spoiler, *twins = *environment.fork(3), copy.copy(environment), copy.deepcopy(environment), pickle.loads(stored)
    spoiler.step([call("set_prices", A=1), call("write_memory", content="Spoilt."), END_WEEK])
    turns = [
        [call("research_market"), call("post_social_media", content="We are open."), call("get_social_posts")],
        [call("start_research_project", tier=1), END_WEEK],
        call("query", sql="SELECT random(), datetime('now'), * FROM customers ORDER BY customer_id DESC LIMIT 3"),
    ]
    expected = [environment.step(turn) for turn in turns]
    assert expected[0].messages[-1] == {"role": "user", "content": "You have 5 turns left to end this week."}
    assert "Error" not in [answer[:5] for step in expected for answer in said(step)]
    for twin in twins:
        assert [twin.step(turn) for turn in turns] == expected


def test_a_saved_episode_is_a_run_with_its_queries_and_another_can_start_from_it(tmp_path):
    environment = begun()
    environment.step([*OPEN_SHOP, call("query", sql="SELECT 1"), call("query", sql="SELEC"), END_WEEK])
    environment.step([call("write_memory", content="Open."), END_WEEK])
    environment.save(tmp_path / "run")
    assert verify(tmp_path / "run")["verified"]
    with Run.open(tmp_path / "run", writable=False) as run:
        assert [event.sql for _, event in run.history.events(frozenset({QueryAsked}))] == ["SELECT 1", "SELEC"]
    later = TextEnvironment(weeks=1)
    with Simulation.open(tmp_path / "run") as saved:
        assert (saved.cash, bool(saved.why())) == (environment.cash, True)
        assert later.reset(saved).messages[0]["content"].endswith("Open.")
        assert later.step(END_WEEK).messages == environment.step(END_WEEK).messages
        assert saved.day == 14
    assert "(Day 7)" in later.reset(tmp_path / "run", day=7).messages[1]["content"]


def test_messages_hold_no_seed_path_or_reward_and_do_not_depend_on_what_is_hidden(tmp_path):
    def transcript(reward, changes=None):
        environment = TextEnvironment(reward=reward, changes=changes)
        opening = environment.reset(tmp_path / "secret")
        probes = [call(tool["function"]["name"]) for tool in opening.tools if "describe" not in str(tool)]
        return json.dumps([vars(opening), *(environment.step(probe).messages for probe in probes)])

    with Simulation.create(tmp_path / "secret", seed=SEED, days=28, rules="hardened") as game:
        game.pricing.set_prices(A=12)
    told = transcript("cash")
    assert "Dashboard (Day 8)" in told
    assert [secret for secret in (str(SEED), f"{SEED:x}", "secret", str(tmp_path)) if secret in told] == []
    assert transcript("advantage") == told
    assert transcript("advantage", {"groups.D_S01.market_size": 12345, "competitor.enabled": False}) == told


def test_the_brief_tools_are_valid_strict_or_not_and_short_and_the_callers_own():
    brief, full = (TextEnvironment(harness=harness).reset() for harness in ("brief", "tools"))
    for tool in brief.tools:
        jsonschema.Draft202012Validator.check_schema(tool["function"]["parameters"])
        jsonschema.Draft202012Validator.check_schema(strict_schema(tool["function"]["parameters"]))
    assert len(json.dumps(vars(brief))) < 11_000 < len(json.dumps(vars(full))) / 2
    brief.tools[0]["function"]["parameters"].clear()
    assert TextEnvironment().reset().tools[0]["function"]["parameters"]


@pytest.mark.parametrize(
    "options",
    [{"weeks": 0}, {"reward": "fame"}, {"harness": "shell"}, {"answer_bytes": 5}, {"query_seconds": 0}, {"rules": "x"}],
)
def test_bad_options_are_refused_at_once(options):
    with pytest.raises(Refused):
        TextEnvironment(**options)


def test_nothing_works_before_reset_or_after_close():
    closed = begun()
    closed.close()
    for environment in (TextEnvironment(), closed):
        with pytest.raises(Refused, match="Call reset"):
            environment.step()
        with pytest.raises(Refused, match="Call reset"):
            environment.fork(2)


def test_it_loads_no_provider_or_server():
    absent = "import sys; sys.modules.update(dict.fromkeys(['inspect_ai', 'starlette', 'uvicorn', 'openai']))"
    program = f"{absent}; from ceosim.api import TextEnvironment; TextEnvironment().reset()"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
