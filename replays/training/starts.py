"""The run that an episode of an environment begins from."""

import os
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ceosim.domain.notes.episode import HandedOver
from ceosim.domain.validation import plain_data
from ceosim.engine.errors import Refused
from ceosim.engine.store.log import Kind
from ceosim.replays.input.data_files import ScenarioSource, load_scenario
from ceosim.replays.run.playable import require_comparable
from ceosim.replays.run.run import Run
from ceosim.replays.training.situations import Situation, reach
from ceosim.replays.whatif.change import Change

Start = Run | Situation | str | os.PathLike[str] | None

MAX_FORKS = 65_536  # of an environment, at once


def start_run(
    start: Start = None,
    *,
    day: int | None = None,
    seed: int = 42,
    rules: str = "hardened",
    scenario: ScenarioSource = None,
    changes: Mapping[str, Any] | None = None,
    days: int | None = None,
) -> Run:
    """A run in memory that is still in play, and is the caller's own.

    With no `start` it is day 0 of a new game. A `Situation` is reached in a game of these `rules`, `scenario`,
    `changes` and `days`, and brings its own seed. A run, or a saved run's folder, is branched on `day`, or where it
    stands. It brings its seed, rules and horizon, and only `changes` can alter its figures.
    """
    if isinstance(start, Run | str | os.PathLike):
        if scenario is not None or days is not None:
            raise Refused(
                "a run brings its own scenario and days. Give changes to alter its figures from the start on."
            )
        return _branch_of(start, day, changes)
    if start is not None and not isinstance(start, Situation):
        raise Refused(f"an episode starts from a Situation, a Simulation or a run's folder, not from {start!r:.60}.")
    if day is not None:
        raise Refused("day chooses a day of a Simulation or of a saved run, and the start is neither.")
    figures = load_scenario(rules, scenario, changes, days=days)
    return reach(start, figures) if start else Run.create(figures, seed)


def _branch_of(parent: Run | str | os.PathLike[str], day: int | None, changes: Mapping[str, Any] | None) -> Run:
    with ExitStack() as opened:
        if not isinstance(parent, Run):
            parent = opened.enter_context(Run.open(Path(parent), writable=False))
        run = parent.branch(day)
        require_comparable(parent.history)
    if run.outcome:
        raise Refused(f"that game ended on day {run.day}. Give an earlier day to start from.")
    if changes:
        run.record(Kind.CHANGE, Change(figures=plain_data(changes)).world_events(run.world))
    run.record(Kind.NOTE, [HandedOver()])
    return run
