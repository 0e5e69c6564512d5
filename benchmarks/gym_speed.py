"""How often a standard-normal policy reaches the horizon of `CeoBench-v1`, and how many steps it takes a CPU second.

The time counts resets and the drawing of actions. One game is played beforehand, to load the compiled rules.
"""

import argparse
import time
from statistics import median

import gymnasium
import numpy as np


def play_noise(env: gymnasium.Env, seed: int) -> tuple[int, dict]:
    """The steps that a game took, and its last `info`."""
    noise, steps, ended = np.random.default_rng(seed), 0, False
    env.reset(seed=seed)
    while not ended:
        _, _, ended, _, info = env.step(noise.standard_normal(env.action_space.shape))
        steps += 1
    return steps, info


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--days", type=int, default=140)
    parser.add_argument("--step-days", type=int, nargs="+", default=[1, 7])
    options = parser.parse_args()
    print("| Days in a step | Reached the horizon | Median final cash | Steps a CPU second | Days a CPU second |")
    print("|---|---|---|---|---|")
    for step_days in options.step_days:
        env = gymnasium.make("ceosim.api.gym:CeoBench-v1", days=options.days, step_days=step_days)
        play_noise(env, 0)
        began = time.process_time()
        games = [play_noise(env, seed) for seed in range(1, options.games + 1)]
        seconds = time.process_time() - began
        cash = [info["cash"] for _, info in games]
        steps, days = sum(steps for steps, _ in games), sum(info["day"] for _, info in games)
        print(
            f"| {step_days} | {sum(amount >= 0 for amount in cash)} of {len(games)} | ${median(cash):,.0f} "
            f"| {steps / seconds:,.0f} | {days / seconds:,.0f} |"
        )


if __name__ == "__main__":
    main()
