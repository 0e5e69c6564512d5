"""Simulated time: a day, and a phase of that day."""

from collections.abc import Generator

import simpy

Process = Generator[simpy.Event, None, None]

_PHASES_PER_DAY = 64


class Clock:
    """A SimPy environment that starts at a day boundary.

    It can be neither copied nor stored, so processes keep nothing of their own overnight and are started afresh from
    the state. No two processes may share a phase: order must not depend on who was started first.
    """

    def __init__(self, last_day_played: int) -> None:
        self.day = last_day_played
        self._environment = simpy.Environment((last_day_played + 1) * _PHASES_PER_DAY)
        self._now = self._environment.now

    def start(self, process: Process) -> None:
        self._environment.process(process)

    def at(self, day: int, phase: int) -> simpy.Event:
        return simpy.Timeout(self._environment, day * _PHASES_PER_DAY + phase - self._now)

    def next(self, phase: int) -> simpy.Event:
        """The next time this phase comes, today or tomorrow. Phases count from 1."""
        return simpy.Timeout(self._environment, (phase - self._now) % _PHASES_PER_DAY or _PHASES_PER_DAY)

    def every(self, period_days: int, phase: int) -> simpy.Event:
        """The next time this phase comes on a day that the period divides."""
        period = period_days * _PHASES_PER_DAY
        return simpy.Timeout(self._environment, (phase - self._now) % period or period)

    def run_day(self) -> None:
        self.day += 1
        midnight = (self.day + 1) * _PHASES_PER_DAY
        peek, step = self._environment.peek, self._environment.step
        while (now := peek()) < midnight:
            self._now = now
            step()
