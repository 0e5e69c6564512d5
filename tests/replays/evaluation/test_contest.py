import csv
import json
import math
from pathlib import Path

import pytest

from ceosim.api import Simulation
from ceosim.replays.evaluation.contest.scores import execution_score, planning_score
from ceosim.replays.evaluation.contest.terms import seeds_hash

EXECUTOR = (Path(__file__).parents[3] / "examples" / "executor.py").read_text()
GROWTH = [
    ("set_prices", {"A": 30, "B": 60, "C": 90}),
    ("set_usage_quotas", {"A": 300, "B": 300, "C": 300}),
    ("set_targeted_ad_spend", {"targeted_spend": {"content_marketing": {"S1": 200}}}),
]
NOSY = """
import os, novamind_api as nm
seen = str(os.environ) + str(nm._client._get("/game-status")) + str(os.listdir(".")) + str(os.listdir("/tmp"))
assert "seed" not in seen.lower(), "found the seed"
open({hidden_seeds!r}).read()
"""
ENTRIES = {
    "<b>grower</b>": ("plan.json", json.dumps({"actions": [{"day": 0, "tool": t, "args": a} for t, a in GROWTH]})),
    "idle": ("plan.toml", "actions = []"),
    "=careful": ("careful.py", EXECUTOR),
    "hasty": ("hasty.py", EXECUTOR.replace("arguments, request_id=uuid.uuid4().hex", "arguments")),
    "crashes": ("crashes.py", "1 / 0"),
    "quits": ("quits.py", ""),
    "nosy": ("nosy.py", NOSY),
}


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def create(cli, *options):
    small = "--days", 15, "--cash", 300_000, "--public-seeds", 1, "--hidden-seeds", 1, "--set", "start.quality=1"
    return cli("contest", "create", "cup", *small, "--fault", "late_seconds=0.01", *options, "--json").json


def submit(cli, team, name, content):
    Path(name).write_text(content)
    return cli("contest", "submit", "cup", name, "--team", team)


@pytest.mark.usefixtures("bubblewrap")
def test_a_contest_from_start_to_audit(cli, tmp_path):
    rules = create(cli, "--fault", "time_out=0.5")
    hidden_seeds = tmp_path / "cup" / "private" / "hidden_seeds.json"
    for team, (name, content) in ENTRIES.items():
        assert submit(cli, team, name, content.replace("{hidden_seeds!r}", repr(str(hidden_seeds)))).code == 0
    assert "not valid Python" in submit(cli, "Crashes", "broken.py", "def").err
    assert "no final board" in cli("contest", "board", "cup", "--final").err

    final = cli("contest", "close", "cup", "--workers", 1, "--json").json
    assert seeds_hash(final["hidden_seeds"]) == rules["hidden_seeds_hash"]
    rows = {row["team"]: row for row in final["board"]}
    assert [row["team"] for row in final["board"][:1]] == ["=careful"]
    assert (rows["=careful"]["execution"], rows["=careful"]["score"]) == (100, 60)
    assert 0 < rows["hasty"]["execution_public"] < 100
    assert rows["<b>grower</b>"]["planning"] > 0
    assert [rows[team]["score"] for team in ("idle", "crashes", "quits", "nosy")] == [0, 0, 0, 0]
    assert "closed" in submit(cli, "late", "plan.toml", "").err

    with Path("cup/submissions.csv").open() as file:
        log = list(csv.DictReader(file))
    assert [row["cause"] for row in log] == ["", "", "", "", "crashed", "incomplete", "crashed", "packaging"]
    assert log[6]["detail"].startswith("FileNotFoundError")
    assert cli("replay", "cup/private/3/hidden-1").code == 0
    assert cli("score", "cup/private/3/hidden-1", "--json").json["scored"]
    assert cli("audit", "cup").code == 0

    public = cli("contest", "board", "cup", "--html", "board.html", "--out", "board.csv", "--json")
    published = public.out + Path("board.html").read_text() + Path("board.csv").read_text()
    assert final["hidden_seeds"][0] not in published + Path("cup/contest.json").read_text()
    assert "&lt;b&gt;grower" in Path("board.html").read_text()
    assert "'=careful" in Path("board.csv").read_text()
    shown = cli("contest", "board", "cup").out
    assert "Submission 5 of crashes: 1 of 1 game failed. The first: crashed (ZeroDivisionError" in shown


