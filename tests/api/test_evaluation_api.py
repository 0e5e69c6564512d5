import json
import subprocess
import sys
import threading
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial

import numpy
import pandas
import psutil
import pytest

from ceosim.api import Cancelled, Refused, Simulation, SweepWarning, leaderboard, sweep, tune
from ceosim.replays.evaluation.jobs import open_pool
from ceosim.replays.evaluation.jobs.packing import Packed
from ceosim.replays.evaluation.sweeps import playing

CALLS = []


def spender(player, waste=500.0):
    player.marketing.set_daily_spend(operations=waste)


def counts_in_a_global(player):
    CALLS.append(player.day)
    spender(player, 100 * len(CALLS))


@dataclass
class Counting:
    step: int = 100
    calls = 0

    def __call__(self, player):
        type(self).calls += 1
        spender(player, self.step * self.calls)


def cash_after(waste, days=7):
    return 1_000_000 - days * (85 + waste)


@pytest.fixture(scope="module", autouse=True)
def one_warm_worker():
    """Starting a worker takes longer than all of these games."""
    with open_pool(1) as pool, pytest.MonkeyPatch.context() as patch:
        patch.setattr(playing, "open_pool", lambda *_: nullcontext(pool))
        yield


def test_rows_are_typed_in_order_and_the_same_with_a_file_or_without(tmp_path):
    agents = {"=mine": spender, "007": "baseline"}
    rows = sweep(agents, seeds=[2**100, 1], days=7)
    assert [(row["agent"], row["seed"]) for row in rows] == [(name, seed) for name in agents for seed in (2**100, 1)]
    with Simulation.create(seed=1, days=7) as alone:
        alone.play("baseline")
        assert (rows[3]["final_cash"], rows[3]["digest"], rows[3]["cause"]) == (alone.cash, alone.digest, None)
    sweep(agents, seeds=1, days=7, out=tmp_path / "r.csv")
    resumed = sweep(agents, seeds=[2**100, 1], days=7, out=tmp_path / "r.csv")
    assert resumed.played == 2
    assert [row | {"seconds": 0} for row in resumed] == [row | {"seconds": 0} for row in rows]
    assert list(rows.to_pandas().columns) == list(pandas.read_csv(tmp_path / "r.csv").columns)


def test_each_game_gets_a_fresh_copy_of_any_callable():
    agents = [counts_in_a_global, Counting, lambda player: spender(player, 100), lambda player: spender(player, 100)]
    rows = sweep([*agents, partial(spender, waste=100)], seeds=2, days=7)
    assert [row["agent"] for row in rows[::2]] == ["counts_in_a_global", "Counting", "lambda", "lambda 2", "spender"]
    assert {row["final_cash"] for row in rows} == {cash_after(100)}
    assert (CALLS, Counting.calls) == ([], 0)


def edition(source):
    names = {"__name__": "__main__"}
    exec(compile(source, f"cell-{len(source)}", "exec"), names)
    return Packed.of(names["agent"]).edition


def test_an_agents_id_follows_its_code_and_values_and_not_its_place():
    source = "LIMIT = 5\ndef helper(): return LIMIT + 1\nclass agent:\n    def __call__(self, player): return helper()"
    assert edition(source) == edition(f"# moved down\n\nUNUSED = 1\n{source}")
    changed = [source.replace(*change) for change in (("5", "6"), ("+ 1", "- 1"), ("return helper()", "helper()"))]
    assert len({edition(each) for each in (source, *changed)}) == 4


BUSY_CELL = """
import enum, logging, re, typing, numpy
from dataclasses import dataclass, field
from ceosim.api import Player
from ceosim.replays.agents.strong import Strong

class Mood(enum.Enum):
    CALM = 1

class Budget(typing.NamedTuple):
    dollars: int

WEIGHTS, DICE, LOG, WORD = numpy.arange(4), numpy.random.default_rng(1), logging.getLogger("mine"), re.compile("a+")

@dataclass(kw_only=True)
class agent(Strong):
    seen: list[int] = field(default_factory=list)

    @property
    def budget(self) -> Budget:
        return Budget(int(WEIGHTS.sum() + DICE.integers(1000)) + Mood.CALM.value + len(WORD.findall("a")))

    def __call__(self, player: Player):
        LOG.debug("playing")
        self.seen.append(super().__call__ and player)
        return self.budget.dollars
"""


