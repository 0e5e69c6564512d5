"""The Inspect task: `inspect eval ceosim/episode`. Inspect imports this at every start, so the engine waits."""

import hashlib
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import get_model
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver

if TYPE_CHECKING:
    from ceosim.api.episodes.settings import Settings
    from ceosim.replays.run.run import OnDay, Run

_INPUT = "Run the company to the end of the game."


@task
def episode(
    harness: str = "shell",
    seeds: int | list[int] | None = None,
    days: int | None = None,
    cash: float | None = None,
    rules: str = "standard",
    scenario: str | None = None,
    turns_per_week: int = 100,
    token_limit: int | None = None,
    prices: str | list[float] | None = None,
    no_sandbox: bool = False,
    out: str = "runs",
) -> Task:
    """Whole games of CEO-Bench: one for each public seed, or else one whose secret seed is new in every epoch."""
    from ceosim.api.episodes.settings import Settings, read_prices
    from ceosim.api.episodes.workspace import require_sandbox_if
    from ceosim.api.server import create_scored_run
    from ceosim.domain.validation import whole_number
    from ceosim.engine.dice import MAX_SEED
    from ceosim.engine.store.disk_log import LOG_FILE
    from ceosim.replays.input.data_files import load_scenario
    from ceosim.replays.run.run import Run

    settings = Settings(harness, turns_per_week, token_limit, read_prices(prices), not no_sandbox)
    figures, parent = load_scenario(rules, scenario, days=days, cash=cash), Path(out).absolute()
    require_sandbox_if(settings.needs_sandbox)
    # Inspect's command line leaves the items of a list as text.
    given = [] if seeds is None else seeds if isinstance(seeds, list) else [seeds]
    public = [whole_number("a seed", int(seed) if str(seed).isdecimal() else seed, 0, MAX_SEED) for seed in given]
    by_id = {f"seed-{seed}": seed for seed in public}

    def open_run(state: TaskState) -> "Run":
        folder = new_folder(parent, str(state.model), _sample_tag(state))
        if (folder / LOG_FILE).exists():
            return Run.open(folder)
        return create_scored_run(figures, folder, by_id.get(str(state.sample_id)))

    return episode_task([*by_id] or ["secret-seed"], open_run, settings)


def _sample_tag(state: TaskState) -> str:
    """A name for a sample that each of Inspect's retries gives it again, so that a retry finds the game it left."""
    # Only the task's id outlasts `inspect eval-retry`, and Inspect has no public way for a solver to ask for it.
    from inspect_ai._control.eval_state import stable_task_id_for_eval
    from inspect_ai.log._samples import sample_active

    active = sample_active()
    task_id = stable_task_id_for_eval(active.eval_id) if active else state.uuid
    return hashlib.sha256(f"{task_id} {state.sample_id} {state.epoch}".encode()).hexdigest()[:12]


def episode_task(
    ids: list[str], open_run: Callable[[TaskState], "Run"], settings: "Settings", on_day: "OnDay | None" = None
) -> Task:
    """A task with a sample for each id, which plays the run that `open_run` gives it.

    A sample whose provider fails is an error and has no score. The others play on, and the log ends as an error.
    """

    @solver
    def play() -> Solver:
        async def solve(state: TaskState, generate: Generate) -> TaskState:
            from ceosim.api.episodes.turn_loop import TurnLoop

            with open_run(state) as run:
                state.metadata["run"] = str(run.folder)
                turns = TurnLoop(run, Path(state.metadata["run"]), get_model(), settings, on_day)
                try:
                    await turns.play()
                finally:
                    state.messages = turns.messages or state.messages
            return state

        return solve

    samples = [Sample(_INPUT, id=name) for name in ids]
    return Task(samples, solver=play(), scorer=final_cash(), fail_on_error=True, continue_on_fail=True)


@scorer(metrics={"cash": [mean(), stderr()], "bankrupt": [mean()], "incomplete": [mean()]})
def final_cash() -> Scorer:
    """The score: the cash of a game that reached its horizon, and else 0, or never ending a week would pay."""

    async def score(state: TaskState, target: Target) -> Score:
        result = result_of(Path(state.metadata["run"])) if "run" in state.metadata else {"ending": "incomplete"}
        ending = result["ending"]
        value = {
            "cash": result["cash"] if ending == "horizon" else 0,
            "bankrupt": int(ending == "bankrupt"),
            "incomplete": int(ending == "incomplete"),
        }
        return Score(value=value, answer=ending, explanation=result.get("cause"), metadata=result)

    return score


def result_of(folder: Path) -> dict[str, Any]:
    """Where the run in a folder stands, with the totals of its episode."""
    from msgspec.structs import asdict

    from ceosim.replays.reading.episode import episode_of
    from ceosim.replays.run.run import Run

    with Run.open(folder, writable=False) as run:
        totals = episode_of(run.history)
        played = asdict(totals) if totals else {"ending": "incomplete", "cause": "no model has played this run"}
        return {"run": str(folder), "day": run.day, "cash": run.cash, **played}


def new_folder(parent: Path, model: str, tag: str | None = None) -> Path:
    """The folder for a model's run. The model can read its name among the sandbox's mounts, so it holds no seed."""
    name = "".join(letter if letter.isalnum() or letter in "._" else "-" for letter in model.rpartition("/")[2])
    return parent / f"{name[:80]}-{tag or secrets.token_hex(4)}"