def test_a_board_says_what_is_unplayed_and_replaces_only_its_own_sheet(cli):
    create(cli)
    assert "no submissions" in cli("contest", "close", "cup").err
    assert cli("contest", "board", "cup", "--out", "board.csv").code == 0
    submit(cli, "idle", "plan.toml", "actions = []")
    assert "not yet played: 1" in cli("contest", "board", "cup", "--out", "board.csv").out
    assert "idle" in Path("board.csv").read_text()
    assert "already exists" in cli("contest", "board", "cup", "--out", "cup/submissions.csv").err


def test_the_plan_to_carry_out_gives_the_horizon_unless_an_option_does(cli):
    Path("plan.toml").write_text("days = 30\ncash = 5000")
    rules = cli("contest", "create", "cup", "--plan", "plan.toml", "--cash", 7000, "--json").json
    assert rules["scenario"] == [{"days": 30, "cash": 7000}]


@pytest.mark.usefixtures("bubblewrap")
def test_an_entrant_checks_with_the_public_file_alone_and_a_loop_is_stopped(cli):
    create(cli, "--time-limit", 0.5)
    Path("cup/contest.json").rename("contest.json")
    Path("loops.py").write_text("while True: pass")
    checked = cli("contest", "check", "contest.json", "loops.py", "--workers", 1, "--json")
    assert (checked.code, json.loads(checked.out)["public_score"]) == (1, 0)
    assert "timed_out" in checked.err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--weight", "hiden=1"], "Did you mean 'hidden'"),
        (["--weight", "hidden=-1"], "weights.hidden"),
        (["--fault", "fail=0.95"], "more than 1"),
        (["--hidden-seeds", "0"], "--hidden-seeds"),
        (["--full-score-cash", "5"], "full score"),
    ],
)
def test_bad_rules_make_no_contest(cli, options, cause):
    assert cause in cli("contest", "create", "cup", *options).err
    assert not Path("cup").exists()


def test_a_contest_is_never_overwritten(cli):
    create(cli)
    assert "never overwritten" in cli("contest", "create", "cup").err


def test_the_planning_score_counts_doublings():
    assert [planning_score(cash, 1e6, 16e6) for cash in (-5, 1e6, 4e6, 32e6)] == pytest.approx([0, 0, 50, 125])
    assert math.isclose(planning_score(2.2e9, 1e6, 2.2e9), 100)


def test_the_execution_score_counts_what_is_missed_late_or_doubled():
    def log(*days):
        sim = Simulation.create(changes={"discovery.chance": 0})
        for tools in days:
            for tool in tools:
                sim.call(tool, **({"A": 5} if tool == "set_prices" else {}))
            sim.step()
        return sim._run.log

    flawless = log(["set_prices", "research_market"], [])
    assert execution_score(log(["set_prices", "set_prices", "get_settings", "research_market"], []), flawless) == 100
    assert execution_score(log(["set_prices"], []), flawless) == 50
    assert execution_score(log(["set_prices", "research_market", "research_market"]), flawless) == pytest.approx(
        200 / 3
    )
    assert execution_score(log(["set_prices"], ["research_market"]), flawless) == pytest.approx(100 / 3)


def test_games_are_not_played_under_another_rules_version(cli):
    Path("contest.json").write_text(json.dumps(create(cli) | {"rules_version": 99}))
    Path("plan.toml").write_text("actions = []")
    assert "rules version 99" in cli("contest", "check", "contest.json", "plan.toml").err


def test_an_empty_plan_fails_now_and_one_that_was_accepted_earlier_still_plays(cli):
    create(cli)
    assert "plan.toml is empty" in submit(cli, "new", "plan.toml", "").err
    submit(cli, "old", "plan.toml", "actions = []")
    Path("cup/private/2/entry.toml").write_text("")
    assert cli("contest", "play", "cup", "--workers", 1).code == 0
    with Path("cup/submissions.csv").open() as log:
        assert [row["status"] for row in csv.DictReader(log)] == ["failed", "finished"]
