"""Whole runs: playing one, listing a folder of them, checking one, and saving what is left of a damaged one."""

import os
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ceosim.api.arguments import Location, optional_path
from ceosim.api.conversion import as_result, as_table
from ceosim.api.long_work import play_with_progress
from ceosim.api.results import ListedRun, Recovery, Table, Verification
from ceosim.api.simulation import Simulation, run_of
from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.scenario.rule_sets import DEFAULT_RULE_SET
from ceosim.domain.validation import whole_number
from ceosim.engine.errors import DamagedLog, Refused
from ceosim.engine.progress import OnProgress
from ceosim.replays.agents.loading import BUILT_IN, agent_name, load_agent, scenario_wishes
from ceosim.replays.input.data_files import ScenarioSource, load_scenario
from ceosim.replays.reading import listing
from ceosim.replays.run import recovery
from ceosim.replays.run.play import Agent
from ceosim.replays.run.run import Run
from ceosim.replays.run.summary import summarise
from ceosim.replays.run.verify import first_difference


def run(
    agent: Agent | Location,
    path: Location | None = None,
    *,
    seed: int = 42,
    days: int | None = None,
    cash: float | None = None,
    rules: str = DEFAULT_RULE_SET,
    scenario: ScenarioSource = None,
    changes: Mapping[str, Any] | None = None,
    every: int = WEEK_DAYS,
    on_progress: OnProgress | None = None,
) -> Simulation:
    """Play a whole new game under an agent, as `ceosim run` does, and return it open.

    This is `Simulation.create` and then `play`, except that a plan's own horizon and cash hold unless others are given.
    """
    player = agent if callable(agent) else load_agent(os.fspath(agent), seed)
    figures = load_scenario(rules, scenario_wishes(player), scenario, changes, days=days, cash=cash)
    whole_number("every", every, 1)
    with ExitStack() as if_stopped:
        game = if_stopped.enter_context(Simulation(started := Run.create(figures, seed, optional_path(path))))
        started.name_player(agent_name(agent))
        play_with_progress(started, player, every, None, on_progress)
        if_stopped.pop_all()
    return game


def built_in_agents() -> list[str]:
    """The names that `run` and `play` take for an agent."""
    return list(BUILT_IN)


def list_runs(folder: Location) -> Table[ListedRun]:
    """The runs in a folder and up to three levels of folders below it, each with where it stands and its parent.

    Only the ends of each log are read, so damage between them shows when the run is used. Links are not followed.
    """
    return as_table(ListedRun, listing.list_runs(Path(folder)))


def verify(game: Simulation | Location, *, on_progress: OnProgress | None = None) -> Verification:
    """Play a run again from its commands, and check every event and every day's digest, as `ceosim replay` does.

    A run that differs from its log is a result, not an error. Progress is counted in days.
    """
    with ExitStack() as opened:
        checked = run_of(game, opened)
        last_day, last_reported = checked.day, 0

        def report(day: int) -> None:
            nonlocal last_reported
            if on_progress and day > last_reported:  # a day has an entry for each of its commands
                on_progress(last_reported := day, last_day)

        difference = first_difference(checked.history, report)
        standing = {} if difference else summarise(checked)
    return as_result(Verification, {"verified": not difference, "difference": difference, **standing})


def recover(damaged: Location, path: Location) -> Recovery:
    """Copy the intact days of a damaged run into a new folder. The damaged run is left as it is."""
    try:
        return as_result(Recovery, recovery.recover(Path(damaged), Path(path)))
    except DamagedLog as damage:
        raise Refused(f"no day can be recovered: {damage}") from None
