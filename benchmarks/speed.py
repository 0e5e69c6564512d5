"""Time ceosim against the original simulator, in CPU seconds. Each benchmark runs in a process of its own.

The original's times are carried to this machine by the ratio of a calibration loop, so the ratios are estimates.
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from msgspec.structs import replace
from yardstick import SQL, Yardstick, ordinary_names

from ceosim.api import Agent, Player, Simulation
from ceosim.domain.catalog import read_events
from ceosim.domain.day.closing import DayClosed
from ceosim.domain.scenario.building import build_scenario, dotted_figures
from ceosim.engine.store.disk_log import LOG_FILE
from ceosim.replays.agents.plan import PlanAgent, PlannedAction
from ceosim.replays.run.run import Run

SCALE = Yardstick.load("scale")
SCALE_SEEDS = (1, 2, 3, 4, 5, 42)
ORIGINAL_SCALE_MEMORY_MB, ORIGINAL_SCALE_DATABASE_MB = 921, 283
_RULE_SET_ROUNDS = 41


class Timed(NamedTuple):
    seconds: float
    subscriber_days: int
    subscribers: int
    log_mb: float

    def __str__(self) -> str:
        return (
            f"{self.seconds:.3f} s, {self.subscribers:,} subscribers, {self.subscriber_days / 1e6:.1f}M subscriber-days"
            f" at {self.seconds / self.subscriber_days * 1e9:.0f} ns, log {self.log_mb:.0f} MB"
        )


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def loop_seconds() -> float:
    return min(cpu_seconds(lambda: sum(i * i % 7 for i in range(5_000_000))) for _ in range(3))


def peak_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def original_seconds(yardstick: Yardstick, loop: float) -> float:
    return fmean(yardstick.original["cpu_seconds"]) * loop / yardstick.original["loop_seconds"]


def play_whole(yardstick: Yardstick, seed: int, path: Path | None = None, queries: bool = False) -> None:
    """From creation to close, with the dashboard of each week."""
    game, agent = yardstick.start(seed, path)
    with game:
        while not game.outcome:
            game.play(agent, until=game.day + 7)
            for sql in SQL["weekly_queries"] if queries else ():
                game.query(sql)


def on_disk(work: Callable[[Path], object]) -> Timed:
    with TemporaryDirectory() as name:
        seconds = cpu_seconds(lambda: work(Path(name)))
        with Run.open(Path(name), writable=False) as run:
            daily = [int(day.groups["subscribers"].sum()) for _, day in run.history.events(frozenset({DayClosed}))]
        return Timed(seconds, sum(daily), daily[-1], Path(name, LOG_FILE).stat().st_size / 1e6)


def warm_up() -> None:
    """Load the kernels, and the code behind the tables."""
    play_whole(Yardstick.load("bankrupt"), 1, queries=True)
    play_whole(Yardstick.load("enterprise_long"), 1)


def ordinary() -> None:
    yardsticks = [Yardstick.load(name) for name in ordinary_names()]
    for yardstick in yardsticks:
        play_whole(yardstick, 0)
    loops, rounds = [], []
    for seed in range(1, 9):
        loops.append(loop_seconds())
        rounds.append(cpu_seconds(lambda seed=seed: [play_whole(yardstick, seed) for yardstick in yardsticks]))
    ours, theirs = fmean(rounds), sum(original_seconds(yardstick, fmean(loops)) for yardstick in yardsticks)
    print(f"{ours:.3f} s against {theirs:.0f} s (loop {fmean(loops):.3f} s): {theirs / ours:.0f} times")


def scale(queries: bool = False) -> None:
    """A seed's surges can double the company, so the ratio is also given for equal subscriber-days."""
    warm_up()
    for seed in SCALE_SEEDS:
        theirs = original_seconds(SCALE, loop := loop_seconds())
        timed = on_disk(lambda folder, seed=seed: play_whole(SCALE, seed, folder, queries))
        work = timed.subscriber_days / SCALE.original["subscriber_days"][0]
        ratio = theirs / timed.seconds
        print(f"seed {seed}: {timed} (loop {loop:.3f} s): {ratio:.0f} times, {ratio * work:.0f} for equal work")


def scale_with_queries() -> None:
    scale(queries=True)


def memory(advertising_factor: int = 1) -> None:
    def multiplied(action: PlannedAction) -> PlannedAction:
        if action.tool != "set_targeted_ad_spend":
            return action
        spend = {
            channel: {group: advertising_factor * dollars for group, dollars in by_group.items()}
            for channel, by_group in action.args["targeted_spend"].items()
        }
        return replace(action, args={"targeted_spend": spend})

    plan = replace(SCALE.plan, actions=list(map(multiplied, SCALE.plan.actions)))
    _with_memory(lambda folder: play_whole(Yardstick(plan, {}, SCALE.last_day), 2, folder))
    print(f"the original, at 1 times the advertising: {ORIGINAL_SCALE_MEMORY_MB} MB, {ORIGINAL_SCALE_DATABASE_MB} MB")


def ten_times_the_advertising() -> None:
    memory(advertising_factor=10)


def negotiations(scale_factor: int = 1) -> None:
    """`scale`, with cheap leads of a group that is slow to reply, and an offer to every thread each week."""
    planned, most_open = PlanAgent(SCALE.plan), 0

    def agent(player: Player) -> None:
        nonlocal most_open
        planned(player)
        player.pricing.set_usage_quotas(A=300, B=600, C=300_000)
        threads = player.enterprise.list_negotiations()["negotiations"]
        most_open = max(most_open, len(threads))
        if deals := [[thread["customer_id"], [["C", 500]]] for thread in threads if thread["turn"] == "agent"]:
            player.enterprise.send_enterprise_deal(deals)

    changes = {"groups.E3.market_size": 1e6}
    changes["groups.S1.referrals"] = [0.029, 0, 0, 0, 0, 0.0182 * scale_factor, *[0] * 20]
    _with_memory(lambda folder: _play(folder, agent, seed=2, days=84, cash=1e9, changes=changes))
    print(f"at most {most_open:,} open negotiations")


