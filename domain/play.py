"""What every mechanic is written against: events, the phases of a day, and the game in progress."""

from collections.abc import Callable, Sequence
from enum import IntEnum, auto
from typing import ClassVar

from msgspec import Struct

from ceosim.domain.state.world import World
from ceosim.engine.clock import Clock, Process
from ceosim.engine.dice import Draws


class Event(Struct, tag_field="event", tag=True):
    """Something that happened. Its name and fields are the log's format: add to them, but never change them."""

    # Whether processes must be started afresh to take notice of it, when it happens between two days.
    restarts_processes: ClassVar[bool] = False

    def apply(self, world: World) -> None:
        """The only place where state changes. It draws no luck and does no I/O."""


class Phase(IntEnum):
    """The order of a day. Each process has phases of its own."""

    MORNING = auto()
    SURGES = auto()
    PROJECTS = auto()
    STUDIES = auto()
    DRIFT = auto()
    CHANNELS = auto()
    ECONOMY = auto()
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
    """Processes read `world`, wait on `clock`, and `emit` events."""

    __slots__ = ("clock", "logged", "today", "world")

    def __init__(self, world: World, *, logged: bool = True) -> None:
        self.world = world
        self.logged = logged  # days that nobody will keep need no totals or digest
        self.clock = Clock(world.day)
        self.today: list[Event] = []

    def emit(self, event: Event) -> None:
        event.apply(self.world)
        self.today.append(event)

    def key(self, purpose: str) -> int:
        return self.world.dice.key(purpose, self.clock.day)

    def draws(self, purpose: str, entity: int = 0) -> Draws:
        return Draws(self.world.dice.key(purpose, self.clock.day), entity)

    def routine(self, phase: Phase, steps: "Sequence[Callable[[Play], None]]") -> Process:
        """The process for steps that simply come every day."""
        while True:
            yield self.clock.next(phase)
            for step in steps:
                step(self)

    def run_day(self) -> list[Event]:
        self.today = []
        self.clock.run_day()
        return self.today
