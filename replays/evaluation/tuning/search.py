"""The search on training seeds, and the test of its winner on seeds that it never saw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from ceosim.domain.command import Data
from ceosim.domain.scenario import Scenario
from ceosim.engine.errors import Refused
from ceosim.engine.extras import needs_extra
from ceosim.replays.agents.loading import find_recipe
from ceosim.replays.agents.recipes import Recipe
from ceosim.replays.evaluation.jobs.packing import Packed
from ceosim.replays.evaluation.statistics import Comparison, Estimate, compare_pairs, mean, median
from ceosim.replays.evaluation.tuning.space import Space, holds
from ceosim.replays.run.play import play
from ceosim.replays.run.run import Run

if TYPE_CHECKING:
    from optuna import Trial as Suggester

_SIGNIFICANT_DIGITS = 3


@dataclass(frozen=True)
class Trainee:
    """The agent whose parameters are searched, and the game that it plays."""

    agent: str | Packed
    scenario: Scenario  # scaled already
    every: int
    market_scale: float = 1

    def recipe(self) -> Recipe:
        """The agent's definition, loaded anew."""
        if isinstance(self.agent, str):
            return find_recipe(self.agent)
        return Recipe(self.agent.name, self.agent.unpacked())

    def score(self, parameters: Data, seed: int) -> float:
        """Final cash, or 0 for a bankruptcy. The agent is loaded anew, so that it remembers no other game."""
        agent = self.recipe().make(parameters)
        with Run.create(self.scenario, seed) as run:
            try:
                play(run, agent, every=self.every)
            except Exception as error:
                raise Refused(f"seed {seed}, day {run.day}: {type(error).__name__}: {error}") from error
            return max(0.0, run.cash)


class Trial(Struct, frozen=True):
    """One set of parameters, and how it did on the training seeds."""

    parameters: Data  # those that were searched; none stands for the agent's defaults
    mean_cash: float | None  # None if the agent failed
    failure: str | None = None


class Standing(Struct, frozen=True):
    """How one set of parameters did on the held-out seeds."""

    cash_by_seed: dict[int, float]
    mean: Estimate
    median: Estimate
    bankruptcies: int


class HeldOut(Struct, frozen=True):
    """The tuned parameters against the defaults, on the held-out seeds."""

    defaults: Standing
    tuned: Standing
    comparison: Comparison


def search(
    trainee: Trainee,
    space: Space,
    seeds: Sequence[int],
    count: int,
    *,
    search_seed: int = 0,
    seconds: float | None = None,
    on_trial: Callable[[Trial], None],
) -> None:
    """The first trial plays the defaults, so the winner is never worse than they are on the training seeds."""
    try:
        import optuna
    except ImportError:
        raise Refused(needs_extra("ceosim tune", "tune")) from None
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    sampler = optuna.samplers.TPESampler(seed=search_seed, n_startup_trials=min(10, max(2, count // 3)))
    study = optuna.create_study(direction="maximize", sampler=sampler)
    defaults = trainee.recipe().defaults
    if defaults_in_space := all(holds(values, defaults[name]) for name, values in space.items()):
        study.enqueue_trial({name: defaults[name] for name in space})

    def objective(suggester: "Suggester") -> float:
        is_first = suggester.number == 0
        suggested = {} if is_first and not defaults_in_space else _suggest(suggester, space)
        parameters = {} if is_first else suggested
        try:
            trial = Trial(parameters, fmean(trainee.score(parameters, seed) for seed in seeds))
        except Refused as refusal:
            if is_first:
                name = trainee.agent if isinstance(trainee.agent, str) else trainee.agent.name
                raise Refused(f"{name} failed with its default parameters: {refusal}") from refusal
            trial = Trial(parameters, None, str(refusal))
        on_trial(trial)
        return trial.mean_cash or 0.0

    study.optimize(objective, n_trials=count, timeout=seconds)


def best(trials: Sequence[Trial]) -> Trial:
    """The trial with the most cash."""
    return max(trials, key=lambda trial: -1 if trial.mean_cash is None else trial.mean_cash)


def hold_out(trainee: Trainee, parameters: Data, seeds: Sequence[int]) -> HeldOut:
    """Play the tuned parameters and the defaults on the held-out seeds."""
    defaults = {seed: trainee.score({}, seed) for seed in seeds}
    tuned = {seed: trainee.score(parameters, seed) for seed in seeds} if parameters else defaults
    [comparison] = compare_pairs({"tuned": tuned, "defaults": defaults})
    return HeldOut(_standing(defaults), _standing(tuned), comparison)


def _suggest(suggester: "Suggester", space: Space) -> Data:
    def one(name: str, values: Any) -> Any:
        if isinstance(values, list):
            return suggester.suggest_categorical(name, values)
        low, high = values
        if type(low) is type(high) is int:
            return suggester.suggest_int(name, low, high)
        # Rounded before it is played, so that the figure shown is the one that earned the score.
        return min(high, max(low, float(f"{suggester.suggest_float(name, low, high):.{_SIGNIFICANT_DIGITS}g}")))

    return {name: one(name, values) for name, values in space.items()}


def _standing(cash_by_seed: dict[int, float]) -> Standing:
    cash = list(cash_by_seed.values())
    return Standing(cash_by_seed, mean(cash), median(cash), cash.count(0))
