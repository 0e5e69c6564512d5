"""The one way to move a world: runs, their checks and what-ifs all act and play days through a `Simulator`."""

from collections.abc import Iterator, Sequence

from ceosim.domain.catalog import begin_play
from ceosim.domain.command import Action, Decision
from ceosim.domain.play import Event, Play
from ceosim.domain.state.world import World
from ceosim.engine.errors import Refused

_ENDINGS = {"horizon": "the game reached its horizon", "bankrupt": "the company went bankrupt"}


class Simulator:
    """A world, and the processes that play its days. It keeps no log; days that nobody will log skip their digest."""

    def __init__(self, world: World, *, logged: bool = True) -> None:
        self.world = world
        self._logged = logged
        self._play: Play | None = None

    def __del__(self) -> None:
        if self._play:
            self._play.clock.stop()

    def act(self, action: Action) -> Decision:
        """Decide an action and apply what follows, or raise `Refused` and change nothing."""
        require_in_play(self.world)
        decision = action.decide(self.world)
        self.apply(decision.events)
        return decision

    def apply(self, events: Sequence[Event]) -> None:
        """Apply events that come between two days."""
        for event in events:
            event.apply(self.world)
            if self._play:
                self._play.clock.tell(event)

    def play_day(self) -> list[Event]:
        """Play the next day, and return its events."""
        self._play = self._play or begin_play(self.world, logged=self._logged)
        return self._play.run_day()

    def days(self, until: int) -> Iterator[list[Event]]:
        """Play until a day or the game's end, and give each day's events. The caller may act between them."""
        while self.is_short_of(until):
            yield self.play_day()

    def is_short_of(self, day: int) -> bool:
        """Whether the game is still on, and has yet to reach this day."""
        return self.world.day < day and not self.world.agenda.outcome


def require_in_play(world: World) -> None:
    """Refuse to go on with a game that is over."""
    if outcome := world.agenda.outcome:
        code = f"game_over_{outcome}: " if world.scenario.switches.game_over_is_named else ""
        cause = f"{code}{_ENDINGS[outcome]} on day {world.day}, so play is over. Reading still works."
        raise Refused(cause).of_kind("game_over")