def three_times_the_negotiations() -> None:
    negotiations(scale_factor=3)


def million() -> None:
    """A month of a company that has grown past a million subscribers, with the log on disk."""
    warm_up()
    with TemporaryDirectory() as name:
        changes = {"groups.S1.market_size": 1.0e6, "competitor.enabled": False}
        with Simulation.create(name, seed=2, days=200, cash=1e9, changes=changes) as game:
            game.play(PlanAgent(SCALE.plan), until=84)
            game.marketing.set_targeted_ad_spend({"content_marketing": {"S1": 100_000}})
            while game.dashboard["individual_subscribers"] < 1e6:
                game.step()
            game.marketing.set_targeted_ad_spend({"content_marketing": {"S1": 6000}})
            counts: list[int] = []
            seconds = cpu_seconds(lambda: counts.extend(game.step()["individual_subscribers"] for _ in range(30)))
    print(f"{min(counts):,} to {max(counts):,} subscribers: {seconds / sum(counts) * 1e9:.0f} ns a subscriber-day")
    print(f"peak memory {peak_mb():.0f} MB (loop {loop_seconds():.3f} s)")


def rebuild() -> None:
    """Folding the whole log, without snapshots, against playing it."""
    warm_up()
    for yardstick in (Yardstick.load("long_haul"), SCALE):
        with TemporaryDirectory() as name:
            playing = cpu_seconds(partial(play_whole, yardstick, 2, Path(name)))
            folding = cpu_seconds(partial(_fold, name))
        print(f"{yardstick.plan.name}: played in {playing:.3f} s, folded in {folding:.3f} s")


def rule_sets() -> None:
    """Four weeks of one company under each rule set's switches, so that every set has much the same work."""
    warm_up()
    names = ("standard", "original", "2026-11", "hardened")
    for plan, day in (("enterprise_long", 56), ("promotions", 28), ("scale", 56)):
        yardstick = Yardstick.load(plan)
        with Simulation.create(seed=2, days=day + 28, cash=yardstick.plan.cash) as parent:
            parent.play(PlanAgent(yardstick.plan), until=day)
            starts = {name: parent.branch(changes=_switches_of(name)) for name in names}
        seconds: dict[str, list[float]] = {name: [] for name in names}
        subscriber_days = {}
        for _ in range(_RULE_SET_ROUNDS):
            for name, start in starts.items():
                with start.branch() as game:
                    seconds[name].append(cpu_seconds(partial(game.step, 28)))
                    subscriber_days[name] = sum(row["subscribers"] for row in game.series()[day + 1 :])
        for name in names:
            ratio = median(ours / theirs for ours, theirs in zip(seconds[name], seconds["standard"], strict=True))
            print(f"{plan} under {name}: {ratio:.2f} of standard's time, {subscriber_days[name]:,} subscriber-days")


def _switches_of(rules: str) -> dict[str, bool]:
    figures = dotted_figures(build_scenario(rules))
    return {key: value for key, value in figures.items() if key.startswith(("switches.", "quirks."))}


def start_up() -> None:
    """Seconds on the clock until `ceosim run --days 1` ends, with nothing compiled and then again."""
    with TemporaryDirectory() as name:
        for label in ("first", "later"):
            started = time.monotonic()
            command = [Path(sys.executable).with_name("ceosim"), "run", "--days", "1", "--out", f"{name}/{label}"]
            subprocess.run(command, env=os.environ | {"NUMBA_CACHE_DIR": name}, check=True, capture_output=True)
            print(f"{label}: {time.monotonic() - started:.1f} s")
        started = time.monotonic()
        command = [command[0], "run", "--agent", "random", "--out", f"{name}/whole"]
        subprocess.run(command, env=os.environ | {"NUMBA_CACHE_DIR": name}, check=True, capture_output=True)
        print(f"the first whole game, which compiles the rest: {time.monotonic() - started:.1f} s")


def _fold(folder: str) -> None:
    with Run.open(Path(folder), writable=False) as run:
        world = run.history.start.new_world()
        for entry in run.log.entries():
            for event in read_events(entry.payload):
                event.apply(world)


def _play(folder: Path, agent: Agent, **options: object) -> None:
    with Simulation.create(folder, **options) as game:
        game.play(agent)


def _with_memory(work: Callable[[Path], object]) -> None:
    """Memory includes the kernels that an empty game does not load. Time is that of a second, warm game."""
    play_whole(Yardstick.load("nothing"), 1)
    empty = peak_mb()
    with TemporaryDirectory() as name:
        work(Path(name))
    peak = peak_mb()
    print(f"{on_disk(work)}; peak memory {peak - empty:.0f} MB above the {empty:.0f} MB of an empty game")


BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        ordinary,
        scale,
        scale_with_queries,
        memory,
        ten_times_the_advertising,
        negotiations,
        three_times_the_negotiations,
        million,
        rebuild,
        rule_sets,
        start_up,
    )
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", choices=list(BENCHMARKS), help="by default, all")
    if name := parser.parse_args().name:
        BENCHMARKS[name]()
    else:
        for name in BENCHMARKS:
            print(f"\n{name}", flush=True)
            subprocess.run([sys.executable, __file__, name], check=True)
