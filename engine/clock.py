"""Simulated time: a day, and a phase of that day."""

from collections import defaultdict
from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from typing import Any, Generic, TypeVar, cast

import simpy

T = TypeVar("T")
Process = Generator[simpy.Event, None, None]
Test = Callable[[Any], bool]

NEVER = 1_000_000  # a day that no game reaches

_PHASES_PER_DAY = 64
_ROUTINE = "the routine"


class Clock(Generic[T]):
    """Runs a daily routine and SimPy processes in the order of their phases, starting at a day boundary.

    The routine is the steps that every day takes. A wait costs more than most of them do, so they are plain calls, and
    SimPy is run between them whenever a process is due.

    A clock can be neither copied nor stored, so a process keeps nothing overnight that it could not work out again from
    the state. That is also how a process hears of a change: it is interrupted, and begins again from its first line.
    Every process hears the kinds of news in `heard_by_all`, and otherwise only those that its present wait names.
    """

    def __init__(
        self,
        last_day_played: int,
        routine: Mapping[int, Sequence[Callable[[T], None]]] = {},
        heard_by_all: Collection[type] = (),
    ) -> None:
        self.day = last_day_played
        self.kinds_heard = set(heard_by_all)  # news of any other kind need not be told
        self._moment = (last_day_played + 1) * _PHASES_PER_DAY  # SimPy's own time stands still during the routine
        self._next_due: float = 0  # no process runs before this moment
        self._environment = simpy.Environment(self._moment)
        self._routine = [*sorted((int(phase), steps) for phase, steps in routine.items()), (_PHASES_PER_DAY, ())]
        self._heard_by_all = frozenset(heard_by_all)
        self._generators: dict[simpy.Process, Process] = {}
        self._phase_owners: dict[int, object] = dict.fromkeys(routine, _ROUTINE)
        self._sleepers: dict[type, dict[simpy.Process, tuple[simpy.Event, Test | None]]] = defaultdict(dict)

    def start(self, begin: Callable[[], Process]) -> None:
        """Add a process, given as the function that begins it."""
        generator = self._begin_again_on_news(begin)
        self._generators[self._environment.process(generator)] = generator
        self._next_due = 0

    def stop(self) -> None:
        """Let go of what the processes hold. They are part of a cycle, which the collector may leave for long."""
        for generator in self._generators.values():
            generator.close()

    def run_day(self, subject: T) -> None:
        """Take the next day's routine steps on a subject, and run every process that is due."""
        self.day += 1
        dawn = self.day * _PHASES_PER_DAY
        for phase, steps in self._routine:  # the last is midnight, which has none
            moment = dawn + phase
            if self._next_due < moment:
                self._run_processes_before(moment)
            self._moment = moment
            for step in steps:
                step(subject)

    def first_day_for(self, phase: int) -> int:
        """The day on which this phase next comes: today, or tomorrow if it has begun. Phases count from 1."""
        return (self._moment - phase) // _PHASES_PER_DAY + 1

    def at(self, day: int, phase: int, woken_by: Collection[type] = (), only_if: Test | None = None) -> simpy.Event:
        """The wait for a phase of a day. News of a kind in `woken_by` cuts it short, provided it passes `only_if`."""
        environment, moment = self._environment, day * _PHASES_PER_DAY + phase
        process = environment.active_process
        if self._phase_owners.setdefault(phase, process) is not process:  # order would depend on who started first
            raise RuntimeError(f"two processes wait for the phase {phase!r}. Give each a phase of its own.")
        if moment < self._moment:
            raise RuntimeError(f"the phase {phase!r} of day {day} has passed.")
        alarm = simpy.Timeout(environment, moment - environment.now)
        for kind in woken_by:
            self.kinds_heard.add(kind)
            self._sleepers[kind][cast(simpy.Process, process)] = alarm, only_if
        return alarm

    def next(self, phase: int) -> simpy.Event:
        """The wait for the next time that this phase comes, today or tomorrow."""
        return self.at(self.first_day_for(phase), phase)

    def every(self, period_days: int, phase: int) -> simpy.Event:
        """The wait for the next time that this phase comes on a day that the period divides."""
        day = self.first_day_for(phase)
        return self.at(day + -day % period_days, phase)

    def tell(self, news: object) -> None:
        """Interrupt the processes that hear this kind of news."""
        kind = type(news)
        if kind in self._heard_by_all:
            for process in self._generators:
                self._interrupt(process)
        elif sleepers := self._sleepers.get(kind):
            for process, (alarm, only_if) in sleepers.items():
                if (only_if is None or only_if(news)) and process.target is alarm and not alarm.processed:
                    self._interrupt(process)

    def _interrupt(self, process: simpy.Process) -> None:
        process.interrupt()
        self._next_due = 0

    def _run_processes_before(self, moment: int) -> None:
        environment = self._environment
        while (due := environment.peek()) < moment:  # `run(until=...)` would cost two events and an exception
            if due > self._moment:
                self._moment = int(due)
            environment.step()
        self._next_due = due

    def _begin_again_on_news(self, begin: Callable[[], Process]) -> Process:
        while True:
            try:
                yield from begin()
                yield self._environment.event()  # it has nothing left to do, unless news comes
            except simpy.Interrupt:
                continue
