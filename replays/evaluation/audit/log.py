"""A contest's submissions, as the audit sees them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import TypeVar

import numpy as np
from scipy import stats

from ceosim.replays.evaluation.statistics import Estimate, spearman

_Item = TypeVar("_Item")

PUBLIC, HIDDEN = "public_score", "hidden_score"
COSTS = ("tokens", "calls", "seconds", "cost_usd")
TERM, WEIGHT, BEHAVIOUR, MODE = "term_", "weight_", "behaviour_", "mode_"
STATUSES = ("finished", "failed", "cancelled", "pending")


@dataclass(frozen=True)
class Submission:
    """One row of a contest's log."""

    id: str
    position: int  # in time, from 1
    team: str
    track: str
    status: str
    cause: str
    selected: bool
    numbers: dict[str, float]  # by column, without the blanks


@dataclass(frozen=True)
class Track:
    """The finished submissions of one track."""

    name: str  # blank if the log gives none
    finished: list[Submission]
    sign: int  # a score times this is higher when better

    @cached_property
    def score_column(self) -> str:
        return PUBLIC if self.having(PUBLIC) else HIDDEN

    @cached_property
    def entries(self) -> list[Submission]:
        """What stands for each team: the selected submission, else its best with a hidden score, else its best."""

        def claim(submission: Submission) -> tuple[bool, bool, float]:
            score = submission.numbers.get(self.score_column)
            return submission.selected, HIDDEN in submission.numbers, -np.inf if score is None else self.sign * score

        teams = grouped(self.finished, lambda submission: submission.team)
        return [max(submissions, key=claim) for team, submissions in teams.items() if team]

    def having(self, *columns: str) -> list[Submission]:
        return [one for one in self.finished if all(column in one.numbers for column in columns)]

    def link_with_score(self, column: str) -> Estimate | None:
        """Spearman's correlation over teams' means, because one team's runs are not independent evidence."""
        teams = grouped((one for one in self.having(column, self.score_column) if one.team), lambda one: one.team)
        values, scores = (
            [fmean(column_of(runs, name)) for runs in teams.values()] for name in (column, self.score_column)
        )
        return spearman(values, scores)


@dataclass(frozen=True)
class Log:
    """A contest's submissions, with the columns that its file gave."""

    submissions: list[Submission]  # oldest first
    columns: list[str]
    sign: int
    remarks: list[str]  # on how the files were read

    @cached_property
    def tracks(self) -> list[Track]:
        finished = grouped((one for one in self.submissions if one.status == "finished"), lambda one: one.track)
        return [Track(name, finished[name], self.sign) for name in sorted(finished, key=lambda name: (not name, name))]

    def family(self, prefix: str) -> list[str]:
        return sorted(column for column in self.columns if column.startswith(prefix))


def grouped(items: Iterable[_Item], key: Callable[[_Item], str]) -> dict[str, list[_Item]]:
    """The items in lists, by their keys."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def column_of(submissions: Iterable[Submission], column: str) -> list[float]:
    """The numbers in a column, for the submissions that have one."""
    return [one.numbers[column] for one in submissions if column in one.numbers]


def places(scores: Sequence[float], sign: int = 1) -> list[int]:
    """1 for the best. Equal scores share the better place."""
    return [int(place) for place in stats.rankdata(-sign * np.asarray(scores), method="min")]
