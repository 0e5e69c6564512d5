"""From a model's name to a scored episode."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ceosim.api.arguments import Location, optional_path
from ceosim.api.conversion import as_result
from ceosim.api.episodes.settings import HarnessName, Settings, read_prices
from ceosim.api.episodes.workspace import require_sandbox_if
from ceosim.api.models.connection import load_model
from ceosim.api.results import Episode
from ceosim.api.server import create_scored_run
from ceosim.domain.notes.episode import EpisodeStarted
from ceosim.domain.scenario.rule_sets import DEFAULT_RULE_SET
from ceosim.domain.validation import whole_number
from ceosim.engine.errors import Refused
from ceosim.engine.progress import OnProgress
from ceosim.replays.input.data_files import ScenarioSource, load_scenario
from ceosim.replays.reading.episode import episode_of, latest_start
from ceosim.replays.run.run import Run

if TYPE_CHECKING:
    from inspect_ai.model import Model

_TRANSCRIPTS_FOLDER = "transcripts"


def episode(
    model: str | None = None,
    path: Location | None = None,
    *,
    harness: HarnessName | None = None,
    seed: int | None = None,
    days: int | None = None,
    cash: float | None = None,
    rules: str | None = None,
    scenario: ScenarioSource = None,
    changes: Mapping[str, Any] | None = None,
    base_url: str | None = None,
    reasoning_effort: str | None = None,
    model_args: Mapping[str, Any] | None = None,
    retries: int = 7,
    turns_per_week: int | None = None,
    token_limit: int | None = None,
    prices: Sequence[float] | str | None = None,
    sandbox: bool = True,
    resume: Location | None = None,
    branch: Location | None = None,
    day: int | None = None,
    on_progress: OnProgress | None = None,
) -> Episode:
    """Let a language model play, and return the totals that `ceosim episode --json` gives.

    `model` is `provider/name`, as Inspect spells it, and `path` a new folder, by default one under `runs/`. The seed is
    secret unless one is given. `resume` carries on with a run, and `branch` plays an unscored branch of one from `day`;
    both keep the earlier settings that are not given again. `prices` are dollars per million tokens of input, output
    and, if it differs, cached input.

    An episode that a limit or the provider stops is a result whose `ending` is `incomplete`. Progress is counted in
    days, and reported after every turn.
    """
    if resume and (branch or path):
        raise Refused("a resumed run plays on in its own folder, so it takes neither a branch nor a new folder.")
    if (resume or branch) and any(option is not None for option in (seed, days, cash, rules, scenario, changes)):
        raise Refused("a run that is resumed or branched keeps its seed and scenario.")
    if day is not None and not branch:
        raise Refused("day needs branch. For the length of the game, use days.")
    with ExitStack() as opened:
        old = optional_path(resume or branch)
        source = opened.enter_context(Run.open(old, writable=bool(resume))) if old else None
        earlier = _earlier_settings(source, model, harness, resuming=bool(resume)) if source else None
        if not (model := model or (earlier.model if earlier else None)):
            raise Refused("say which model is to play, such as openai/gpt-5.")
        given = {"harness": harness, "turns_per_week": turns_per_week, "token_limit": token_limit}
        settings = _settings(given | {"prices": read_prices(prices)}, earlier, sandbox)
        require_sandbox_if(settings.needs_sandbox)
        effort = reasoning_effort or (earlier.reasoning_effort if earlier else None)
        options = {"max_retries": whole_number("retries", retries, 0), "reasoning_effort": effort}
        player = load_model(model, base_url, **options | dict(model_args or {}))
        from ceosim.api.episodes.task import new_folder, result_of  # these need Inspect, which `load_model` has found

        folder = Path(resume or path or new_folder(Path("runs"), model))
        if source is None:
            figures = load_scenario(rules or DEFAULT_RULE_SET, scenario, changes, days=days, cash=cash)
            source = opened.enter_context(create_scored_run(figures, folder, seed))
        elif branch:
            source = opened.enter_context(source.branch(day, folder))
        horizon, outcome = source.world.scenario.days, source.outcome
    if outcome and not resume:
        raise Refused(f"the game in {folder} is already over. Branch from an earlier day.")
    if not outcome:
        _play(folder.absolute(), player, settings, horizon, on_progress)
    return as_result(Episode, result_of(folder))


def _settings(given: dict[str, Any], earlier: EpisodeStarted | None, sandboxed: bool) -> Settings:
    """The settings for this start. What is not given stays as it was."""
    chosen = {name: getattr(earlier, name, None) if value is None else value for name, value in given.items()}
    known: dict[str, Any] = {name: value for name, value in chosen.items() if value is not None}
    return Settings(**known, sandboxed=sandboxed)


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
        raise Refused(f"{earlier.model} plays this run with the {earlier.harness} harness. To change, play a branch.")
    return earlier if model in (None, earlier.model) else None


def _play(folder: Path, model: "Model", settings: Settings, horizon: int, on_progress: OnProgress | None) -> None:
    from inspect_ai import eval as evaluate

    from ceosim.api.episodes.task import episode_task
    from ceosim.api.episodes.turn_loop import Stopped

    raised: list[BaseException] = []

    def report(day: int) -> None:
        """Inspect would keep the callback's error to itself, so the episode is stopped and the error raised after."""
        try:
            if on_progress:
                on_progress(day, horizon)
        except BaseException as error:
            raised.append(error)
            raise Stopped("it was cancelled") from None

    task = episode_task([folder.name], lambda state: Run.open(folder), settings, report)
    evaluate(task, model, log_dir=str(folder / _TRANSCRIPTS_FOLDER), display="none", ctl_server=False)
    if raised:
        raise raised[0]