@pytest.mark.parametrize("names", [{}, {"__name__": "__main__"}])
def test_what_a_notebook_may_hold_is_packed_alike_each_time(names):
    packs = []
    for _ in range(2):
        exec(BUSY_CELL, cell := dict(names))
        packs.append(Packed.of(cell["agent"]))
    assert packs[0].edition == packs[1].edition
    assert packs[0].unpacked()()(None) == packs[0].unpacked()()(None) == cell["agent"]()(None)


def test_a_cached_function_travels_with_its_code_and_without_its_cache():
    source = "import functools\n@functools.cache\ndef f(n): return n and f(n - 1) + 2\ndef agent(player): return f(3)"
    exec(source, cell := {"__name__": "__main__"})
    assert cell["agent"](None) == Packed.of(cell["agent"]).unpacked()(None) == 6
    assert Packed.of(cell["agent"]).edition == edition(source) != edition(source.replace("+ 2", "+ 1"))


def test_changed_code_is_not_mixed_into_a_file(tmp_path):
    sweep({"mine": lambda player: 1}, seeds=1, days=2, out=tmp_path / "r.csv")
    with pytest.raises(Refused, match="before its code"):
        sweep({"mine": lambda player: 2}, seeds=2, days=2, out=tmp_path / "r.csv")


def test_grids_play_every_combination_and_widen_an_earlier_file(tmp_path):
    sweep("idle", seeds=1, days=7, out=tmp_path / "r.csv")
    grids = {"parameters": {"waste": numpy.array([0, 10])}, "figures": {"cash": [1000, 2000.5]}}
    rows = sweep([spender, "idle"], seeds=1, days=7, out=tmp_path / "r.csv", **grids)
    assert [(row["agent"], row["scenario"]) for row in rows[1:3]] == [
        ("spender waste=0", "default cash=2000.5"),
        ("spender waste=10", "default cash=1000"),
    ]
    in_file = pandas.read_csv(tmp_path / "r.csv")
    assert len(in_file) == 7 and in_file.figure_cash.isna().sum() == 1
    for frame in (rows.to_pandas(), in_file[1:]):
        assert list(frame.final_cash) == list(frame.figure_cash - 7 * (85 + frame.parameter_waste.fillna(0)))


def test_a_grid_on_the_command_line_is_the_same_sweep(cli, tmp_path):
    (tmp_path / "mine.py").write_text("def act(player, waste=5): player.marketing.set_daily_spend(operations=waste)")
    agent, out = f"{tmp_path}/mine.py:act", tmp_path / "r.csv"
    grids = "--param", "waste=0, 10", "--vary", "competitor.enabled=True,false"
    done = cli("sweep", "--agent", agent, *grids, "--seeds", 1, "--days", 7, "--out", out, "--json").json
    assert done["played"] == 4 and "gave identical games" in done["warnings"][0]
    with pytest.warns(SweepWarning, match="'default competitor.enabled=false' and 'default competitor.enabled=true'"):
        rows = sweep(agent, 1, 7, parameters={"waste": [0, 10]}, figures={"competitor.enabled": [True, False]}, out=out)
    assert rows.played == 0
    assert leaderboard(out)["warnings"] == rows.warnings
    assert "gave identical games" in cli("leaderboard", out).out


def test_scenarios_that_differ_give_no_warning_and_a_repeated_one_does():
    assert sweep("idle", 1, 7, scenarios=["default", {"cash": 5000}]).warnings == []
    with pytest.warns(SweepWarning, match="'a' and 'b' have identical figures"):
        assert len(sweep("idle", 1, 7, scenarios={"a": "default", "b": {"cash": 1_000_000}})) == 1


def test_series_and_runs_are_kept_on_request_even_for_games_that_have_their_rows(tmp_path):
    again = partial(sweep, "baseline", seeds=2, days=14, out=tmp_path / "r.csv")
    with pytest.raises(Refused, match="kept no series"):
        again().series()
    before = (tmp_path / "r.csv").read_bytes()
    assert [again(keep=keep).played for keep in ("series", "series", "runs", "series")] == [2, 0, 2, 0]
    assert (tmp_path / "r.csv").read_bytes() == before
    rows = again(keep="runs")
    with Simulation.open(rows[1]["run"], read_only=True) as kept:
        assert kept.digest == rows[1]["digest"]
        played = {"agent": "baseline", "scenario": "default", "seed": 2, "rules": "standard", "days": 14}
        assert rows.series()[15:] == [played | day for day in kept.series()]
        assert leaderboard(kept)["boards"][0]["standings"][0]["best"] == kept.cash


