"""What R&D and development bought, and how much of that competitors copied."""

from collections import defaultdict
from dataclasses import dataclass

from ceosim.domain.names import GROUP_INDEX, GROUPS
from ceosim.domain.outside.competitor import CompetitorLaunched
from ceosim.domain.play import Event
from ceosim.domain.research.development import ProductDeveloped
from ceosim.domain.research.projects import ProjectFinished, ProjectStarted
from ceosim.domain.state.world import World
from ceosim.replays.reading.why.result import Investment, InvestmentKind


@dataclass
class _Tally:
    cost: float = 0.0
    gain: float = 0.0
    copied: float = 0.0

    def row(self, kind: InvestmentKind, group: str | None = None) -> Investment:
        gain, copied = round(self.gain, 6), round(self.copied, 6)
        return Investment(
            kind=kind, group=group, cost=round(self.cost, 2), gain=gain, copied=copied, net_gain=round(gain - copied, 6)
        )


class Investments:
    """Adds up a game's spending on quality, as its events are applied to `world`."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._projects, self._development = _Tally(), _Tally()
        self._targeted: dict[str, _Tally] = defaultdict(_Tally)
        self._running_costs: dict[str, float] = {}  # by project id

    def note(self, event: Event) -> None:
        """Take in an event that has just been applied."""
        match event:
            case ProjectStarted():
                self._running_costs[event.project.project_id] = event.cost_cents / 100
            case ProjectFinished():
                self._projects.cost += self._running_costs.pop(event.project.project_id)
                self._projects.gain += event.project.gain
            case ProductDeveloped():
                self._note_development()
            case CompetitorLaunched():
                self._note_copying(event)

    def rows(self) -> list[Investment]:
        """A row for each way in which money was spent on quality."""
        rows = [
            self._projects.row("projects"),
            _Tally(cost=sum(self._running_costs.values())).row("unfinished_projects"),
            self._development.row("development"),
            *(self._targeted[group].row("targeted_development", group) for group in GROUPS),
        ]
        return [row for row in rows if row["cost"] or row["gain"]]

    def _note_development(self) -> None:
        record = self._world.settings_record
        self._development.cost += record.development
        self._development.gain += record.development_gain
        for group, spend in self._world.settings["targeted_dev_spend"].by_group.items():
            self._targeted[group].cost += spend
            self._targeted[group].gain += record.groups[GROUP_INDEX[group]].development_gain

    def _note_copying(self, launch: CompetitorLaunched) -> None:
        """Projects and shared development fill one pool, so a launch takes from each what it has left there."""
        shared = self._projects, self._development
        if pool := sum(tally.gain - tally.copied for tally in shared):
            for tally in shared:
                tally.copied += launch.copied * (tally.gain - tally.copied) / pool
        for index, copied in launch.copied_by_group.items():
            self._targeted[GROUPS[index]].copied += copied
