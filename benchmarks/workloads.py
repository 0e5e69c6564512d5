"""The work that `against.py` times. It uses only what is public, so that it runs under any revision.

As a script, it reads the name of a workload from each line of stdin, and answers with its seconds.
"""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from ceosim.api import Simulation

YARDSTICKS = Path(__file__).parent / "yardsticks"
WEEKLY_QUERIES = json.loads((YARDSTICKS / "metrics.json").read_text())["weekly_queries"]
LEDGER_QUERY = next(sql for sql in WEEKLY_QUERIES if "FROM ledger" in sql)

_kept = TemporaryDirectory()  # runs that several rounds read


class Stopwatch:
    """Adds up the seconds of the blocks that it times. CPU seconds include those of child processes."""

    def __init__(self) -> None:
        self.seconds = 0.0

    @contextmanager
    def timing(self, clock: Callable[[], float] | None = None) -> Iterator[None]:
        clock = clock or _cpu_seconds
        started = clock()
        yield
        self.seconds += clock() - started


def _cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def _play_plan(name: str, seed: int, folder: Path | None = None, queries: bool = False) -> None:
    file = YARDSTICKS / "plans" / f"{name}.json"
    plan = json.loads(file.read_text())
    with Simulation.create(folder, seed=seed, days=plan["days"], cash=plan.get("cash"), rules="original") as game:
        while not game.outcome:
            game.play(file, until=game.day + 7 if queries else None)
            for sql in WEEKLY_QUERIES if queries else ():
                game.query(sql)


@cache
def _saved_scale() -> Path:
    _play_plan("scale", 42, folder := Path(_kept.name, "scale"))
    return folder


@cache
def _saved_baseline() -> Path:
    with Simulation.create(folder := Path(_kept.name, "baseline")) as game:
        game.play("baseline")
    return folder


@cache
def _saved_million() -> Path:
    changes = {"groups.S1.market_size": 1.0e6, "competitor.enabled": False}
    with Simulation.create(folder := Path(_kept.name, "million"), seed=2, days=200, cash=1e9, changes=changes) as game:
        game.play(YARDSTICKS / "plans" / "scale.json", until=84)
        game.marketing.set_targeted_ad_spend({"content_marketing": {"S1": 100_000}})
        while game.dashboard["individual_subscribers"] < 1e6:
            game.step()
        game.marketing.set_targeted_ad_spend({"content_marketing": {"S1": 6000}})
    return folder


def ordinary(watch: Stopwatch, folder: Path) -> None:
    """The twelve ordinary plans on seed 1, in memory."""
    names = [file.stem for file in sorted((YARDSTICKS / "plans").glob("*.json")) if file.stem != "scale"]
    with watch.timing():
        for name in names:
            _play_plan(name, 1)


def scale(watch: Stopwatch, folder: Path) -> None:
    """`scale` on seed 9, on disk."""
    with watch.timing():
        _play_plan("scale", 9, folder)


def scale_with_queries(watch: Stopwatch, folder: Path) -> None:
    """The same, with the weekly queries."""
    with watch.timing():
        _play_plan("scale", 9, folder, queries=True)


def past_days(watch: Stopwatch, folder: Path) -> None:
    """The weekly ledger query on six nearby past days of `scale`, seed 42, after a first one."""
    with Simulation.open(_saved_scale(), read_only=True) as game:
        game.query(LEDGER_QUERY, day=70)
        with watch.timing():
            for day in (71, 69, 73, 66, 77, 72):
                game.query(LEDGER_QUERY, day=day)


def commands(watch: Stopwatch, folder: Path) -> None:
    """`new`, `do`, `step`, `status` and `query` on a small run, as five processes."""
    ceosim = [sys.executable, "-P", "-c", "from ceosim.api.cli import main; raise SystemExit(main())"]
    arguments = {"new": [], "do": ["set_prices(A=12)"], "step": ["--days", "7"], "status": [], "query": [LEDGER_QUERY]}
    with watch.timing():
        for command, rest in arguments.items():
            subprocess.run([*ceosim, command, folder, *rest], check=True, capture_output=True)


def strong(watch: Stopwatch, folder: Path) -> None:
    """`strong` to day 200 on seed 42, in memory."""
    with watch.timing(), Simulation.create() as game:
        game.play("strong", until=200)


def branch(watch: Stopwatch, folder: Path) -> None:
    """Branching the saved baseline to disk on its worst day, on the clock."""
    with Simulation.open(_saved_baseline(), read_only=True) as game:
        sizes = {row["day"]: row["subscribers"] for row in game.series()}
        # Snapshots are taken on days that 30 divides, so the eve of one has the most to fold.
        worst_day = max(range(29, game.day, 30), key=lambda day: sum(sizes[day - back] for back in range(29)))
        with watch.timing(time.monotonic):
            game.branch(worst_day, folder).close()


def million(watch: Stopwatch, folder: Path) -> None:
    """A week of a million subscribers, on disk, on the clock."""
    with Simulation.open(_saved_million(), read_only=True) as parent, parent.branch(path=folder) as game:
        game.step()
        with watch.timing(time.monotonic):
            game.step(7)


def million_on_one_core(watch: Stopwatch, folder: Path) -> None:
    """The same, held to one core."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        million(watch, folder)
    finally:
        os.sched_setaffinity(0, cores)


WORKLOADS = {
    workload.__name__: workload
    for workload in (
        ordinary,
        scale,
        scale_with_queries,
        past_days,
        commands,
        strong,
        branch,
        million,
        million_on_one_core,
    )
}

if __name__ == "__main__":
    for line in sys.stdin:
        with TemporaryDirectory() as scratch:
            WORKLOADS[line.strip()](stopwatch := Stopwatch(), Path(scratch, "run"))
        print(stopwatch.seconds, flush=True)
