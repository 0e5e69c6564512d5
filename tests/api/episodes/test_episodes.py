import json
import shutil

import anyio
import pytest
from stub_provider import call, stub_provider

from ceosim.domain.notes.journal import NextWeek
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
        yield server


@pytest.fixture
def play(cli, provider):
    """Returns the printed result, and the error line."""

    def episode(replies, *options):
        provider.replies, provider.requests = list(replies), []
        finished = cli("episode", "--json", *options)
        result = json.loads(finished.out)
        assert finished.code == (result["ending"] == "incomplete")
        return result, finished.err

    return episode


def new(harness, days=14):
    return "--model", MODEL, "--harness", harness, "--days", days, "--out", "run"


def logged(folder, read):
    with Run.open(folder, writable=False) as run:
        return read(run.history)


def test_a_whole_episode_in_the_sandbox_outlasts_a_faulty_provider_and_replays(
    bubblewrap, play, provider, cli, tmp_path
):
    script = "import novamind_api as nm\nprint(nm.pricing.set_prices(A=12)['current'], nm.vars.current_day)"
    replies = [
        *(429, call("write_file", path="open.py", content=script)),
        *(500, call("bash", command="./novamind-operation python open.py; echo oops >&2; exit 3")),
        [("bash", '{"command": "ls')],
        call("fire_everyone"),
        call("bash", script="ls"),
        "Let me think.",
        call("write_file", path="MEMORY.md", content="A costs 12.") + call("bash", command="touch skipped"),
        call("bash", command=f"env; cat {tmp_path}/run/log.sqlite"),
        call("bash", command=NEXT_WEEK),
        call("bash", command=f"echo ' Then B.' >> MEMORY.md; {NEXT_WEEK}; echo Last. > MEMORY.md; {NEXT_WEEK}"),
    ]
    result, _ = play(replies, *new("shell", days=17), "--prices", "2,10,0.5")

    assert result | {"cash": None} == {
        **{"run": "run", "model": MODEL, "harness": "shell", "scored": True, "first_day": 0, "resumes": 0},
        **{"day": 17, "ending": "horizon", "cause": None, "cash": None},
        **{"turns": 10, "input_tokens": 10_000, "output_tokens": 500, "cost_dollars": pytest.approx(0.019)},
    }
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


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((), "say which model"),
        (("--model", "nobody/nothing", "--harness", "tools"), "cannot use the model"),
        ((*new("tools"), "--prices", "cheap"), "dollars per million tokens"),
        ((*new("tools"), "--turns-per-week", 0), "turns per week must be"),
        ((*new("tools"), "--day", 7), "--day needs --branch"),
        (("--resume", "run", "--days", 9), "keeps its seed and scenario"),
        (("--resume", "run"), "is not a run"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(cli, provider, tmp_path, options, cause):
    refused = cli("episode", *options)
    assert (refused.code, cause in refused.err) == (1, True), refused.err
    assert not list(tmp_path.glob("run*"))
