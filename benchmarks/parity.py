"""Play the yardstick plans under a rule set, and hold every metric against the original's distribution."""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from scipy.stats import mannwhitneyu
from yardstick import FOLDERS, SQL, Yardstick, ordinary_names

P_BELOW = 0.0001
MEANS_APART = 0.01

Sample = list[float | None]  # a mean over no rows is None


class Comparison(NamedTuple):
    metric: str
    day: int
    ours: float
    original: float
    p: float

    @property
    def differs(self) -> bool:
        return self.p < P_BELOW and abs(self.ours - self.original) > MEANS_APART * abs(self.original)


def measure(yardstick: Yardstick, seeds: Iterable[int]) -> dict[tuple[str, int], Sample]:
    """Each metric on each checkpoint day, read before that day's actions, over the games that got there."""
    samples: dict[tuple[str, int], Sample] = defaultdict(list)
    for seed in seeds:
        game, agent = yardstick.start(seed)
        with game:
            for day in map(int, yardstick.original["checkpoints"]):
                game.play(agent, until=day)
                if game.outcome == "bankrupt":
                    break
                for metric, sql in (SQL["metrics"] | yardstick.more_metrics).items():
                    samples[metric, day] += game.query(sql)["rows"][0].values()
            game.play(agent, until=yardstick.last_day)
            samples["bankrupt_day", 0].append(_last_day(game.day if game.outcome == "bankrupt" else None, yardstick))
    return samples


def compare(yardstick: Yardstick, seeds: Iterable[int]) -> Iterator[Comparison]:
    """Each metric on each day that games of both simulators reached, and the day of bankruptcy."""
    original = {
        (metric, int(day)): [value for value, cash in zip(values, metrics["cash"], strict=True) if cash is not None]
        for day, metrics in yardstick.original["checkpoints"].items()
        for metric, values in metrics.items()
    }
    original["bankrupt_day", 0] = [_last_day(day, yardstick) for day in yardstick.original["bankrupt_day"]]
    for key, sample in measure(yardstick, seeds).items():
        ours, theirs = _comparable(sample, original[key])
        if theirs:
            p = 1.0 if len({*ours, *theirs}) == 1 else float(mannwhitneyu(ours, theirs).pvalue)
            yield Comparison(*key, fmean(ours), fmean(theirs), p)


def _comparable(*samples: Sample) -> list[list[float]]:
    """The values, to the cent. If one side never has a value, what is compared is whether a game has one."""
    values = [[round(value, 2) for value in sample if value is not None] for sample in samples]
    return values if all(values) else [[float(value is not None) for value in sample] for sample in samples]


def _last_day(bankrupt_day: int | None, yardstick: Yardstick) -> int:
    """A company that survives ranks after all that do not."""
    return bankrupt_day or yardstick.last_day + 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plans", nargs="*", help="by default, all but scale")
    parser.add_argument("--seeds", type=int, default=64)
    parser.add_argument("--rules", default="original", help="the rule set to play")
    parser.add_argument("--folder", type=Path, help="holds plans/ and results/; by default, the rule set's own")
    options = parser.parse_args()
    if not (folder := options.folder or FOLDERS.get(options.rules)):
        parser.error(f"only {' and '.join(FOLDERS)} have yardsticks of their own, so give a --folder.")
    total = differing = 0
    for name in options.plans or ordinary_names(folder):
        comparisons = list(compare(Yardstick.load(name, folder, options.rules), range(1, options.seeds + 1)))
        faults = [comparison for comparison in comparisons if comparison.differs]
        closest = min(comparisons, key=lambda comparison: comparison.p)
        print(f"{name:16} {len(comparisons):4} compared, {len(faults)} differ; smallest p {closest.p:.2g}", flush=True)
        for fault in faults:
            print(f"    {fault}")
        total, differing = total + len(comparisons), differing + len(faults)
    print(f"{differing} of {total} differ, over {options.seeds} seeds")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
