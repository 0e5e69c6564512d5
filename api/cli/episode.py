"""From a model's name to a scored episode."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from ceosim.api.cli.options import DEFAULT_GAME, GameOptions, NoSandboxFlag
from ceosim.api.cli.output import JsonFlag, print_json, print_table, progress
from ceosim.api.episodes.settings import HarnessName, Settings, read_prices
from ceosim.api.episodes.workspace import require_sandbox_if
from ceosim.api.models.connection import load_model, read_model_arguments
from ceosim.api.server import create_scored_run
from ceosim.domain.command import Data
from ceosim.domain.notes.episode import EpisodeStarted
from ceosim.domain.validation import whole_number
from ceosim.engine.errors import Refused
from ceosim.replays.reading.episode import episode_of, latest_start
from ceosim.replays.run.run import Run

if TYPE_CHECKING:
    from inspect_ai.model import Model

_TRANSCRIPTS_FOLDER = "transcripts"


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class PlayOptions:
    """The options that say how the model plays."""

    harness: Annotated[HarnessName | None, Parameter(help="The paper's shell (the default), or direct tools.")] = None
    turns_per_week: Annotated[int | None, Parameter(help="Replies allowed in one week; 100 by default.")] = None
    token_limit: Annotated[int | None, Parameter(help="Tokens allowed in the whole episode.")] = None
    prices: Annotated[str | None, Parameter(help="Dollars per million tokens: input,output[,cached].")] = None
    no_sandbox: NoSandboxFlag = False

    def settings(self, earlier: EpisodeStarted | None) -> Settings:
        """The settings for this start. What is not given stays as it was."""
        kept = {name: getattr(earlier, name, None) for name in ("harness", "turns_per_week", "token_limit", "prices")}
        given = {**vars(self), "prices": read_prices(self.prices)}
        chosen = {name: kept[name] if given[name] is None else given[name] for name in kept}
        return Settings(**{name: v for name, v in chosen.items() if v is not None}, sandboxed=not self.no_sandbox)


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
    if resume and (branch or out):
        raise Refused("--resume plays on in the run's own folder, so it takes neither --branch nor --out.")
    if (resume or branch) and (seed is not None or game != DEFAULT_GAME):
        raise Refused("a run that is resumed or branched keeps its seed and scenario.")
    if day is not None and not branch:
        raise Refused("--day needs --branch. For the length of the game, use --days.")
    with ExitStack() as opened:
        source = opened.enter_context(Run.open(old, writable=bool(resume))) if (old := resume or branch) else None
        earlier = _earlier_settings(source, model, play.harness, resuming=bool(resume)) if source else None
        if not (model := model or (earlier.model if earlier else None)):
            raise Refused("say which model is to play, as in --model openai/gpt-5.")
        settings = play.settings(earlier)
        require_sandbox_if(settings.needs_sandbox)
        effort = reasoning_effort or (earlier.reasoning_effort if earlier else None)
        options = {"max_retries": whole_number("retries", retries, 0), "reasoning_effort": effort}
        player = load_model(model, base_url, **options | read_model_arguments(model_arg))
        from ceosim.api.episodes.task import new_folder, result_of

        folder = resume or out or new_folder(Path("runs"), model)
        if source is None:
            source = opened.enter_context(create_scored_run(game.build(), folder, seed))
        elif branch:
            source = opened.enter_context(source.branch(day, folder))
        days, outcome = source.world.scenario.days, source.outcome
    if outcome and not resume:
        raise Refused(f"the game in {folder} is already over. Branch from an earlier --day.")
    if not outcome:
        _play(folder.absolute(), player, settings, days)
    _show(result_of(folder), json)


def _earlier_settings(run: Run, model: str | None, harness: str | None, resuming: bool) -> EpisodeStarted | None:
    """The settings to inherit. An episode keeps its player; a branch with another inherits only the memory."""
    earlier = latest_start(run.history)
    if not earlier:
        return None
    if (
        resuming
        and episode_of(run.history)
        and (model or earlier.model, harness or earlier.harness) != (earlier.model, earlier.harness)
    ):
        raise Refused(f"{earlier.model} plays this run with the {earlier.harness} harness. To change, use --branch.")
    return earlier if model in (None, earlier.model) else None


def _play(folder: Path, model: "Model", settings: Settings, days: int) -> None:
    from inspect_ai import eval as evaluate

    from ceosim.api.episodes.task import episode_task

    with progress("Playing", days) as show:
        task = episode_task([folder.name], lambda state: Run.open(folder), settings, show)
        evaluate(task, model, log_dir=str(folder / _TRANSCRIPTS_FOLDER), display="none", ctl_server=False)


def _show(result: Data, json: bool) -> None:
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
        cause = result["cause"].rstrip(".")
        raise Refused(f"the episode is incomplete: {cause}. To carry on: ceosim episode --resume {result['run']}")
