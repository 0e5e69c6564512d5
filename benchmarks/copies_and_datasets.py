"""What it costs to copy, branch and pickle a small company, and to export a small and a large run as datasets."""

import copy
import pickle
import resource
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil

from ceosim.api import Simulation, Situation, export_dataset, run


def milliseconds(work: Callable[[], object], times: int) -> float:
    work()
    started = time.process_time()
    for _ in range(times):
        work()
    return (time.process_time() - started) * 1000 / times


def copies() -> None:
    game = Simulation.start(Situation("growth"))
    pickled = pickle.dumps(game)
    print(f"day {game.day}, {game.dashboard['individual_subscribers']} subscribers, a pickle of {len(pickled):,} bytes")
    for name, work in {
        "copy": lambda: copy.copy(game),
        "branch": game.branch,
        "pickle": lambda: pickle.dumps(game),
        "unpickle and rebuild": lambda: pickle.loads(pickled).digest,
    }.items():
        print(f"{name}: {milliseconds(work, 50):.2f} ms")
    before = psutil.Process().memory_info().rss
    held = [copy.copy(game) for _ in range(256)]
    print(f"a copy holds {(psutil.Process().memory_info().rss - before) / len(held) / 1000:.0f} kB")


def export(folder: Path, days: int) -> None:
    saved, data = folder / f"run-{days}", folder / f"data-{days}"
    run("baseline", saved, days=days).close()
    started = time.process_time()
    files = export_dataset(saved, data)["files"]
    seconds, peak = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    sizes = ", ".join(
        f"{file.name} {file.stat().st_size / 1000:,.0f} kB" for file in [saved / "log.sqlite", *map(Path, files)]
    )
    print(f"{days} days: {seconds:.2f} s, {sizes}; the process has peaked at {peak:.0f} MB")


if __name__ == "__main__":
    copies()
    with tempfile.TemporaryDirectory() as spare:
        for horizon in (7, 140, 500):  # the first loads the libraries
            export(Path(spare), horizon)
