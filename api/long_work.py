"""Reporting the progress of long work, and stopping it."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from ceosim.domain.validation import whole_number
from ceosim.engine.progress import OnProgress
from ceosim.replays.run.play import Agent, play
from ceosim.replays.run.player import Player
from ceosim.replays.run.run import Run


def play_with_progress(run: Run, agent: Agent, every: int, until: int | None, on_progress: OnProgress | None) -> None:
    """Play under an agent, and report the days played of those that this call has to play."""
    if on_progress is None:
        return play(run, agent, every=every, until=until)
    first_day, horizon = run.day, run.world.scenario.days
    total = (horizon if until is None else min(horizon, whole_number("until", until, 0))) - first_day

    def report(day: int) -> None:
        on_progress(min(day - first_day, total), total)

    def watched(player: Player) -> object:
        day, wish = run.day, agent(player)
        if run.day != day:  # the agent stepped by itself, and so no day has been reported
            report(run.day)
        return wish

    return play(run, watched, every=every, until=until, on_day=report)


@contextmanager
def cancelling_quietly() -> Iterator[None]:
    """A block in which joblib does not warn of the jobs that it drops when a progress callback stops the work."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"\d+ tasks .*(cancelled|not used)", UserWarning, "joblib")
        yield
