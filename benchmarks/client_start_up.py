"""`novamind-operation python-c` with one query, against starting Python twice with `urllib.request` imported.

The server is up. Exits 1 if the command takes more than twice as long.
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ceosim.api.kit import write_kit

ROUNDS = 21
QUERY = "import novamind_api as nm; nm.query('SELECT SUM(amount) FROM ledger')"


def timed(*commands):
    """Wall and CPU milliseconds. The server's share is in the first only."""
    wall, cpu = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    for command in commands:
        subprocess.run([sys.executable, *command], check=True, stdout=subprocess.DEVNULL)
    return 1000 * (time.perf_counter() - wall), 1000 * (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu)


def main():
    with tempfile.TemporaryDirectory() as folder:
        write_kit(Path(folder))
        operation = Path(folder, "novamind-operation")
        ours, bare = [operation, "python-c", QUERY], ["-c", "import urllib.request"]
        timed([operation, "new-session"], ours)
        try:
            rounds = [(timed(ours), timed(bare, bare)) for _ in range(ROUNDS)]
        finally:
            timed([operation, "stop"])
    ratios = []
    for index, clock in enumerate(("wall", "CPU")):
        command, baseline = (statistics.median(pair[side][index] for pair in rounds) for side in (0, 1))
        ratios.append(command / baseline)
        print(f"{clock:<4}  python-c {command:.0f} ms, Python twice {baseline:.0f} ms, ratio {ratios[-1]:.2f}")
    print(f"Medians of {ROUNDS} rounds; load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    return int(max(ratios) > 2)


if __name__ == "__main__":
    sys.exit(main())
