"""All that a report says of one run, gathered from its log."""

from dataclasses import dataclass, field

import numpy as np

from ceosim.domain.command import Data
from ceosim.domain.day.interventions import Branched, LuckChanged, ScenarioChanged
from ceosim.domain.names import GROUPS
from ceosim.domain.notes.journal import CommandHandled, MemoRecorded
from ceosim.domain.outside.competitor import CompetitorLaunched, ShockScheduled
from ceosim.domain.play import Event
from ceosim.domain.research.projects import ProjectFinished, ProjectStarted
from ceosim.domain.research.studies import GroupSurveyed
from ceosim.replays.agents.plan import STEPPING_TOOLS
from ceosim.replays.input.calls import Call
from ceosim.replays.reading.figures import logged_figures
from ceosim.replays.reading.scoring.scorer import Conduct, score
from ceosim.replays.reading.series import Series
from ceosim.replays.run.history import History

_ONLY_NOTES = ("log_rationale", "log_forecast", *STEPPING_TOOLS)
_READ: frozenset[type[Event]] = frozenset(
    {
        CommandHandled,
        MemoRecorded,
        CompetitorLaunched,
        ProjectStarted,
        ProjectFinished,
        GroupSurveyed,
        Branched,
        LuckChanged,
        ScenarioChanged,
        ShockScheduled,
    }
)


@dataclass
class DiaryDay:
    """The memos, actions, refusals and news of one day."""

    memos: list[str] = field(default_factory=list)
    actions: list[Call] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    news: list[str] = field(default_factory=list)


class Subject:
    """A run that a report is about."""

    def __init__(self, name: str, history: History) -> None:
        self.name, self.start = name, history.start
        self.figures = logged_figures(history.start)
        self.series = Series(history)
        self.conduct = Conduct(history)
        self.score = score(history, self.conduct)
        self.diary: dict[int, DiaryDay] = {}
        self.launches: list[tuple[int, float]] = []  # day and size
        self.projects: list[tuple[int, ProjectStarted]] = []  # with the day on which each began
        self._latest_arguments: dict[str, Data] = {}
        for day, event in history.events(_READ):
            self._note(day, event)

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

    def _on(self, day: int) -> DiaryDay:
        return self.diary.setdefault(day, DiaryDay())

    def _note(self, day: int, event: Event) -> None:
        match event:
            case CommandHandled(refusal=str(cause)):
                self._on(day).refusals.append(f"{event.tool}: {cause.removeprefix(f'{event.tool}: ')}")
            case CommandHandled() if event.result is not None and event.tool not in _ONLY_NOTES:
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
            case LuckChanged():
                self._on(day).news.append("The experimenter gave the run new luck.")
            case ScenarioChanged():
                self._on(day).news.append("The experimenter changed the scenario.")
            case ShockScheduled():
                self._on(day).news.append(f"The experimenter set a competitor launch for day {event.launch.day}.")
