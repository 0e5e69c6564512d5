"""Reading a run's past from its log."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, cast

from ceosim.domain.catalog import read_events
from ceosim.domain.day.closing import DayClosed
from ceosim.domain.day.opening import RULES_VERSION, RunStarted
from ceosim.domain.notes.journal import CommandHandled, StepRequested
from ceosim.domain.notes.queries import QueryAsked
from ceosim.domain.play import Event
from ceosim.domain.state.world import World
from ceosim.domain.validation import whole_number
from ceosim.domain.views.dashboard.data import DASHBOARD_EVENTS
from ceosim.engine.errors import DamagedLog, Refused
from ceosim.engine.store.log import Entry, EventLog, Kind, MemoryLog

_PLAYERS_ENTRIES = (Kind.COMMAND, Kind.STEP)
_QUERIES: frozenset[type[Event]] = frozenset({QueryAsked})
_SLOW_TO_READ_BACK_FROM_SUBSCRIBERS = 10_000  # a smaller company is quicker to read back once than to keep at each step

OnDay = Callable[[int], None]


class EditedRules(Refused):
    """This code does not lead to the digests in a run's log."""


class History:
    """A log, read as events. All but `rebuild` goes by the log alone, and so works for runs of any rules version."""

    def __init__(self, log: EventLog) -> None:
        self.log = log
        self.start = _start_in(log.entry(0))
        self.checked_under: str | None = None  # code that has played this log again, where the log cannot be marked
        self.step_in_hand: list[Event] | None = None  # saves reading back the step that was just played
        self._was_step_read = self._has_stepped = False

    @property
    def scored(self) -> bool:
        """Whether the run counts as scored play. A branch never does, nor a run that an experimenter has changed."""
        return self.start.scored and self.log.last_position([Kind.CHANGE], self.log.head.position) is None

    def events_at(self, position: int, *kinds: type[Event]) -> list[Any]:
        """The events of one entry: all, or those of some kinds."""
        return read_events(self.log.entry(position).payload, frozenset(kinds) or None)

    def events(self, kinds: frozenset[type[Event]] | None = None, from_day: int = 0) -> Iterator[tuple[int, Any]]:
        """Each event of these kinds, oldest first, with its day."""
        for entry in self.log.entries(self.log.first_position(from_day)):
            for event in read_events(entry.payload, kinds):
                yield entry.day, event

    def last_step(self) -> Sequence[Event]:
        """The events of the latest step that the dashboard reads."""
        self._was_step_read = True
        if self.step_in_hand is None:
            self.step_in_hand = self.step_up_to(self.log.head.day)
        return self.step_in_hand

    def is_next_step_worth_keeping(self, subscribers: int) -> bool:
        """Whether to keep in hand the step that now begins: the first, a large company's, and all once any is read."""
        is_first, self._has_stepped = not self._has_stepped, True
        return is_first or self._was_step_read or subscribers >= _SLOW_TO_READ_BACK_FROM_SUBSCRIBERS

    def step_up_to(self, day: int) -> list[Event]:
        """The same for the step in which a day was played, as far as that day."""
        night = self.log.first_position(day)
        entries = self.log.entries(self.log.last_position([Kind.STEP], night) or night + 1, night)
        return [event for entry in entries for event in read_events(entry.payload, DASHBOARD_EVENTS)]

    def closing(self, day: int) -> DayClosed:
        """The totals and digest with which a day ended."""
        return cast(DayClosed, self.events_at(self.log.first_position(day), DayClosed)[0])

    def cash_cents(self) -> int:
        """The cash at the log's head."""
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
        """The last entry before the player's first command, step or query of that day."""
        day = whole_number("day", day, 0, self.log.head.day)
        position = self.log.first_position(day)
        for entry in self.log.entries(position + 1):
            if entry.day != day or entry.kind in _PLAYERS_ENTRIES or _is_query(entry):
                break
            position = entry.position
        return position

    def as_of(self, day: int) -> "History":
        """The past up to where the player met a day, as a copy in memory."""
        return History(MemoryLog(self.log.entries(0, self.position_on(day))))

    def require_same_rules(self, purpose: str) -> None:
        """Refuse a run of another rules version, saying what cannot be done with it."""
        if self.start.rules_version != RULES_VERSION:
            raise Refused(
                f"this run was played under rules version {self.start.rules_version} and this ceosim has version "
                f"{RULES_VERSION}, so it cannot {purpose}. Queries and reports still work."
            )

    def rebuild(self, through: int) -> World:
        """The world at a position, folded from the nearest snapshot that fits. Its last day's digest is checked."""
        self.require_same_rules("rebuild the world")
        folded, world = self._nearest_snapshot(through) or (-1, self.start.new_world())
        last_night = self.log.last_position([Kind.OPENING, Kind.DAY], through)
        for entry in self.log.entries(folded + 1, through):
            for event in read_events(entry.payload):
                event.apply(world)
                if entry.position == last_night and isinstance(event, DayClosed) and event.digest != world.digest():
                    raise self.edited_rules(event.day)
        return world

    def edited_rules(self, day: int) -> EditedRules:
        """The refusal to go on with a run whose digest on some day is not what this code makes of it."""
        return EditedRules(
            f"this ceosim's `{self.start.rules}` rules are not those that the run was played under: they give another "
            f"digest on day {day}. The run is unharmed, and queries and reports still work. Use the ceosim that played "
            "it, or put the edited rule behind a new switch."
        )

    def _nearest_snapshot(self, through: int) -> tuple[int, World] | None:
        for position, payload in self.log.sound_snapshots(through):
            with suppress(DamagedLog):  # a snapshot only saves time, so one that does not fit is passed over
                return position, World.from_snapshot(payload)
        return None


@lru_cache(maxsize=8)  # a run and all its branches open with the same entry
def _start_in(opening: Entry) -> RunStarted:
    return cast(RunStarted, read_events(opening.payload, frozenset({RunStarted}))[0])


def _is_query(entry: Entry) -> bool:
    return entry.kind == Kind.NOTE and bool(read_events(entry.payload, _QUERIES))
