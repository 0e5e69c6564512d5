"""Time the working tree against any git revision, in alternating runs on this machine.

Each side runs in a process of its own, with this environment's libraries. A first round warms both up, and is dropped.
"""

import argparse
import io
import os
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import workloads

PROJECT = Path(__file__).parents[1]
LAYERS = ("engine", "domain", "replays", "api")


def lay_out(revision: str | None, folder: Path) -> None:
    """Put a revision's source, or the working tree's, where Python imports it under its installed names."""
    if revision is None:
        for layer in LAYERS:
            shutil.copytree(PROJECT / layer, folder / "ceosim" / layer)
    else:
        archive = subprocess.run(["git", "archive", revision, *LAYERS], cwd=PROJECT, check=True, stdout=subprocess.PIPE)
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as source:
            source.extractall(folder / "ceosim", filter="data")
    shutil.copytree(folder / "ceosim" / "api" / "client", folder / "novamind_api")


@contextmanager
def timer_of(revision: str | None) -> Iterator[Callable[[str], float]]:
    """A function that runs a workload once under a revision, and returns its seconds."""
    with TemporaryDirectory() as folder:
        lay_out(revision, Path(folder))
        environment = os.environ | {"PYTHONPATH": folder, "PYTHONDONTWRITEBYTECODE": ""}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, workloads.__file__], env=environment, **pipes) as worker:

            def seconds(workload: str) -> float:
                print(workload, file=worker.stdin, flush=True)
                return float(worker.stdout.readline() or sys.exit(f"{workload} failed under {revision or 'the tree'}."))

            yield seconds


def compare(workload: str, revision: str, rounds: int) -> None:
    """Print both sides' median seconds, and the median of the rounds' ratios with its quartiles."""
    with timer_of(revision) as then, timer_of(None) as now:
        pairs = []
        for number in range(rounds + 1):
            seconds = {side: side(workload) for side in ((then, now) if number % 2 else (now, then))}
            pairs.append((seconds[then], seconds[now]))
    old, new = zip(*pairs[1:], strict=True)
    low, middle, high = quantiles([before / after for before, after in pairs[1:]], method="inclusive")
    times = f"{middle:.2f} times as fast (quartiles {low:.2f} to {high:.2f})"
    print(f"{workload}: {median(old):.3f} s at {revision}, {median(new):.3f} s now: {times}", flush=True)


if __name__ == "__main__":
    listing = "\n".join(f"  {name}: {workload.__doc__}" for name, workload in workloads.WORKLOADS.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=listing, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("revision", help="a commit, branch or tag")
    parser.add_argument("workloads", nargs="*", help="by default, all")
    parser.add_argument("--rounds", type=int, default=9, help="at least 2; single runs vary by 15%%")
    options = parser.parse_args()
    if unknown := set(options.workloads) - set(workloads.WORKLOADS):
        parser.error(f"unknown workload {min(unknown)}. --help lists them.")
    for name in options.workloads or workloads.WORKLOADS:
        compare(name, options.revision, max(2, options.rounds))
