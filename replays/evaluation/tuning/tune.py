"""A whole tuning: the checks, the search, the test on held-out seeds, and the file of the best parameters."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypedDict

from msgspec import to_builtins

from ceosim.domain.command import Data
from ceosim.domain.validation import whole_number
from ceosim.engine.errors import Refused
from ceosim.engine.progress import OnProgress
from ceosim.replays.agents.recipes import check_parameters_output, write_parameters
from ceosim.replays.evaluation.tuning.search import Trainee, Trial, best, hold_out, search
from ceosim.replays.evaluation.tuning.space import Space
from ceosim.replays.output.frames import Table


class TrialRow(TypedDict):
    """One set of parameters, and how it did on the training seeds."""

    parameters: Data  # those that were searched; none stands for the agent's defaults
    mean_cash: float | None  # None if the agent failed
    failure: str | None


class Tuning(TypedDict):
    """What a search found."""

    out: str | None
    market_scale: float
    defaults: Data  # of the parameters that were searched
    best: TrialRow
    held_out: dict[str, Any]  # `defaults` and `tuned` on the held-out seeds, and their `comparison`
    trials: Table[TrialRow]


def tune(
    trainee: Trainee,
    space: Space,
    *,
    training: Sequence[int],
    testing: Sequence[int],
    trials: int,
    minutes: float | None,
    search_seed: int,
    out: Path | None,
    on_progress: OnProgress,
) -> Tuning:
    """Search on the training seeds, and test the winner on the others. Progress is counted in trials."""
    count, tried = whole_number("trials", trials, 1), list[Trial]()
    if shared := sorted(set(training) & set(testing)):
        raise Refused(f"seed {shared[0]} is both a training seed and held out.")
    if minutes is not None and not minutes > 0:
        raise Refused(f"minutes must be above 0, not {minutes}.")
    if out and not isinstance(trainee.agent, str):
        raise Refused("a parameter file names its agent, so `out` needs one that is given as strong or file.py:name.")
    if out:
        check_parameters_output(out)
    search_seed = whole_number("search seed", search_seed, 0, 2**32 - 1)

    def save(trial: Trial, *, unfinished: bool) -> None:
        if out:
            write_parameters(out, str(trainee.agent), trial.parameters, unfinished=unfinished)

    def keep(trial: Trial) -> None:
        """Saved at each improvement, so that an interrupted search leaves its best."""
        tried.append(trial)
        if best(tried) is trial:
            save(trial, unfinished=True)
        on_progress(len(tried), count)

    on_progress(0, count)
    search(trainee, space, training, count, search_seed=search_seed, seconds=minutes and minutes * 60, on_trial=keep)
    winner, defaults = best(tried), trainee.recipe().defaults
    test = hold_out(trainee, winner.parameters, testing)
    save(winner, unfinished=False)
    return Tuning(
        out=str(out) if out else None,
        market_scale=trainee.market_scale,
        defaults={name: defaults[name] for name in space},
        best=to_builtins(winner),
        held_out=to_builtins(test),
        trials=Table(to_builtins(tried)),
    )
