"""`ceosim episode`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ceosim.api.cli.bars import percent_bar
from ceosim.api.cli.options import DEFAULT_GAME, GameOptions, NoSandboxFlag
from ceosim.api.cli.output import JsonFlag, print_json, print_table
from ceosim.api.episodes import playing
from ceosim.api.episodes.settings import HarnessName
from ceosim.api.models.connection import read_model_arguments
from ceosim.api.results import Episode
from ceosim.engine.errors import Refused
from ceosim.replays.input.data_files import parse_assignments


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class PlayOptions:
    """The options that say how the model plays."""

    harness: Annotated[
        HarnessName | None, Parameter(help="The paper's shell (the default), direct tools, or those told briefly.")
    ] = None
    turns_per_week: Annotated[int | None, Parameter(help="Replies allowed in one week; 100 by default.")] = None
    token_limit: Annotated[int | None, Parameter(help="Tokens allowed in the whole episode.")] = None
    prices: Annotated[str | None, Parameter(help="Dollars per million tokens: input,output[,cached].")] = None
    no_sandbox: NoSandboxFlag = False


_DEFAULT_PLAY = PlayOptions()


def episode(
    *,
    model: Annotated[str | None, Parameter(help="PROVIDER/NAME, as Inspect spells it.")] = None,
    base_url: Annotated[str | None, Parameter(help="The provider's address, if not its usual one.")] = None,
    reasoning_effort: Annotated[str | None, Parameter(help="Such as low, medium or high.")] = None,
    model_arg: Annotated[
        tuple[str, ...],
        Parameter(alias="-M", negative=(), help="NAME=VALUE for the provider or for sampling, as in temperature=0."),
    ] = (),
    retries: Annotated[int, Parameter(help="Of a request that the provider fails, with growing pauses.")] = 7,
    play: PlayOptions = _DEFAULT_PLAY,
    seed: Annotated[int | None, Parameter(help="A public seed, in place of a secret one.")] = None,
    game: GameOptions = DEFAULT_GAME,
    out: Annotated[Path | None, Parameter(help="A new folder for the run; by default one under runs/.")] = None,
    resume: Annotated[Path | None, Parameter(help="Carry on with this run.")] = None,
    branch: Annotated[Path | None, Parameter(help="Play a branch of this run, unscored.")] = None,
    day: Annotated[int | None, Parameter(help="The day to branch from; by default the latest.")] = None,
    json: JsonFlag = False,
) -> None:
    """The exit code is 1 if the episode is incomplete."""
    if day is not None and not branch:
        raise Refused("--day needs --branch. For the length of the game, use --days.")
    with percent_bar("Playing") as show:
        result = playing.episode(
            model,
            out,
            harness=play.harness,
            seed=seed,
            days=game.days,
            cash=game.cash,
            rules=None if game.rules == DEFAULT_GAME.rules else game.rules.lower(),
            scenario=game.scenario,
            changes=parse_assignments(game.assignments) or None,
            base_url=base_url,
            reasoning_effort=reasoning_effort,
            model_args=read_model_arguments(model_arg),
            retries=retries,
            turns_per_week=play.turns_per_week,
            token_limit=play.token_limit,
            prices=play.prices,
            sandbox=not play.no_sandbox,
            resume=resume,
            branch=branch,
            day=day,
            on_progress=show,
        )
    _show(result, json)


def _show(result: Episode, json: bool) -> None:
    if json:
        print_json(result)
    elif "model" in result:
        cost = result["cost_dollars"]
        rows = [
            ("Model", f"{result['model']}, {result['harness']} harness"),
            ("Scored", "yes" if result["scored"] else "no"),
            ("Day", f"{result['day']} ({result['ending']})"),
            ("Cash", f"${result['cash']:,.2f}"),
            ("Turns", f"{result['turns']:,}"),
            ("Tokens", f"{result['input_tokens']:,} in, {result['output_tokens']:,} out"),
            ("Cost", "unknown without --prices" if cost is None else f"${cost:,.2f}"),
        ]
        print_table(("Run", result["run"]), rows)
    if result["ending"] == "incomplete":
        cause = str(result["cause"]).rstrip(".")
        raise Refused(f"the episode is incomplete: {cause}. To carry on: ceosim episode --resume {result['run']}")
