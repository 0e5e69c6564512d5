"""What every mechanic is written against: events, the phases of a day, and the game in progress."""

from collections.abc import Callable, Collection, Mapping, Sequence
from enum import IntEnum, auto
from typing import Any

from msgspec import Struct

from ceosim.domain.state.world import World
from ceosim.engine.clock import Clock
from ceosim.engine.dice import Draws
from ceosim.engine.kernels.records import R, Rows


class Event(Struct, tag_field="event", tag=True, gc=False):
    """Something that happened. Its name and fields are the log's format: add to them, but never change them."""

    def apply(self, world: World) -> None:
        """Change the state as this event says.

        It is the only place where state changes, and it draws no luck and does no I/O.
        """


class Phase(IntEnum):
    """The order of a day. Each process has phases of its own, and the clock refuses two that share one."""

    MORNING = auto()
    SURGES = auto()
    PROJECTS = auto()
    STUDIES = auto()
    DRIFT = auto()
    CHANNELS = auto()
    ECONOMY = auto()
    READINGS = auto()
    COMPETITOR = auto()
    PRODUCT = auto()
    GRIEVANCES = auto()
    SUPPORT = auto()
    NEGOTIATION = auto()
    CUSTOMER_POSTS = auto()
    CHATTER = auto()
    LEADS = auto()
    BILLING = auto()
    JUDGING = auto()
    NIGHT = auto()


class Play:
    """A game in progress, as its processes see it: they read `world`, wait on `clock`, and `emit` events."""

    __slots__ = ("_workspace", "clock", "logged", "today", "world")

    def __init__(
        self, world: World, routine: "Routine", *, logged: bool = True, heard_by_all: Collection[type[Event]] = ()
    ) -> None:
        self.world = world
        self.logged = logged  # days that nobody will keep need no totals or digest
        self.clock = Clock(world.day, routine, heard_by_all)
        self.today: list[Event] = []
        self._workspace: dict[type, Any] = {}

    def emit(self, event: Event) -> None:
        """Apply an event, add it to today's, and tell the processes that wait for its kind."""
        event.apply(self.world)
        self.today.append(event)
        if type(event) in self.clock.kinds_heard:
            self.clock.tell(event)

    def key(self, purpose: str) -> int:
        """Today's key for the draws of one purpose."""
        return self.world.dice.key(purpose, self.clock.day)

    def draws(self, purpose: str) -> Draws:
        """Today's draws for one purpose."""
        return Draws(self.world.dice.key(purpose, self.clock.day))

    def workspace(self, kind: type[R], count: int) -> Rows[R]:
        """Rows that a kernel may use as scratch or cache: at least so many, blank or as last left.

        No event may keep them.
        """
        rows: Rows[R] | None = self._workspace.get(kind)
        if rows is None or len(rows) < count:
            rows = self._workspace[kind] = kind.rows(count + count // 2)
        return rows

    def run_day(self) -> list[Event]:
        """Play the next day, and return its events."""
        self.today = []
        self.clock.run_day(self)
        return self.today


Routine = Mapping[int, Sequence[Callable[[Play], None]]]  # the steps that every day takes, by phase
