"""`ceosim tune`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ceosim.api.cli.options import DEFAULT_GAME, Every, GameOptions
from ceosim.api.cli.output import JsonFlag, print_json, print_table, print_text, progress
from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.validation import whole_number
from ceosim.engine.errors import Refused
from ceosim.replays.agents.loading import find_recipe
from ceosim.replays.agents.recipes import check_parameters_output, write_parameters
from ceosim.replays.evaluation.sweeps.sweep import parse_seeds
from ceosim.replays.evaluation.tuning.scaling import scale_market
from ceosim.replays.evaluation.tuning.search import HeldOut, Trainee, Trial, best, hold_out, search
from ceosim.replays.evaluation.tuning.space import search_space
from ceosim.replays.output.money import dollars


def tune(
    *,
    agent: str = "strong",
    param: Annotated[Sequence[str], Parameter(show_default=False, json_list=False, consume_multiple=True)] = (),
    trials: int = 50,
    minutes: float | None = None,
    seeds: str = "1-5",
    held_out: str = "101-110",
    market_scale: float = 1,
    search_seed: int = 0,
    game: GameOptions = DEFAULT_GAME,
    every: Every = WEEK_DAYS,
    out: Path = Path("tuned.json"),
    json: JsonFlag = False,
) -> None:
    """Search an agent's parameters on training seeds, and report on held-out ones.

    Parameters
    ----------
    agent
        strong, or file.py:name. Its parameters are its arguments that have defaults.
    param
        What to search: name=low:high or name=one,two,three. By default the agent's own `search_space`.
    trials
        Sets of parameters to try. Each plays every training seed.
    minutes
        Start no trial after this long.
    seeds
        The training seeds: a count (5 is the seeds 1 to 5), a range (1-5) or a list (7,42).
    held_out
        The seeds to report on, likewise.
    market_scale
        Shrink the markets, and the company's cash and costs with them, for quicker games. From 0.001 to 1.
    search_seed
        Decides which parameters are tried.
    out
        A new JSON file for the best parameters. It works wherever an agent is named.
    """
    recipe, training, testing = find_recipe(agent), parse_seeds(seeds), parse_seeds(held_out)
    space, count = search_space(recipe, param), whole_number("trials", trials, 1)
    if shared := sorted(set(training) & set(testing)):
        raise Refused(f"seed {shared[0]} is both a training seed and held out.")
    if minutes is not None and not minutes > 0:
        raise Refused(f"minutes must be above 0, not {minutes}.")
    check_parameters_output(out)
    trainee = Trainee(agent, scale_market(game.build(), market_scale), whole_number("every", every, 1))
    search_seed, tried = whole_number("search seed", search_seed, 0, 2**32 - 1), list[Trial]()

    with progress("Searching", count) as show:

        def keep(trial: Trial) -> None:
            """Saved at each improvement, so that an interrupted search leaves its best."""
            tried.append(trial)
            if best(tried) is trial:
                write_parameters(out, agent, trial.parameters, unfinished=True)
            show(len(tried))

        search(
            trainee, space, training, count, search_seed=search_seed, seconds=minutes and minutes * 60, on_trial=keep
        )
    winner = best(tried)
    test = hold_out(trainee, winner.parameters, testing)
    write_parameters(out, agent, winner.parameters)
    if json:
        print_json({"out": out, "market_scale": market_scale, "best": winner, "held_out": test, "trials": tried})
        return
    defaults = {name: recipe.defaults[name] for name in space}
    rows = [(name, value, winner.parameters.get(name, value)) for name, value in defaults.items()]
    print_table(("Parameter", "Default", "Tuned"), rows)
    _show(tried, test, market_scale)
    print_text(f"Play it with: ceosim run --agent {out}")


def _show(tried: list[Trial], test: HeldOut, market_scale: float) -> None:
    rows = [
        (name, dollars(trial.mean_cash or 0), held.mean.text(dollars), held.median.text(dollars), held.bankruptcies)
        for name, trial, held in (("defaults", tried[0], test.defaults), ("tuned", best(tried), test.tuned))
    ]
    print()
    print_table(("Final cash", "Training mean", "Held-out mean", "Held-out median", "Held-out bankruptcies"), rows)
    print()
    scale = "" if market_scale == 1 else f", in a market scaled by {market_scale:g}"
    print_text(f"After {len(tried)} trials{scale}: on the held-out seeds, {test.comparison.verdict}.")
    if failures := [trial.failure for trial in tried if trial.failure]:
        print_text(f"! The agent failed in {len(failures)} trials. The first: {failures[0]}")
