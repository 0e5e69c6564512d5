"""`ceosim tune`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import msgspec
from cyclopts import Parameter

from ceosim.api import evaluation
from ceosim.api.cli.options import DEFAULT_GAME, Every, GameOptions
from ceosim.api.cli.output import JsonFlag, print_json, print_table, print_text, progress
from ceosim.domain.names import WEEK_DAYS
from ceosim.replays.evaluation.tuning.search import HeldOut
from ceosim.replays.evaluation.tuning.tune import Tuning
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
    with progress("Searching", trials) as show:
        found = evaluation.tune(
            agent,
            param,
            trials=trials,
            minutes=minutes,
            seeds=seeds,
            held_out=held_out,
            market_scale=market_scale,
            search_seed=search_seed,
            days=game.days,
            cash=game.cash,
            rules=game.rules,
            scenario=game.scenario,
            changes=game.assignments,
            every=every,
            out=out,
            on_progress=lambda done, _: show(done),
        )
    if json:
        print_json(found)
        return
    rows = [(name, value, found["best"]["parameters"].get(name, value)) for name, value in found["defaults"].items()]
    print_table(("Parameter", "Default", "Tuned"), rows)
    _show(found)
    print_text(f"Play it with: ceosim run --agent {out}")


def _show(found: Tuning) -> None:
    tried, test, market_scale = found["trials"], msgspec.convert(found["held_out"], HeldOut), found["market_scale"]
    rows = [
        (name, dollars(trial["mean_cash"] or 0), held.mean.text(dollars), held.median.text(dollars), held.bankruptcies)
        for name, trial, held in (("defaults", tried[0], test.defaults), ("tuned", found["best"], test.tuned))
    ]
    print()
    print_table(("Final cash", "Training mean", "Held-out mean", "Held-out median", "Held-out bankruptcies"), rows)
    print()
    scale = "" if market_scale == 1 else f", in a market scaled by {market_scale:g}"
    print_text(f"After {len(tried)} trials{scale}: on the held-out seeds, {test.comparison.verdict}.")
    if failures := [trial["failure"] for trial in tried if trial["failure"]]:
        print_text(f"! The agent failed in {len(failures)} trials. The first: {failures[0]}")
