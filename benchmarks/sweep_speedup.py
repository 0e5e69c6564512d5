"""How much faster a sweep is on several cores than on one, start-up included. Run it on a quiet machine.

python benchmarks/sweep_speedup.py [--workers 2] [--seeds 24] [--days 500]
"""

import argparse
import csv
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory


def sweep(workers: int, seeds: int, days: int) -> tuple[float, list[str]]:
    """Wall seconds, and the games' digests."""
    with TemporaryDirectory() as folder:
        out = Path(folder, "results.csv")
        command = [str(Path(sys.executable).with_name("ceosim")), "sweep", "--agent", "baseline", "random", "idle"]
        command += [f"--seeds={seeds}", f"--days={days}", f"--workers={workers}", f"--out={out}"]
        started = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - started
        return seconds, sorted(row["digest"] for row in csv.DictReader(out.read_text().splitlines()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("workers", 2), ("seeds", 24), ("days", 500)):
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.2f}")
    sweep(1, 1, options.days)  # compiles the rules, if need be
    (alone, expected), (together, digests) = (sweep(n, options.seeds, options.days) for n in (1, options.workers))
    assert digests == expected and all(digests), "the games differ, or one failed"
    print(f"{len(digests)} games: {alone:.1f} s on one worker, {together:.1f} s on {options.workers}")
    print(f"Speed-up: {alone / together:.2f}")


if __name__ == "__main__":
    main()
