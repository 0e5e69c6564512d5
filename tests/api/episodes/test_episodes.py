import json
import shutil
from pathlib import Path
from unittest.mock import ANY

import anyio
import pytest
from stub_provider import call, completion, stub_provider

from ceosim.api import Cancelled, Simulation, TextEnvironment, episode, results, verify
from ceosim.api.episodes.strict_tools import strict_schema
from ceosim.domain.notes.journal import NextWeek
from ceosim.domain.notes.queries import QueryAsked
from ceosim.replays.reading.episode import episode_of, memories
from ceosim.replays.run.run import Run

MODEL = "openai-api/stub/scripted"
NEXT_WEEK = "./novamind-operation next-week 'Hold course.'" + " 900000 800000 1000000" * 4
END_WEEK = call("next_week", **NextWeek.example)


@pytest.fixture
def provider(monkeypatch, tmp_path):
    with stub_provider() as server:
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("STUB_BASE_URL", server.url)
        monkeypatch.setenv("STUB_API_KEY", "made-up-key")
        monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "inspect"))
        monkeypatch.setattr("inspect_ai.model._retry._sleep", lambda seconds: anyio.sleep(0))  # between retries
        # Inspect spends a third of a second on a coloured copy of each error's traceback, for its own viewer.
        monkeypatch.setattr("inspect_ai._util.rich.rich_traceback", lambda *_, **__: "")
        yield server


@pytest.fixture
def play(cli, provider):
    """Returns the printed result, and the error line."""

    def run_episode(replies, *options):
        provider.replies, provider.requests = list(replies), []
        finished = cli("episode", "--json", *options)
        result = json.loads(finished.out)
        assert finished.code == (result["ending"] == "incomplete")
        return result, finished.err

    return run_episode


def new(harness, days=14):
    return "--model", MODEL, "--harness", harness, "--days", days, "--out", "run"


def logged(folder, read):
    with Run.open(folder, writable=False) as run:
        return read(run.history)


def queries(history):
    return [event for _, event in history.events(frozenset({QueryAsked}))]


def test_a_whole_episode_in_the_sandbox_outlasts_a_faulty_provider_and_replays(
    bubblewrap, play, provider, cli, tmp_path
):
    script = "import novamind_api as nm\nprint(nm.pricing.set_prices(A=12)['current'], nm.vars.current_day)"
    replies = [
        429,
        call("write_file", path="open.py", content=script),
        500,
        call("bash", command="./novamind-operation python open.py; echo oops >&2; exit 3"),
        [("bash", '{"command": "ls')],
        call("fire_everyone"),
        call("bash", script="ls"),
        "Let me think.",
        call("write_file", path="MEMORY.md", content="A costs 12.") + call("bash", command="touch skipped"),
        call("bash", command=f"./novamind-operation query 'SELECT nope'; env; cat {tmp_path}/run/log.sqlite"),
        call("bash", command=NEXT_WEEK),
        call("bash", command=f"echo ' Then B.' >> MEMORY.md; {NEXT_WEEK}; echo Last. > MEMORY.md; {NEXT_WEEK}"),
    ]
    result, _ = play(replies, *new("shell", days=17), "--prices", "2,10,0.5")

    assert (result["run"], result["model"], result["harness"], result["scored"]) == ("run", MODEL, "shell", True)
    assert (result["first_day"], result["day"], result["ending"], result["cause"]) == (0, 17, "horizon", None)
    assert (result["turns"], result["input_tokens"], result["output_tokens"], result["resumes"]) == (10, 10_000, 500, 0)
    assert result["cost_dollars"] == pytest.approx(0.019)
    tools = [tool["function"]["name"] for tool in provider.requests[0]["tools"]]
    assert tools == ["bash", "read_file", "write_file", "edit_file", "search_files", "glob_files"]
    assert provider.said(4).endswith("0.0} 0\n[stderr]\noops\n[exit code: 3]")
    assert "Error parsing" in provider.said(5)
    assert "fire_everyone not found" in provider.said(6)
    assert "'command' is a required property" in provider.said(7)
    assert "called no tool" in provider.said(8)
    assert "Skipped" in provider.said(9)
    assert not (tmp_path / "run/workspace/skipped").exists()
    assert "log.sqlite: No such file" in provider.said(10)

    assert len(provider.requests[11]["messages"]) == 2
    assert provider.said(11, 0).endswith("A costs 12.")
    assert provider.said(11).startswith("=== Week 1 Dashboard (Day 7) ===")
    assert logged(tmp_path / "run", memories) == [(0, "A costs 12."), (7, "A costs 12. Then B.\n"), (14, "Last.\n")]

    assert logged(tmp_path / "run", queries) == [QueryAsked("SELECT nope", ANY)]

    seed, told = logged(tmp_path / "run", lambda history: history.start.seed), json.dumps(provider.requests)
    assert int(seed) > 2**96
    assert seed not in told
    assert "made-up-key" not in told
    assert cli("replay", "run", "--json").json["verified"]
    assert cli("query", "run", "SELECT COUNT(*) AS n FROM predictions", "--json").json["rows"] == [{"n": 12}]
    assert len(list((tmp_path / "run/transcripts").glob("*.eval"))) == 1


