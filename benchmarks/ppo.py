"""Train stable-baselines3's PPO on `CeoBench-v1` for some CPU minutes, and rank it on seeds that it has never played.

The policy starts from the library's random weights. Its reward is the change in cash, through `asinh` and the library's
running scale. The policy that is ranked is the last one, not the best of several. docs/gymnasium.md says how to run it.
"""

import argparse
import signal
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

from ceosim.api import leaderboard, scenario_figures, sweep

DAYS = 140
HELD_OUT_SEEDS = range(9001, 9021)
MARKET_SCALE = 0.05  # of the training games, in which a step stays cheap however well the company does
# What each training environment adds to the opening quality. Their first games have the seeds from `--seed` on.
HEAD_STARTS = (0, 0, 0, 0, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 1)
SPARE_SECONDS = 10  # so that the update in hand cannot take training past its budget
POINTS_ON_THE_CURVE = 10

Policy = Callable[[np.ndarray], np.ndarray]


def make(step_days: int, **options: Any) -> gymnasium.Env:
    return gymnasium.make("ceosim.api.gym:CeoBench-v1", days=DAYS, step_days=step_days, **options)


class Curve(BaseCallback):
    """Writes the learning curve and the policy as they go, and stops training when its time is up."""

    def __init__(self, seconds: float, out: Path) -> None:
        super().__init__()
        self._seconds, self._out, self._began = seconds, out, time.process_time()
        self._cash: list[float] = []
        self._helped: list[float] = []
        self._games = 0
        self.rows: list[str] = []

    def stop(self, *_: object) -> None:
        self._seconds = 0

    def _on_step(self) -> bool:
        for head_start, ended, info in zip(HEAD_STARTS, self.locals["dones"], self.locals["infos"], strict=True):
            if ended:
                self._games += 1
                (self._helped if head_start else self._cash).append(max(0, info["cash"]) / MARKET_SCALE)
        spent = time.process_time() - self._began
        is_over = spent >= self._seconds - SPARE_SECONDS
        if (
            self._cash
            and self._helped
            and (is_over or spent >= self._seconds * (len(self.rows) + 1) / POINTS_ON_THE_CURVE)
        ):
            self._record(spent)
        return not is_over

    def _record(self, spent: float) -> None:
        self.rows.append(
            f"| {spent / 60:.1f} | {self.num_timesteps:,} | {self._games:,} | ${median(self._cash) / 1e6:.2f}M "
            f"| ${median(self._helped) / 1e6:.2f}M |"
        )
        self._cash, self._helped = [], []
        head = ["| CPU minutes | Steps | Games | From the real start | With a head start |", "|--:|--:|--:|--:|--:|"]
        (self._out / "curve.md").write_text("\n".join([*head, *self.rows, ""]))
        self.model.save(self._out / "policy.zip")
        print(self.rows[-1], flush=True)


def training_game(step_days: int, head_start: float) -> gymnasium.Env:
    quality = scenario_figures("start.quality", rules="hardened")["start.quality"] + head_start
    env = make(step_days, market_scale=MARKET_SCALE, changes={"start.quality": quality})
    return gymnasium.wrappers.TransformReward(env, np.arcsinh)


def train(step_days: int, seconds: float, seed: int, out: Path) -> Policy:
    curve, discount, steps = Curve(seconds, out), 0.99 ** (step_days / 7), 2 * DAYS // step_days
    games = DummyVecEnv([partial(training_game, step_days, head_start) for head_start in HEAD_STARTS])
    model = PPO(
        "MlpPolicy",
        VecNormalize(games, norm_obs=False, gamma=discount),
        n_steps=steps,
        batch_size=3 * steps,
        n_epochs=8,
        gamma=discount,
        gae_lambda=0.9 ** (step_days / 7),
        learning_rate=7e-4,
        policy_kwargs={"log_std_init": -0.5},
        seed=seed,
    )
    handler = signal.signal(signal.SIGINT, curve.stop)  # Ctrl-C ends training, and the policy is still ranked
    model.learn(10**12, callback=curve)
    signal.signal(signal.SIGINT, handler)
    return lambda observation: model.predict(observation, deterministic=True)[0]


def play_held_out(name: str, policy: Policy, step_days: int, folder: Path) -> None:
    """Each game is saved as a run, so the leaderboard reads its result from the log."""
    env = make(step_days)
    for seed in HELD_OUT_SEEDS:
        (observation, _), ended = env.reset(seed=seed), False
        while not ended:
            observation, _, ended, _, _ = env.step(policy(observation))
        env.unwrapped.save(folder / f"{name}-{seed}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="a new folder for the curve, the policy and the held-out games")
    parser.add_argument("--minutes", type=float, default=10, help="of CPU time, for training")
    parser.add_argument("--step-days", type=int, default=7)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if any(options.seed + number in HELD_OUT_SEEDS for number in range(len(HEAD_STARTS))):
        parser.error(f"--seed {options.seed} would train on a held-out seed")
    if options.out.exists():
        parser.error(f"{options.out} exists already")
    options.out.mkdir(parents=True)
    torch.set_num_threads(1)
    check_env(env := make(options.step_days))

    noise, shape = np.random.default_rng(options.seed), env.action_space.shape
    policies = {
        "ppo": train(options.step_days, 60 * options.minutes, options.seed, options.out),
        "zero": lambda _: np.zeros(shape),
        "noise": lambda _: noise.standard_normal(shape),
    }
    for name, policy in policies.items():
        play_held_out(name, policy, options.step_days, options.out / "runs")
    others = sweep(
        ["idle", "baseline"], HELD_OUT_SEEDS, DAYS, rules="hardened", workers=1, out=options.out / "others.csv"
    )
    ranking = leaderboard(others, options.out / "runs")
    ranking.save_page(options.out / "board.html")
    (board,) = ranking["boards"]
    print(ranking.table().to_markdown())
    for pair in board["comparisons"]:
        verdict = "beats" if pair["told_apart"] else "is not told apart from"
        print(f"{pair['ahead']} {verdict} {pair['behind']}: corrected p = {pair['corrected_p_value']:.2g}")


if __name__ == "__main__":
    main()
