"""How much pairing narrows a what-if, how long branching and `explain` take, and whether planted mistakes are found.

Times are CPU and wall seconds.
"""

import argparse
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import variance

from yardstick import Yardstick, ordinary_names

from ceosim.api import Player, Simulation
from ceosim.domain.scenario.building import build_scenario
from ceosim.replays.agents.plan import PlanAgent
from ceosim.replays.agents.strong import Strong
from ceosim.replays.evaluation.tuning.scaling import scale_market
from ceosim.replays.run.run import Run

DECISION_DAY = 28
DECISIONS = (
    "set_prices(A=10)",
    "set_targeted_ad_spend({'content_marketing': {'S1': 120}})",
    "set_targeted_dev_spend({'S1': 1000})",
    "start_research_project(tier=1)",
)
MISTAKES = (  # the day, the tool and its arguments
    (180, "set_promotion", {"global_promotion": 100}),
    (210, "set_daily_spend", {"development": 2_000_000}),
    (240, "set_prices", {"A": 1, "B": 1, "C": 1}),
    (270, "set_usage_quotas", {"A": 1, "B": 1, "C": 1}),
    (330, "set_model_tiers", {"A": 1, "B": 1, "C": 1}),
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


def erring(agent: Strong, day: int, tool: str, arguments: dict[str, int], player: Player) -> int:
    days_to_wait = agent(player)
    if player.day == day:
        player.call(tool, **arguments)
    return days_to_wait


def planted_mistakes(workers: int | None) -> None:
    """Each mistake follows one of `strong`'s decisions, in a tenth of the market, and stands until it is put right."""
    scenario = scale_market(build_scenario(), 0.1)
    for day, tool, arguments in MISTAKES:
        game = Simulation(Run.create(scenario, 1))
        game.play(partial(erring, Strong(), day, tool, arguments))
        found = game.explain(mistakes=True, budget_seconds=60, workers=workers)["mistakes"]
        ranks = [rank for rank, row in enumerate(found, 1) if (row["day"], row["tool"]) == (day, tool)]
        verdict = f"ranks {ranks[0]}, at ${found[ranks[0] - 1]['cost']:,.0f}" if ranks else "was not found"
        print(f"{tool} on day {day} {verdict}; the game ended with ${game.cash:,.0f}", flush=True)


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
    parser.add_argument("parts", nargs="+", choices=["pairing", "explain", "branch", "explain-baseline", "mistakes"])
    parser.add_argument("--futures", type=int, default=100)
    parser.add_argument("--workers", type=int, help="by default all cores; 1 makes the CPU time the whole cost")
    parser.add_argument("--baseline", type=Path, help="a saved baseline run, to save playing one")
    options = parser.parse_args()
    if "pairing" in options.parts:
        pairing(options.futures, options.workers)
    if "explain" in options.parts:
        for name in ordinary_names():
            review(name, played(name), options.workers)
    if "mistakes" in options.parts:
        planted_mistakes(options.workers)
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