def test_direct_tools_play_on_after_a_provider_error_and_a_branch_gets_its_days_memory(play, provider, tmp_path):
    week_one = [call("set_prices", A=12), call("research_group", group_id="S9"), call("write_memory", content="one")]
    result, error = play([*week_one, END_WEEK, (400, "no_credit")], *new("tools"), "--seed", 5, "--prices", "1,1")
    assert (result["day"], result["ending"], result["turns"]) == (7, "incomplete", 4)
    assert "no_credit" in error
    assert "ceosim episode --resume run" in error
    assert "unknown or undiscovered group 'S9'" in provider.said(2)
    assert "python_exec" not in [tool["function"]["name"] for tool in provider.requests[0]["tools"]]

    week_two = [call("query", sql="SELECT price_A FROM config_history"), call("set_prices", A=15)]
    result, _ = play([*week_two, call("write_memory", content="two"), END_WEEK], "--resume", "run")
    assert (result["ending"], result["scored"], result["turns"], result["resumes"]) == ("horizon", True, 8, 1)
    assert result["cost_dollars"] == pytest.approx(8 * 1050 / 1e6)
    assert provider.said(0, 0).endswith("one")
    assert json.loads(provider.said(1))["rows"] == [{"price_A": 12}]
    assert logged(tmp_path / "run", lambda history: history.start.seed) == "5"
    assert logged(tmp_path / "run", queries) == [QueryAsked("SELECT price_A FROM config_history")]

    result, _ = play([END_WEEK], "--branch", "run", "--day", 7, "--out", "other")
    assert (result["ending"], result["scored"], result["first_day"], result["turns"]) == ("horizon", False, 7, 1)
    assert provider.said(0, 0).endswith("one")
    assert "A=$12" in provider.said(0)


def test_a_killed_harness_counts_as_incomplete_and_resumes_with_its_workspace(bubblewrap, play, provider, tmp_path):
    def copy_what_a_kill_would_leave():
        shutil.copytree(tmp_path / "run", tmp_path / "killed")
        return 400

    play([call("bash", command=f"echo kept > notes.txt; {NEXT_WEEK}"), copy_what_a_kill_would_leave], *new("shell"))
    assert logged(tmp_path / "killed", episode_of).cause == "the harness is still running, or was killed"

    result, _ = play([call("read_file", path="notes.txt"), call("bash", command=NEXT_WEEK)], "--resume", "killed")
    assert "(Day 7)" in provider.said(0)
    assert provider.said(1) == "     1\tkept\n"
    assert (result["ending"], result["scored"], result["turns"]) == ("horizon", True, 3)


def test_a_model_that_never_ends_a_week_is_warned_and_then_stopped(play, provider):
    result, error = play(["Hmm."] * 9, *new("tools"), "--turns-per-week", 6)
    assert (result["day"], result["ending"], result["turns"]) == (0, "incomplete", 6)
    assert "5 turns left" in provider.said(1)
    assert "did not end week 1 within 6 turns" in error
    with Simulation.open("run", read_only=True) as game:
        assert len(game.events(kind="GameAbandoned")) == 1


def test_an_overflowing_context_is_cleared_and_the_token_limit_spans_resumes(play, provider):
    result, error = play(["Hmm.", (400, "context_length_exceeded"), END_WEEK], *new("tools"), "--token-limit", 2000)
    assert len(provider.requests[2]["messages"]) == 2
    assert (result["day"], result["cost_dollars"]) == (7, None)
    assert "limit of 2,000 tokens" in error
    assert play([END_WEEK], "--resume", "run")[0]["day"] == 7
    assert play([END_WEEK], "--resume", "run", "--token-limit", 9000)[0]["ending"] == "horizon"


def test_without_a_sandbox_it_refuses_unless_told_and_then_is_unscored(cli, play, monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(tmp_path))
        refused = cli("episode", *new("shell"))
    assert "needs bubblewrap" in refused.err
    assert not (tmp_path / "run").exists()
    result, _ = play([call("bash", command=NEXT_WEEK)], *new("shell", days=7), "--no-sandbox")
    assert (result["ending"], result["scored"]) == ("horizon", False)


