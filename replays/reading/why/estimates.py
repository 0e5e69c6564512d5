"""What the player was told of each group, against the truth."""

from ceosim.domain.names import GROUPS
from ceosim.domain.play import Event
from ceosim.domain.research.insights import GetGroupInsights
from ceosim.domain.research.studies import GroupSurveyed, survey
from ceosim.domain.state.world import World
from ceosim.replays.reading.why.result import Estimate, Figure
from ceosim.replays.run.history import History

_NAMES_IN_INSIGHTS: dict[Figure, str] = {
    "budget": "willingness_to_pay",
    "quality_floor": "quality_floor_q_min",
    "usage": "usage_volume",
    "market_size": "market_cap",
}


class Estimates:
    """Gathers what each look at a group told, as a game's events are applied to `world`."""

    def __init__(self, world: World, history: History) -> None:
        self._world, self._history = world, history
        self._looks: list[tuple[int, GroupSurveyed, dict[str, float], dict[Figure, float]]] = []

    def note(self, event: Event) -> None:
        """Take in an event that has just been applied."""
        if isinstance(event, GroupSurveyed):
            told = GetGroupInsights(GROUPS[event.group]).read(self._world, self._history)["estimates"]
            self._looks.append((self._world.day, event, told, self._truth(event)))

    def rows(self) -> list[Estimate]:
        """A row for each look and figure, oldest first."""
        return [
            Estimate(
                day=day,
                group=GROUPS[look.group],
                source=look.cause,
                level=look.level,
                figure=figure,
                said=told[name],
                true_then=truth[figure],
                true_at_end=self._truth(survey(self._world, look.group, look.level, look.cause))[figure],
            )
            for day, look, told, truth in self._looks
            for figure, name in _NAMES_IN_INSIGHTS.items()
        ]

    def _truth(self, look: GroupSurveyed) -> dict[Figure, float]:
        return {
            "budget": round(look.budget, 2),
            "quality_floor": round(look.quality_floor, 3),
            "usage": self._world.scenario.groups[look.group].usage.mean,
            "market_size": int(look.market_size),
        }