def test_a_leaderboard_is_the_same_from_rows_a_frame_and_a_file(cli, tmp_path):
    with pytest.warns(SweepWarning, match="2 of 4 games failed.*ZeroDivisionError"):
        rows = sweep([spender, lambda player: 1 / 0], seeds=2, days=7, out=tmp_path / "r.csv")
    found = leaderboard(rows)
    assert found == leaderboard(rows.to_pandas()) == leaderboard(tmp_path / "r.csv") == leaderboard(rows[:1], rows[1:])
    assert json.loads(json.dumps(found)) == cli("leaderboard", tmp_path / "r.csv", "--json").json
    assert list(found.to_pandas()["median"]) == [cash_after(500), 0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"agents": []}, "at least one agent"),
        ({"agents": [3]}, "an agent is a function"),
        ({"agents": partial(spender, waste=threading.Lock())}, "cannot be copied"),
        ({"seeds": 0}, "a count of seeds"),
        ({"seeds": range(10**12)}, "at most 100,000"),
        ({"parameters": {"wast": [1]}}, "Did you mean 'waste'"),
        ({"parameters": {"waste": ["lots"]}}, "must be a number"),
        ({"parameters": {"waste": []}}, "no values"),
        ({"parameters": {"waste": range(1000)}, "figures": {"cash": range(1, 1000)}}, "past the limit"),
        ({"figures": {"competitor.enable": [True]}}, "Did you mean 'enabled'"),
        ({"figures": ["days=7,14"], "days": 7}, "by itself and in the grid"),
        ({"keep": "run"}, "Did you mean 'runs'"),
    ],
)
def test_bad_input_is_refused_before_any_game(tmp_path, arguments, cause):
    with pytest.raises(Refused, match=cause):
        sweep(**{"agents": spender, "out": tmp_path / "r.csv"} | arguments)
    assert not (tmp_path / "r.csv").exists()


def test_cancelling_ends_the_workers_and_keeps_the_finished_games(tmp_path, monkeypatch):
    def stop_after_two(done, total):
        seen.append((done, total))
        if done == 2:
            raise Cancelled

    seen, others = [], set(psutil.Process().children())
    again = partial(sweep, "idle", seeds=5, days=7, keep="runs", out=tmp_path / "r.csv", workers=1)
    with monkeypatch.context() as patch, pytest.raises(Cancelled) as stopped:
        patch.setattr(playing, "open_pool", open_pool)
        again(on_progress=stop_after_two)
    assert seen == [(0, 5), (1, 5), (2, 5)]
    assert set(psutil.Process().children()) <= others
    assert [row["seed"] for row in stopped.value.rows] == [1, 2]
    assert not list(tmp_path.rglob("*.draft"))
    assert again().played == 3


UNGUARDED = """
import neighbour
from ceosim.api import sweep
WORDS = {"a", "b", "c", "d"}
class Mine:
    def __call__(self, player):
        player.marketing.set_daily_spend(operations=neighbour.WASTE * len(WORDS))
rows = sweep(Mine, seeds=1, days=7, out="r.csv")
print(rows.played, rows[0]["final_cash"])
"""


def test_a_program_without_a_main_guard_plays_and_another_process_resumes_it(tmp_path):
    (tmp_path / "neighbour.py").write_text("WASTE = 25")
    (tmp_path / "script.py").write_text(UNGUARDED)
    for arguments, played in ((("-c", UNGUARDED), 1), (("script.py",), 0)):
        printed = subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, text=True)
        assert printed == f"{played} {float(cash_after(100))}\n"


def test_tuning_takes_a_class_and_leaves_it_as_it_was():
    seen = []
    found = tune(
        Counting, {"step": (0, 200)}, trials=6, seeds=2, held_out=[8], days=4, on_progress=lambda *at: seen.append(at)
    )
    step = found["best"]["parameters"]["step"]
    assert step < found["defaults"]["step"] == 100
    assert found["held_out"]["tuned"]["cash_by_seed"] == {8: cash_after(step, 4)}
    assert found["trials"].to_pandas().mean_cash.max() == cash_after(step, 4)
    assert (seen, Counting.calls) == ([(done, 6) for done in range(7)], 0)
