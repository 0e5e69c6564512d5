"""Reading a run's past from its log."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

from ceosim.domain.catalog import read_events
from ceosim.domain.day.closing import DayClosed
from ceosim.domain.day.opening import RULES_VERSION, RunStarted
from ceosim.domain.notes.journal import CommandHandled, StepRequested
from ceosim.domain.play import Event
from ceosim.domain.state.world import World
from ceosim.domain.validation import whole_number
from ceosim.domain.views.dashboard.data import DASHBOARD_EVENTS
from ceosim.engine.errors import Refused
from ceosim.engine.store.log import EventLog, Kind, MemoryLog

_PLAYERS_ENTRIES = (Kind.COMMAND, Kind.STEP)


class History:
    """All but `rebuild` depends on the log alone, and so works for runs of any rules version."""

    def __init__(self, log: EventLog) -> None:
        self.log = log
        self.start = cast(RunStarted, self.events_at(0, RunStarted)[0])
        self.step_in_hand: list[Event] | None = None  # saves reading back the step that was just played

    @property
    def scored(self) -> bool:
        """A branch is never scored, and nor is a run that an experimenter has changed."""
        return self.start.scored and self.log.last_position([Kind.CHANGE], self.log.head.position) is None

    def events_at(self, position: int, *kinds: type[Event]) -> list[Any]:
        return read_events(self.log.entry(position).payload, frozenset(kinds) or None)

    def events(self, kinds: frozenset[type[Event]] | None = None, from_day: int = 0) -> Iterator[tuple[int, Any]]:
        """Each event of these kinds, oldest first, with its day."""
        for entry in self.log.entries(self.log.first_position(from_day)):
            for event in read_events(entry.payload, kinds):
                yield entry.day, event

    def last_step(self) -> Sequence[Event]:
        if self.step_in_hand is None:
            night = self.log.first_position(self.log.head.day)
            entries = self.log.entries(self.log.last_position([Kind.STEP], night) or night + 1, night)
            self.step_in_hand = [event for entry in entries for event in read_events(entry.payload, DASHBOARD_EVENTS)]
        return self.step_in_hand

    def closing(self, day: int) -> DayClosed:
        return cast(DayClosed, self.events_at(self.log.first_position(day), DayClosed)[0])

    def cash_cents(self) -> int:
        day = self.log.head.day
        balances = [event.cash_cents for _, event in self.events(frozenset({DayClosed, CommandHandled}), day)]
        return int(balances[-1])

    def unfinished_step(self) -> StepRequested | None:
        """The latest step, if it was cut short."""
        head = self.log.head
        position = self.log.last_position([Kind.STEP, Kind.CHANGE], head.position)
        for step in self.events_at(position, StepRequested) if position else ():
            if step.target_day > head.day and not self.closing(head.day).outcome:
                return cast(StepRequested, step)
        return None

    def position_on(self, day: int) -> int:
        """The last entry before the player's first command or step of that day."""
        day = whole_number("day", day, 0, self.log.head.day)
        position = self.log.first_position(day)
        for entry in self.log.entries(position + 1):
            if entry.day != day or entry.kind in _PLAYERS_ENTRIES:
                break
            position = entry.position
        return position

    def as_of(self, day: int) -> "History":
        """The past up to where the player met a day, as a copy in memory."""
        return History(MemoryLog(self.log.entries(0, self.position_on(day))))

    def require_same_rules(self, deed: str) -> None:
        if self.start.rules_version != RULES_VERSION:
            raise Refused(
                f"this run was played under rules version {self.start.rules_version} and this ceosim has version "
                f"{RULES_VERSION}, so it cannot {deed}. Queries and reports still work."
            )

    def rebuild(self, through: int) -> World:
        """Fold the log up to a position, from the nearest snapshot."""
        self.require_same_rules("rebuild the world")
        snapshot = self.log.load_snapshot(through)
        folded, world = (snapshot[0], World.from_snapshot(snapshot[1])) if snapshot else (-1, self.start.new_world())
        for entry in self.log.entries(folded + 1, through):
            for event in read_events(entry.payload):
                event.apply(world)
        return world
