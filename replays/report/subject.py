"""All that a report says of one run, gathered from its log."""

from dataclasses import dataclass, field

import numpy as np

from ceosim.domain.command import Data
from ceosim.domain.day.interventions import Branched
from ceosim.domain.names import GROUPS
from ceosim.domain.notes.journal import CommandHandled, MemoRecorded
from ceosim.domain.outside.competitor import CompetitorLaunched
from ceosim.domain.play import Event
from ceosim.domain.research.projects import ProjectFinished, ProjectStarted
from ceosim.domain.research.studies import GroupSurveyed
from ceosim.engine.errors import Refused
from ceosim.replays.agents.plan import STEPPING_TOOLS
from ceosim.replays.input.calls import Call
from ceosim.replays.reading.scoring.scorer import Conduct, score
from ceosim.replays.reading.series import Series
from ceosim.replays.reading.why import Why, why
from ceosim.replays.report.market import Market
from ceosim.replays.run.history import History
from ceosim.replays.whatif.partings import Deeds

_NO_DECISIONS = ("log_rationale", "log_forecast", *STEPPING_TOOLS)
_READ: frozenset[type[Event]] = frozenset(
    {
        CommandHandled,
        MemoRecorded,
        CompetitorLaunched,
        ProjectStarted,
        ProjectFinished,
        GroupSurveyed,
        Branched,
    }
)


@dataclass
class DiaryDay:
    """The memos, actions, refusals and news of one day."""

    memos: list[str] = field(default_factory=list)
    actions: list[Call] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    news: list[str] = field(default_factory=list)

    def lines_beyond(self, most: int) -> int:
        """How many lines are left out if only so many of each kind are shown."""
        return sum(max(0, len(kind) - most) for kind in (self.memos, self.actions, self.refusals, self.news))


class Subject:
    """A run that a report is about."""

    def __init__(self, name: str, history: History) -> None:
        self.name, self.start = name, history.start
        self.series = Series(history)
        self.market = Market(history, self.series)
        self.why = _why_if_known(history, self.series)
        self.deeds = Deeds(history)
        self.conduct = Conduct(history)
        self.score = score(history, self.conduct)
        self.diary: dict[int, DiaryDay] = {}
        self.launches: list[tuple[int, float]] = []  # day and size
        self.projects: list[tuple[int, ProjectStarted]] = []  # with the day on which each began
        self._latest_arguments: dict[str, Data] = {}
        for day, event in history.events(_READ):
            self._take_in(day, event)
        for day, words in self.deeds.world_changes:
            self._on(day).news.append(f"The experimenter changed the world: {words}.")
        self.diary = dict(sorted(self.diary.items()))

    @property
    def last_day(self) -> int:
        return self.score.survival_days

    def leading_groups(self) -> list[int]:
        """Those that sent a lead, the biggest earners first."""
        earned, leads = (self.series.by_group(name).sum(axis=0) for name in ("mrr", "leads"))
        return [int(group) for group in np.lexsort((-leads, -earned)) if leads[group]]

    def served_groups(self) -> list[int]:
        subscribers = self.series.by_group("subscribers")
        return [group for group in self.leading_groups() if subscribers[:, group].any()]

    def largest_groups(self) -> list[int]:
        """The served groups by size. One that is the largest by any measure, such as peak subscribers, comes early."""
        daily = [self.series.by_group(name) for name in ("mrr", "subscribers")]
        sizes = np.array([size for values in daily for size in (values.max(axis=0), values.sum(axis=0), values[-1])])
        against_the_largest = (sizes / sizes.max(axis=1, keepdims=True).clip(min=1)).max(axis=0)
        return sorted(self.served_groups(), key=lambda group: -against_the_largest[group])

    def group_title(self, group: int) -> str:
        return f"{GROUPS[group]} {self.market.group_names[group]}"

    def _on(self, day: int) -> DiaryDay:
        return self.diary.setdefault(day, DiaryDay())

    def _take_in(self, day: int, event: Event) -> None:
        match event:
            case CommandHandled(refusal=str(cause)):
                self._on(day).refusals.append(f"{event.tool}: {cause.removeprefix(f'{event.tool}: ')}")
            case CommandHandled() if event.result is not None and event.tool not in _NO_DECISIONS:
                if not (event.tool.startswith("set_") and self._latest_arguments.get(event.tool) == event.arguments):
                    self._on(day).actions.append(Call(event.tool, event.arguments))
                self._latest_arguments[event.tool] = event.arguments
            case MemoRecorded():
                self._on(day).memos.append(event.text)
            case CompetitorLaunched():
                self.launches.append((day, event.size))
            case ProjectStarted():
                self.projects.append((day, event))
            case ProjectFinished():
                self._on(day).news.append(f"{event.name} was finished, adding {event.project.gain:.3f} to quality.")
            case GroupSurveyed(cause="discovery"):
                self._on(day).news.append(f"Discovered {GROUPS[event.group]}, {event.name}.")
            case Branched():
                self._on(day).news.append(f"Branched from {event.parent or 'a run in memory'}.")


def _why_if_known(history: History, series: Series) -> Why | None:
    """The rest of a report goes by the log alone, and so is still written for a run of other rules."""
    try:
        return why(history, series)
    except Refused:
        return None