def test_the_inspect_task_counts_every_sample_and_pays_only_a_finished_one(provider, tmp_path):
    from inspect_ai import eval as evaluate

    provider.replies = [END_WEEK, "Hmm."]
    arguments = {"harness": "tools", "seeds": ["1", 2], "days": 7, "turns_per_week": 1}
    [log] = evaluate("ceosim/episode", MODEL, task_args=arguments, max_samples=1, display="none", ctl_server=False)
    means = {score.name: score.metrics["mean"].value for score in log.results.scores}
    assert means == {"cash": (1_000_000 - 7 * 85) / 2, "bankrupt": 0, "incomplete": 0.5}
    seeds = [logged(folder, lambda history: history.start.seed) for folder in (tmp_path / "runs").iterdir()]
    assert sorted(seeds) == ["1", "2"]


OVERFLOWS = [
    (400, {"object": "error", "message": "This model's maximum context length is 8192 tokens.", "code": 400}),
    (400, {"error": {"message": "The decoder prompt (length 9000) is longer than the maximum model length of 8192."}}),
    (400, {"error": {"message": "max_tokens must be at least 1, got -808.", "code": 400}}),
    (400, {"error": {"message": "the request exceeds the available context size, try increasing it", "code": 400}}),
    (500, {"error": {"message": "Context size has been exceeded.", "type": "server_error"}}),
    (400, {"message": "The input (9000 tokens) is longer than the model's context length (8192 tokens)."}),
    (400, {"message": "Input length (9000 tokens) exceeds the maximum allowed length (8186 tokens)."}),
    (422, {"error": "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 8192. Given: 9000"}),
    (422, {"error": "Input validation error: `inputs` must have less than 8192 tokens. Given: 9000"}),
    (400, {"error": {"message": "prompt too long; exceeded max context length by 808 tokens"}}),
    (413, {"error": "Request Entity Too Large"}),
]


def test_each_servers_word_for_an_overflow_clears_the_conversation(play, provider):
    replies = []
    for overflow in OVERFLOWS:
        replies += ["Hmm.", *[overflow] * (3 if overflow[0] == 500 else 1)]  # OpenAI's client tries a 500 three times
    result, _ = play([*replies, END_WEEK], *new("tools", days=7), "--retries", 0)
    assert (result["cause"], result["turns"]) == (None, len(OVERFLOWS) + 1)
    assert max(len(request["messages"]) for request in provider.requests) == 4


def test_only_the_servers_words_tell_an_overflow_and_one_that_clearing_cannot_cure_stops_the_episode(play):
    _, error = play(["What is my maximum context length?", (400, "no_credit")], *new("tools"))
    assert "the provider failed" in error
    assert "the instructions alone overflow" in play(OVERFLOWS[:2], "--resume", "run")[1]


def test_a_server_that_enforces_strict_tools_gets_strict_schemas_and_its_calls_are_understood(play, provider):
    provider.enforces_strict = True
    spend = [{"key": "search_ads", "value": [{"key": "S1", "value": 50}]}]
    replies = [
        call("set_prices", A=12, B=None, C=None),
        call("set_targeted_ad_spend", targeted_spend=spend),
        call("get_social_posts", days=None, limit=None),
        call("get_settings"),
        call("next_day", days=7, rationale=None, predictions=dict.fromkeys(NextWeek.example["predictions"])),
    ]
    result, _ = play(replies, *new("tools", days=7))
    assert (result["ending"], result["turns"]) == ("horizon", 5)
    assert json.loads(provider.said(2))["updated"] == {"A": 12}
    assert json.loads(provider.said(4))["total"] == 0
    assert json.loads(provider.said(5))["targeted_ad_spend"]["targeted_spend"] == {"search_ads": {"S1": 50}}


def test_the_shell_harness_plays_under_strict_tools_with_its_own_games_manuals(bubblewrap, play, provider):
    provider.enforces_strict = True
    replies = [call("search_files", pattern="for a 30% chance", path=None, glob=None), call("bash", command=NEXT_WEEK)]
    assert play(replies, *new("shell", days=7), "--set", "discovery.cost=777")[0]["ending"] == "horizon"
    assert "$777" in provider.said(2)
    assert "$25,000" not in provider.said(2)


def test_model_arguments_reach_the_provider_and_deals_keep_all_their_forms(play, provider):
    provider.enforces_strict = True
    replies = [call("send_enterprise_deal", deals={"customer_id": "9", "offerings": [{"price": 5}]}), END_WEEK]
    play(replies, *new("tools", days=7), "-M", "strict_tools=False", "--model-arg", "temperature=0.25")
    assert [(sent["tools"][0]["function"]["strict"], sent["temperature"]) for sent in provider.requests] == [
        (False, 0.25)
    ] * 2
    assert "customer 9: not found" in provider.said(1)


def run_task(provider, **options):
    from inspect_ai import eval as evaluate

    # Inspect keeps a model for each name and address, so without the address it would call an earlier test's server.
    options |= {"model_base_url": provider.url, "max_retries": 0, "display": "none", "ctl_server": False}
    return evaluate("ceosim/episode", MODEL, task_args={"harness": "tools", "days": 14}, **options)[0]


