"""Train stable-baselines3's PPO on `CeoBench-v1` for some CPU minutes, and rank it on seeds that it has never played.

The policy starts from the library's random weights. Its reward is the change in cash, through `asinh` and the library's
running scale. Most training games open with better quality than the real one, since a learner that has never seen a
sale pay learns only to spend nothing. The policy that is ranked is the last one, and it plays the real, full-size game.
docs/gymnasium.md says how to run this.
"""

import argparse
import signal
import time
from collections.abc import Callable, Sequence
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
HEAD_STARTS = (0, 0, 0.2, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.2, 1.4)
FADING = (0.3, 0.75), (1, 0.3)  # between these shares of the budget, head starts shrink to this share of themselves
SPARE_SECONDS = 10  # so that the update in hand cannot take training past its budget
POINTS_ON_THE_CURVE = 10
CURVE_HEAD = "| CPU minutes | Steps | Games | From the real start | With a head start |", "|--:|--:|--:|--:|--:|"

Policy = Callable[[np.ndarray], np.ndarray]


def make(step_days: int, **options: Any) -> gymnasium.Env:
    return gymnasium.make("ceosim.api.gym:CeoBench-v1", days=DAYS, step_days=step_days, **options)


class Budget:
    """The CPU seconds that training may take."""

    def __init__(self, seconds: float, spent_before: float) -> None:
        self.seconds, self._began = seconds, time.process_time() - spent_before
        self._stopped = False

    @property
    def spent(self) -> float:
        return time.process_time() - self._began

    @property
    def is_over(self) -> bool:
        return self._stopped or self.spent >= self.seconds - SPARE_SECONDS

    def stop(self, *_: object) -> None:
        self._stopped = True


class TrainingGames(gymnasium.Wrapper):
    """Games in a small market, whose head start in quality fades as the budget is spent."""

    def __init__(self, step_days: int, head_start: float, budget: Budget) -> None:
        super().__init__(make(step_days, market_scale=MARKET_SCALE))
        self._step_days, self._full_head_start, self._budget = step_days, head_start, budget
        self._head_start = 0.0

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        share = np.interp(self._budget.spent / self._budget.seconds, *FADING)
        if (head_start := round(float(self._full_head_start * share), 1)) != self._head_start:
            quality = scenario_figures("start.quality", rules="hardened")["start.quality"] + head_start
            env = make(self._step_days, market_scale=MARKET_SCALE, changes={"start.quality": quality})
            env.np_random = self.env.np_random
            self.env, self._head_start = env, head_start
        return self.env.reset(seed=seed, options=options)

    def step(self, action: np.ndarray) -> Any:
        observation, reward, ended, cut_off, info = self.env.step(action)
        return observation, np.arcsinh(reward), ended, cut_off, info | {"head_start": self._head_start}


class Curve(BaseCallback):
    """Writes the learning curve and the policy as they go, and stops training when its time is up."""

    def __init__(self, budget: Budget, out: Path, rows: list[str]) -> None:
        super().__init__()
        self._budget, self._out, self._rows = budget, out, rows
        self._games = int(cell(rows[-1], 2)) if rows else 0
        self._cash: dict[bool, list[float]] = {False: [], True: []}  # by whether the game had a head start

    def _on_step(self) -> bool:
        for ended, info in zip(self.locals["dones"], self.locals["infos"], strict=True):
            if ended:
                self._games += 1
                self._cash[info["head_start"] > 0].append(max(0, info["cash"]) / MARKET_SCALE)
        budget, is_over = self._budget, self._budget.is_over
        is_due = budget.spent >= budget.seconds * (len(self._rows) + 1) / POINTS_ON_THE_CURVE
        if is_over or is_due:
            self._record()
        return not is_over

    def _record(self) -> None:
        medians = [f"${median(cash) / 1e6:.2f}M" if cash else "" for cash in self._cash.values()]
        cells = [f"{self._budget.spent / 60:.1f}", f"{self.num_timesteps:,}", f"{self._games:,}", *medians]
        self._rows.append(f"| {' | '.join(cells)} |")
        self._cash = {False: [], True: []}
        self.model.save(self._out / "policy.zip")
        self.training_env.save(self._out / "scales.pickle")
        (self._out / "curve.md").write_text("\n".join([*CURVE_HEAD, *self._rows, ""]))
        print(self._rows[-1], flush=True)


def cell(row: str, column: int) -> float:
    return float(row.split("|")[column + 1].replace(",", ""))


def train(step_days: int, seconds: float, seed: int, head_starts: Sequence[float], out: Path) -> Policy:
    """Train, from the last point of the curve if the folder has one."""
    rows = (out / "curve.md").read_text().splitlines()[len(CURVE_HEAD) :] if (out / "curve.md").exists() else []
    budget = Budget(seconds, 60 * cell(rows[-1], 0) if rows else 0)
    games = DummyVecEnv([partial(TrainingGames, step_days, head_start, budget) for head_start in head_starts])
    if rows:
        scaled = VecNormalize.load(out / "scales.pickle", games)
        model = PPO.load(out / "policy.zip", scaled)
    else:
        discount, steps = 0.97 ** (step_days / 7), DAYS // step_days
        scaled = VecNormalize(games, gamma=discount, clip_obs=4, epsilon=1e-3)
        model = PPO(
            "MlpPolicy",
            scaled,
            n_steps=steps,
            batch_size=4 * steps,
            n_epochs=6,
            gamma=discount,
            gae_lambda=0.85 ** (step_days / 7),
            learning_rate=7e-4,
            policy_kwargs={"log_std_init": -0.5},
            seed=seed,
        )
    if not budget.is_over:
        handler = signal.signal(signal.SIGINT, budget.stop)  # Ctrl-C ends training, and the policy is still ranked
        model.learn(10**12, callback=Curve(budget, out, rows), reset_num_timesteps=not rows)
        signal.signal(signal.SIGINT, handler)
    return lambda observation: model.predict(scaled.normalize_obs(observation), deterministic=True)[0]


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
    parser.add_argument("out", type=Path, help="for the curve, the policy and the games; training carries on from it")
    parser.add_argument("--minutes", type=float, default=5, help="of CPU time, for training")
    parser.add_argument("--step-days", type=int, default=7)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-head-start", action="store_true", help="open every training game as the real one does")
    options = parser.parse_args()
    if any(options.seed + number in HELD_OUT_SEEDS for number in range(len(HEAD_STARTS))):
        parser.error(f"--seed {options.seed} would train on a held-out seed")
    if (options.out / "runs").exists():
        parser.error(f"{options.out} holds a policy that has been ranked already")
    options.out.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    check_env(env := make(options.step_days))

    head_starts = [0] * len(HEAD_STARTS) if options.no_head_start else HEAD_STARTS
    noise, shape = np.random.default_rng(options.seed), env.action_space.shape
    policies = {
        "ppo": train(options.step_days, 60 * options.minutes, options.seed, head_starts, options.out),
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
