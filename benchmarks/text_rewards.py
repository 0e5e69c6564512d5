"""How well the text environment's rewards rank final cash, and how much shared luck steadies a group's advantages."""

import argparse
import random
import time
from collections import defaultdict

import numpy as np
from sample_turns import NEXT_WEEK, WEEKS, builder, draw_turn, final_cash, situations, steward
from scipy.stats import sem, spearmanr

from ceosim.api import Simulation, TextEnvironment

GROUP = 8
LUCKS = 6
REWARDS = {
    "cash, the turn's week": {"weeks": 1},
    "cash, the episode": {"weeks": WEEKS},
    "advantage, 4 weeks ahead": {"weeks": WEEKS, "reward": "advantage", "lookahead_weeks": 4},
    "advantage": {"weeks": WEEKS, "reward": "advantage"},
    "advantage, to the game's end": {"weeks": WEEKS, "reward": "advantage", "lookahead_weeks": 30},
}


def group_of_turns(game: Simulation, number: int) -> list[list[dict]]:
    """The first changes nothing."""
    chance = random.Random(number)
    return [[], *(draw_turn(game, chance) for _ in range(GROUP - 1))]


def returns(game: Simulation, turns: list[list[dict]], **options) -> tuple[np.ndarray, list[float]]:
    """The sum of each fork's rewards if it takes one turn and then only ends weeks, and the CPU seconds of the turn."""
    environment = TextEnvironment(**options)
    environment.reset(game)
    totals, seconds = [], []
    for fork, turn in zip(environment.fork(len(turns)), turns, strict=True):
        began = time.process_time()
        steps = [fork.step([*turn, NEXT_WEEK])]
        seconds += [time.process_time() - began] * bool(turn)
        while not steps[-1].done:
            steps.append(fork.step(NEXT_WEEK))
        totals.append(sum(step.reward for step in steps))
    return np.array(totals), seconds


def ranking(count: int) -> None:
    correlations, seconds, approved = defaultdict(list), defaultdict(list), defaultdict(list)
    for number, game in enumerate(situations(count)):
        turns, rewards = group_of_turns(game, number), {}
        for name, options in REWARDS.items():
            rewards[name], spent = returns(game, turns, **options)
            seconds[name] += spent
        costs_cash = rewards["cash, the episode"] < rewards["cash, the episode"][0]
        pays_under_both = costs_cash.copy()
        for successor in (builder, steward):
            finals = np.array([final_cash(game, turn, successor) for turn in turns])
            pays_under_both &= finals > finals[0]
            if np.ptp(finals) == 0:  # every turn ends in bankruptcy, so there is nothing to rank
                continue
            for name, given in rewards.items():
                correlations[successor.__name__, name].append(spearmanr(given, finals)[0] if np.ptp(given) else 0)
                for kind, chosen in (("pay", finals > finals[0]), ("do not pay", finals < finals[0])):
                    approved[successor.__name__, name, kind] += list((given > given[0])[costs_cash & chosen])
        for name, given in rewards.items():
            approved["both", name, "pay"] += list((given > given[0])[pays_under_both])
    for (player, name), values in correlations.items():
        gain = np.subtract(values, correlations[player, "cash, the episode"])
        print(f"{player}, {name}: Spearman {np.mean(values):.2f} ± {sem(values):.2f} in {len(values)} situations,")
        print(f"  {np.mean(gain):+.2f} ± {sem(gain):.2f} against the episode's cash")
        for kind in ("pay", "do not pay"):
            verdicts = approved[player, name, kind]
            print(f"  puts {sum(verdicts)} of {len(verdicts)} investments that {kind} above changing nothing")
    for name, spent in seconds.items():
        verdicts = approved["both", name, "pay"]
        print(f"{name}: puts {sum(verdicts)} of {len(verdicts)} investments that pay under both above changing nothing")
        print(f"{name}: a turn takes {1e3 * np.median(spent):.0f} ms in the median, {1e3 * max(spent):.0f} ms at most")


def luck(count: int) -> None:
    """An advantage here is a return less its group's mean, and its variance is over the luck, for the same turns."""
    ratios = defaultdict(list)
    for number, game in enumerate(situations(count)):
        turns = group_of_turns(game, number)
        for name in ("cash, the episode", "advantage"):
            by_luck = np.array([returns(game.branch(luck=key + 1), turns, **REWARDS[name])[0] for key in range(LUCKS)])
            shared = (by_luck - by_luck.mean(axis=1, keepdims=True)).var(axis=0, ddof=1).mean()
            independent = by_luck.var(axis=0, ddof=1).mean() * (1 - 1 / GROUP)  # since variances then add
            ratios[name].append((shared, independent))
    for name, pairs in ratios.items():
        shared, independent = np.array(pairs).T
        low, middle, high = np.percentile(independent / shared, [25, 50, 75])
        print(f"{name}: shared luck divides the variance by {middle:.1f} (quartiles {low:.1f} and {high:.1f});")
        print(f"  median deviation ${1e6 * np.median(shared) ** 0.5:,.0f} shared, ", end="")
        print(f"${1e6 * np.median(independent) ** 0.5:,.0f} independent")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["ranking", "luck"])
    parser.add_argument("--situations", type=int, default=None, help="40 for ranking and 15 for luck by default")
    arguments = parser.parse_args()
    ranking(arguments.situations or 40) if arguments.what == "ranking" else luck(arguments.situations or 15)
