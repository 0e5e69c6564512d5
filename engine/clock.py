"""Simulated time: a day, and a phase of that day."""

from collections import defaultdict
from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar, cast

import simpy

T = TypeVar("T")
Process = Generator[simpy.Event, None, None]

NEVER = 1_000_000  # a day that no game reaches

_PHASES_PER_DAY = 64


class _Sleep(NamedTuple):
    """A wait that news may cut short."""

    alarm: simpy.Event
    only_if: Callable[[Any], bool] | None


class Clock(simpy.Environment):
    """A SimPy environment that counts in days and phases, and starts at a day boundary.

    It can be neither copied nor stored, so a process keeps nothing overnight that it could not work out again from the
    state. That is also how a process hears of a change: it is interrupted, and begins again from its first line.
    Every process hears the kinds of news in `heard_by_all`, and otherwise only those that its present wait names.
    """

    def __init__(self, last_day_played: int, heard_by_all: Collection[type] = ()) -> None:
        super().__init__((last_day_played + 1) * _PHASES_PER_DAY)
        self.day = last_day_played
        self._reached = self.now  # by the day's dawn, or by a routine that had no need to wait
        self._others_due = self.now  # when the routine must next give way, which news makes at once
        self.kinds_heard = set(heard_by_all)  # news of any other kind need not be told
        self._heard_by_all = frozenset(heard_by_all)
        self._generators: dict[simpy.Process, Process] = {}
        self._phase_owners: dict[int, simpy.Process | None] = {}
        self._sleepers: dict[type, dict[simpy.Process, _Sleep]] = defaultdict(dict)

    def start(self, begin: Callable[[], Process]) -> None:
        """Add a process, given as the function that begins it."""
        generator = self._begin_again_on_news(begin)
        self._generators[self.process(generator)] = generator

    def stop(self) -> None:
        """Let go of what the processes hold. They are part of a cycle, which the collector may leave for long."""
        for generator in self._generators.values():
            generator.close()

    def run_day(self) -> None:
        """Run every process that is due on the next day."""
        self.day += 1
        self._reached = self.day * _PHASES_PER_DAY
        midnight, peek, step = (self.day + 1) * _PHASES_PER_DAY, self.peek, self.step
        while peek() < midnight:  # `run(until=...)` would cost two events and an exception a day
            step()

    def first_day_for(self, phase: int) -> int:
        """The day on which this phase next comes: today, or tomorrow if it has begun. Phases count from 1."""
        return (int(self.now) - phase) // _PHASES_PER_DAY + 1

    def at(
        self, day: int, phase: int, woken_by: Collection[type] = (), only_if: Callable[[Any], bool] | None = None
    ) -> simpy.Event:
        """The wait for a phase of a day. News of a kind in `woken_by` cuts it short, provided it passes `only_if`."""
        process = self._claim(phase)
        alarm = simpy.Timeout(self, day * _PHASES_PER_DAY + phase - self.now)
        for kind in woken_by:
            self.kinds_heard.add(kind)
            self._sleepers[kind][process] = _Sleep(alarm, only_if)
        return alarm

    def next(self, phase: int) -> simpy.Event:
        """The wait for the next time that this phase comes, today or tomorrow."""
        return self._wait(phase, (phase - self.now) % _PHASES_PER_DAY or _PHASES_PER_DAY)

    def every(self, period_days: int, phase: int) -> simpy.Event:
        """The wait for the next time that this phase comes on a day that the period divides."""
        period = period_days * _PHASES_PER_DAY
        return self._wait(phase, (phase - self.now) % period or period)

    def routine(self, steps_by_phase: Mapping[int, Sequence[Callable[[T], None]]], subject: T) -> Process:
        """The process that takes steps on a subject in their phases, every day.

        A wait costs more than most steps do. So within a day it waits only if another process is due first.
        """
        rounds = sorted(steps_by_phase.items())
        for phase, _ in rounds:
            self._claim(phase)
        first_phase = rounds[0][0]
        yield self.next(first_phase)
        while True:
            dawn = self.day * _PHASES_PER_DAY
            now = dawn + first_phase
            self._others_due = self.peek()
            for phase, steps in rounds:
                if self._others_due < (due := dawn + phase):
                    yield simpy.Timeout(self, due - now)
                    now, self._others_due = due, self.peek()
                self._reached = due
                for step in steps:
                    step(subject)
            yield simpy.Timeout(self, dawn + _PHASES_PER_DAY + first_phase - now)

    def tell(self, news: object) -> None:
        """Interrupt the processes that hear this kind of news."""
        kind = type(news)
        if kind in self._heard_by_all:
            for process in self._generators:
                self._interrupt(process)
        elif kind in self._sleepers:
            for process, (alarm, only_if) in self._sleepers[kind].items():
                if process.target is alarm and not alarm.processed and (only_if is None or only_if(news)):
                    self._interrupt(process)

    def _interrupt(self, process: simpy.Process) -> None:
        process.interrupt()
        self._others_due = self.now

    def _wait(self, phase: int, delay: float) -> simpy.Event:
        self._claim(phase)
        return simpy.Timeout(self, delay)

    def _claim(self, phase: int) -> simpy.Process:
        """The active process, as the phase's one owner. With two, order would depend on who was started first."""
        process = cast(simpy.Process, self.active_process)
        if self._phase_owners.setdefault(phase, process) is not process:
            raise RuntimeError(f"two processes wait for the phase {phase!r}. Give each a phase of its own.")
        return process

    def _begin_again_on_news(self, begin: Callable[[], Process]) -> Process:
        while True:
            try:
                if self.now < self._reached:  # news comes at the last wait that ended, which may be some way back
                    yield self.timeout(self._reached - self.now)
                yield from begin()
                yield self.event()  # it has nothing left to do, unless news comes
            except simpy.Interrupt:
                continue
