"""Where and how the runs of a report part, and whether they are still one game."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from ceosim.domain.names import MAX_DAYS
from ceosim.replays.output import pages
from ceosim.replays.report.subject import Subject
from ceosim.replays.whatif.partings import Parting, parting

_MOST_DEEDS = 4


class Fork(NamedTuple):
    """How a run parts from the earlier one with which it has the longest past in common."""

    run: Subject
    nearest: Subject
    parting: Parting | None
    same_start: bool


def forks_of(runs: Sequence[Subject]) -> list[Fork]:
    """A fork for each run but the first."""

    def closeness(fork: Fork) -> tuple[bool, int]:
        return fork.same_start, fork.parting.day if fork.parting else min(fork.run.last_day, fork.nearest.last_day)

    return [max((_fork(run, other) for other in runs[:at]), key=closeness) for at, run in enumerate(runs) if at]


def forks_list(forks: Sequence[Fork]) -> pages.Markup:
    """The forks in words."""
    return pages.render(__package__, "forks.html", forks=forks, most_deeds=_MOST_DEEDS)


def other_games_warning(runs: Sequence[Subject]) -> list[pages.Markup]:
    """A warning if the runs differ in more than their players' decisions."""
    aspects: dict[str, set[object]] = {
        "their rules or scenario": {(bytes(run.start.scenario), run.start.rules_version) for run in runs},
        "their seeds": {run.start.seed for run in runs},
        "what an experimenter changed in mid-game": {tuple(run.deeds.world_changes) for run in runs},
    }
    if not (differing := [aspect for aspect, values in aspects.items() if len(values) > 1]):
        return []
    words = " and in ".join(differing)
    return [
        pages.warning(f"These runs are not the same game, so cash does not rank their players. They differ in {words}.")
    ]


def world_changes(run: Subject) -> str:
    """What an experimenter changed in a run, in words, or nothing."""
    changes = run.deeds.world_changes
    days = [
        f"on day {day}, {' and '.join(words for _, words in of_day)}"
        for day, of_day in groupby(changes[:_MOST_DEEDS], lambda change: change[0])
    ]
    return "; ".join(days) + (f"; and {len(changes) - _MOST_DEEDS:,} more" if len(changes) > _MOST_DEEDS else "")


def _fork(run: Subject, other: Subject) -> Fork:
    differences = ["another seed"] if run.start.seed != other.start.seed else []
    if run.start.rules_version != other.start.rules_version:
        differences.append(f"rules version {run.start.rules_version}")
    elif run.start.scenario != other.start.scenario:
        rules = [f"{run.start.rules} rules"] if run.start.rules != other.start.rules else []
        differences += rules + run.deeds.figures_set(other.start.scenario, run.start.scenario)
    if differences:
        return Fork(run, other, Parting(0, [], differences), same_start=False)
    reached = min((each.last_day for each in (run, other) if not each.score.outcome), default=MAX_DAYS)
    return Fork(run, other, parting(other.deeds, run.deeds, reached), same_start=True)
