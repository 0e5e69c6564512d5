import importlib
import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pandas
import pytest

from ceosim.api import Simulation
from ceosim.api.cli import main
from ceosim.replays.evaluation.audit.log_file import read_log
from ceosim.replays.evaluation.jobs import open_pool
from ceosim.replays.evaluation.results.growing_file import open_results
from ceosim.replays.evaluation.sweeps.entrant import Entrant
from ceosim.replays.evaluation.sweeps.sweep import parse_seeds

GRID = ("--agent", "idle", "baseline", "--seeds", "2", "--scenario", "default", "hard", "--days", "28")


@pytest.fixture(scope="module", autouse=True)
def one_warm_worker():
    """Starting a worker takes longer than all of these games."""
    with open_pool(1) as pool, pytest.MonkeyPatch.context() as patch:
        command = importlib.import_module("ceosim.replays.evaluation.sweeps.playing")
        patch.setattr(
            command, "open_pool", lambda _, cluster: open_pool(None, cluster) if cluster else nullcontext(pool)
        )
        yield


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    path = tmp_path_factory.mktemp("sweep") / "results.csv"
    assert main(["sweep", *GRID, "--out", str(path)]) == 0
    return path


def digests(path):
    return sorted(pandas.read_csv(path)[["agent", "scenario", "seed", "digest"]].itertuples(index=False))


def test_a_row_is_the_game_that_would_be_played_alone(finished):
    rows = pandas.read_csv(finished).set_index(["agent", "scenario", "seed"])
    assert len(rows) == 8 and rows.index.is_unique
    with Simulation.create(seed=2, days=28, scenario="hard") as alone:
        alone.play("baseline")
        row = rows.loc["baseline", "hard", 2]
        assert (row.digest, row.final_cash, row.score) == (alone.digest, alone.cash, alone.cash)
        assert row.behaviour_tool_entropy_bits == pytest.approx(alone.score()["tool_entropy_bits"])


@pytest.mark.parametrize(("bytes_lost", "played"), [(0, 4), (1, 4), (2, 4), (3, 5), (150, 5)])
def test_a_sweep_cut_short_plays_only_the_rest(cli, finished, tmp_path, bytes_lost, played):
    kept = b"".join(finished.read_bytes().splitlines(keepends=True)[:5])
    (path := tmp_path / "results.csv").write_bytes(kept[: len(kept) - bytes_lost])
    assert cli("sweep", *GRID, "--out", path, "--json").json["played"] == played
    assert digests(path) == digests(finished)


def test_a_crash_counts_as_zero_and_can_be_retried(cli, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from pathlib import Path\n"
        "def act(player):\n"
        "    if player.day == 14 and not Path(__file__).with_name('mended').exists():\n"
        "        raise ValueError('no\\nluck')\n"
    )
    command = "sweep", "--agent", f"{tmp_path}/mine.py:act", "idle", "--seed", 5, "--days", 21, "--out", tmp_path / "r"
    assert "mine:act, default, seed 5: ValueError: no luck" in cli(*command).out
    row = pandas.read_csv(tmp_path / "r").iloc[0]
    assert (row.status, row.score, row.survival_days) == ("crashed", 0, 14)
    (tmp_path / "mended").touch()
    assert cli(*command, "--json").json["played"] == 0
    assert cli(*command, "--retry-failed", "--json").json["played"] == 1
    assert list(pandas.read_csv(tmp_path / "r").status) == ["horizon", "horizon"]

    (tmp_path / "mine.py").write_text("def act(player): pass")
    assert "before its code or --every changed" in cli(*command).err
    assert "Did you mean 'act'?" in cli("sweep", "--agent", f"{tmp_path}/mine.py:acts", "--out", tmp_path / "r").err


def test_agents_do_not_get_each_others_modules(cli, tmp_path):
    for name, dollars in (("thrifty", 0), ("lavish", 1000)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "budget.py").write_text(f"DOLLARS = {dollars}")
        (tmp_path / name / "agent.py").write_text(
            "from budget import DOLLARS\ndef act(player): player.marketing.set_daily_spend(development=DOLLARS)"
        )
    agents = [f"{name}={tmp_path}/{name}/agent.py:act" for name in ("thrifty", "lavish")]
    assert cli("sweep", "--agent", *agents, "--seeds", 1, "--days", 7, "--out", tmp_path / "r").code == 0
    thrifty, lavish = pandas.read_csv(tmp_path / "r").final_cash
    assert thrifty - lavish == 7000