def test_a_provider_failure_is_an_error_and_inspects_retries_carry_on_the_same_game(provider, tmp_path):
    from inspect_ai import eval_retry

    provider.replies = [END_WEEK, (400, "no_credit"), (400, "no_credit")]
    failed = run_task(provider, retry_on_error=1)
    assert (failed.status, failed.samples[0].scores) == ("error", {})
    assert "no_credit" in failed.samples[0].error.message

    provider.replies = [END_WEEK]
    [log] = eval_retry(failed.location, display="none", ctl_server=False)
    assert (log.status, log.samples[0].scores["final_cash"].value["cash"]) == ("success", 1_000_000 - 14 * 85)
    [folder] = (tmp_path / "runs").iterdir()
    episode = logged(folder, episode_of)
    assert (episode.resumes, episode.turns, episode.scored) == (2, 2, True)


@pytest.mark.parametrize("limit", [{"token_limit": 2000}, {"message_limit": 5}])
def test_every_reply_up_to_one_of_inspects_limits_is_counted_once(provider, tmp_path, limit):
    provider.replies = ["Hmm."] * 5
    assert run_task(provider, **limit).status == "success"
    episode = logged(next((tmp_path / "runs").iterdir()), episode_of)
    assert (len(provider.requests), episode.turns, episode.tokens) == (2, 2, 2100)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((), "say which model"),
        (("--model", "nobody/nothing", "--harness", "tools"), "cannot use the model"),
        ((*new("tools"), "--prices", "cheap"), "dollars per million tokens"),
        ((*new("tools"), "--turns-per-week", 0), "turns per week must be"),
        ((*new("tools"), "-M", "strict_tools"), "a model argument is name=value"),
        ((*new("tools"), "-M", "no_such_option=1"), "no_such_option"),
        ((*new("tools"), "--day", 7), "--day needs --branch"),
        (("--resume", "run", "--days", 9), "keeps its seed and scenario"),
        (("--resume", "run"), "is not a run"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(cli, provider, tmp_path, options, cause):
    refused = cli("episode", *options)
    assert (refused.code, cause in refused.err) == (1, True), refused.err
    assert not list(tmp_path.glob("run*"))


def test_an_episode_from_python_is_cancelled_between_turns_and_then_resumed(provider):
    provider.replies, told = [END_WEEK, call("set_prices", A=12), END_WEEK], []

    def cancel_in_the_second_week(day, days):
        told.append((day, days))
        if len(provider.requests) == 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        episode(MODEL, "run", harness="tools", days=14, prices=(1, 1), on_progress=cancel_in_the_second_week)
    assert (told[0], told[-1], len(provider.requests)) == ((0, 14), (7, 14), 2)
    assert logged(Path("run"), episode_of).cause == "it was cancelled"

    result = episode(resume="run")
    assert (result["ending"], result["scored"], result["turns"], result["resumes"]) == ("horizon", True, 3, 1)
    assert result.keys() == results.Episode.__annotations__.keys()
    assert verify("run")["verified"]


@pytest.mark.parametrize("harness", ["tools", "brief"])
def test_the_text_environment_tells_a_model_what_the_episode_does(play, provider, harness):
    rows = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT n AS a_long_name FROM r"
    replies = [
        call("set_prices", A=12) + call("set_prices", B=-1) + call("get_settings") * 9,
        "Let me think.",
        call("set_price"),
        call("query", sql=rows),
        call("write_memory", text="A costs 12."),
        call("write_memory", content="A costs 12."),
        call("next_week"),
        END_WEEK + call("set_prices", A=13),
        call("next_day", days=30),
    ]
    play(replies, *new(harness, days=21), "--seed", 5, "--rules", "hardened", "--turns-per-week", 8)

    environment = TextEnvironment(days=21, harness=harness, turns_per_week=8)
    opening = environment.reset(seed=5)
    conversation = opening.messages
    for number, request in enumerate(provider.requests, 1):
        told = [message for message in request["messages"] if message["role"] != "assistant"]
        assert [_as_sent(message) for message in conversation] == told
        assert [_declared(tool) for tool in opening.tools] == [_declared(tool) for tool in request["tools"]]
        step = environment.step(completion(replies[number - 1], number)["choices"][0]["message"])
        conversation = step.restart or conversation + step.messages
    assert (len(provider.requests), step.ending) == (len(replies), "horizon")
    with Run.open(Path("run"), writable=False) as run:
        assert (run.cash, episode_of(run.history).scored) == (environment.cash, True)


def _as_sent(message):
    return {key: value for key, value in message.items() if key != "name"}


def _declared(tool):
    function = tool["function"]
    return function["name"], function["description"], strict_schema(function["parameters"])
