"""How much pairing narrows a what-if, and how long branching and `explain` take. Times are CPU and wall seconds."""

import argparse
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import variance

from yardstick import Yardstick, ordinary_names

from ceosim.api import Simulation
from ceosim.replays.agents.plan import PlanAgent

DECISION_DAY = 28
DECISIONS = (
    "set_prices(A=10)",
    "set_targeted_ad_spend({'content_marketing': {'S1': 120}})",
    "set_targeted_dev_spend({'S1': 1000})",
    "start_research_project(tier=1)",
)


def played(name: str) -> Simulation:
    plan = Yardstick.load(name).plan
    game = Simulation.create(days=plan.days, cash=plan.cash)
    game.play(PlanAgent(plan))
    return game


@contextmanager
def timed() -> Iterator[list[float]]:
    """The CPU time is this process's alone."""
    seconds, cpu, wall = [], time.process_time(), time.perf_counter()
    yield seconds
    seconds += [time.process_time() - cpu, time.perf_counter() - wall]


def pairing(futures: int, workers: int | None) -> None:
    """Arms with separate luck are independent, so the variance of their difference is the sum of theirs."""
    game = played("cheap_growth")
    print(f"{'decision':60}{'effect':>10}{'paired sd':>12}{'unpaired sd':>13}{'variance ratio':>16}")
    for decision in DECISIONS:
        result = game.what_if(DECISION_DAY, do=decision, futures=futures, workers=workers)
        old, new = (result[arm]["final_cash_by_future"] for arm in ("unchanged", "changed"))
        paired, unpaired = variance([b - a for a, b in zip(old, new, strict=True)]), variance(old) + variance(new)
        figures = f"{result['effect']['mean']:10,.0f}{paired**0.5:12,.0f}{unpaired**0.5:13,.0f}"
        print(f"{decision:60}{figures}{unpaired / paired:16.1f}", flush=True)


def review(name: str, game: Simulation, workers: int | None) -> None:
    with timed() as seconds:
        decisions = game.explain(workers=workers)["decisions"]
    print(f"{name:18}{len(decisions):4} decisions {seconds[0]:7.1f} CPU {seconds[1]:7.1f} wall", flush=True)


def branching(game: Simulation, scratch: Path) -> None:
    """Days just before a snapshot have the most to fold."""
    game.branch(day=0).close()
    for label, path in (("in memory", None), ("on disk", scratch / "branch")):
        times = []
        for day in sorted({*range(29, game.day, 30), game.day}):
            with timed() as seconds:
                game.branch(day, path).close()
            times.append((*seconds, day))
            shutil.rmtree(scratch / "branch", ignore_errors=True)
        cpu, _, day = max(times)
        print(f"{label}: at most {cpu:.2f} CPU (day {day}), {max(wall for _, wall, _ in times):.2f} wall", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=["pairing", "explain", "branch", "explain-baseline"])
    parser.add_argument("--futures", type=int, default=100)
    parser.add_argument("--workers", type=int, help="by default all cores; 1 makes the CPU time the whole cost")
    parser.add_argument("--baseline", type=Path, help="a saved baseline run, to save playing one")
    options = parser.parse_args()
    if "pairing" in options.parts:
        pairing(options.futures, options.workers)
    if "explain" in options.parts:
        for name in ordinary_names():
            review(name, played(name), options.workers)
    if {"branch", "explain-baseline"} & set(options.parts):
        with tempfile.TemporaryDirectory() as scratch:
            path = options.baseline or Path(scratch, "baseline")
            if not path.exists():
                with Simulation.create(path) as game:
                    game.play("baseline")
            with Simulation.open(path, read_only=True) as game:
                if "branch" in options.parts:
                    branching(game, Path(scratch))
                if "explain-baseline" in options.parts:
                    review("baseline", game, options.workers)


if __name__ == "__main__":
    main()