def test_audit_reads_the_results(finished):
    wanted = {"team", "status", "public_score", "seconds", "behaviour_turns_per_week", "mode_invented_tool"}
    assert wanted <= set(read_log([finished]).columns)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--agent", "basline"), "Did you mean 'baseline'?"),
        (("--agent", "idle", "IDLE=random"), "two agents are called 'idle'"),
        (("--seeds", "0"), "takes a count"),
        (("--seeds", "9-3"), "takes a count"),
        (("--seeds", "10000000000"), "past the limit"),
        (("--time-limit", "nan"), "a time limit is above 0"),
    ],
)
def test_bad_input_is_refused_before_any_game(cli, tmp_path, arguments, cause):
    assert cause in cli("sweep", *arguments, "--out", tmp_path / "r").err
    assert not (tmp_path / "r").exists()


def test_only_a_sweeps_own_file_is_added_to(cli, finished, tmp_path):
    for text in ("my notes", " \n", finished.read_text().replace(",", ";")):
        (tmp_path / "r").write_text(text)
        assert "nothing is added" in cli("sweep", *GRID, "--out", tmp_path / "r").err
        assert (tmp_path / "r").read_text() == text
    with open_results(shutil.copy(finished, tmp_path / "busy")):
        assert "another sweep is writing" in cli("sweep", *GRID, "--out", tmp_path / "busy").err


def test_seeds():
    assert parse_seeds("3") == [1, 2, 3]
    assert parse_seeds("7, 10-12,11") == [7, 10, 11, 12]


def test_the_ablations_share_the_default_game_and_are_charted(cli, tmp_path):
    done = cli("sweep", "--ablations", "--agent", "idle", "--seeds", 1, "--days", 20, "--out", tmp_path / "a.csv")
    rows = pandas.read_csv(tmp_path / "a.csv")
    assert sorted(rows[rows.scenario == "default"].days) == [2, 5, 10, 20]
    assert len(rows) == rows.scenario_id.nunique() == 9
    assert "a-ablations.html" in done.out
    assert (tmp_path / "a-ablations.html").read_text().count("<svg") == 2


def test_an_agent_whose_file_is_gone_is_played_from_its_copy(tmp_path):
    (tmp_path / "mine.py").write_text("def act(player): return 3")
    entrant = Entrant.parse(f"{tmp_path}/mine.py:act", 7)
    (tmp_path / "mine.py").unlink()
    with entrant.loaded(1) as agent:
        assert agent(None) == 3


def written(path):
    deadline = time.monotonic() + 300
    while not (path.exists() and path.read_text().endswith("}")):
        assert time.monotonic() < deadline, f"{path} never appeared"
        time.sleep(0.02)
    return json.loads(path.read_text())


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, and its two workers by process id."""
    started = {}

    def start(program, *arguments):
        loopback = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        command = sys.executable, "-m", f"distributed.cli.{program}", *loopback, *arguments
        process = subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"ON_CLUSTER": "1"})
        started[process.pid] = process

    try:
        start("dask_scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        address = written(tmp_path / "scheduler.json")["address"]
        for _ in range(2):
            start("dask_worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", ".")
        yield address, started
    finally:
        for process in started.values():
            process.kill()
            process.wait()


STALLS_ONCE = """
import json, os, time
from pathlib import Path
from ceosim.replays.agents.baseline import baseline

def act(player):
    if "ON_CLUSTER" in os.environ and player.day == 21:
        try:
            with Path(__file__).with_name("stalled.json").open("x") as file:
                json.dump({"worker": os.getppid()}, file)
        except FileExistsError:
            pass
        else:
            time.sleep(600)
    baseline(player)
"""


def test_a_cluster_that_loses_a_worker_in_mid_game_gives_the_local_digests(cli, cluster, finished, tmp_path):
    address, processes = cluster
    (tmp_path / "stalls.py").write_text(STALLS_ONCE)
    grid = [f"baseline={tmp_path}/stalls.py:act" if word == "baseline" else word for word in GRID]
    with ThreadPoolExecutor() as background:
        killing = background.submit(lambda: processes[written(tmp_path / "stalled.json")["worker"]].kill())
        done = cli("sweep", *grid, "--cluster", address, "--out", tmp_path / "r.csv", "--json")
        assert done.json["statuses"] == {"horizon": 8}
        killing.result()
    assert [process.poll() for process in processes.values()].count(None) == 2
    assert digests(tmp_path / "r.csv") == digests(finished)


def test_a_game_that_hangs_gets_its_row(cli, tmp_path):
    (tmp_path / "mine.py").write_text("def act(player):\n    while True: pass")
    cli("sweep", "--agent", f"{tmp_path}/mine.py:act", "--seeds", 1, "--time-limit", 0.5, "--out", tmp_path / "r")
    row = pandas.read_csv(tmp_path / "r").iloc[0]
    assert (row.status, row.score, row.cause) == ("timed_out", 0, "time limit")
