"""Simulated time: a day, and a phase of that day."""

from collections.abc import Generator

import simpy

Process = Generator[simpy.Event, None, None]

_PHASES_PER_DAY = 64


class Clock(simpy.Environment):
    """A SimPy environment that starts at a day boundary.

    It can be neither copied nor stored, so processes keep nothing overnight that they could not work out again when
    started afresh from the state. No two may share a phase: order must not depend on who was started first.
    """

    def __init__(self, last_day_played: int) -> None:
        super().__init__((last_day_played + 1) * _PHASES_PER_DAY)
        self.day = last_day_played
        self._processes: list[Process] = []
        self._awaited: dict[str, simpy.Event] = {}

    def start(self, process: Process) -> None:
        self._processes.append(process)
        self.process(process)

    def stop(self) -> None:
        """Let go of what the processes hold. They are part of a cycle, which the collector may leave for long."""
        for process in self._processes:
            process.close()

    def at(self, day: int, phase: int) -> simpy.Event:
        return simpy.Timeout(self, day * _PHASES_PER_DAY + phase - self._now)

    def next(self, phase: int) -> simpy.Event:
        """The next time this phase comes, today or tomorrow. Phases count from 1."""
        return simpy.Timeout(self, (phase - self._now) % _PHASES_PER_DAY or _PHASES_PER_DAY)

    def every(self, period_days: int, phase: int) -> simpy.Event:
        """The next time this phase comes on a day that the period divides."""
        period = period_days * _PHASES_PER_DAY
        return simpy.Timeout(self, (phase - self._now) % period or period)

    def skip_to(self, phase: int) -> bool:
        """Go straight to a later phase of today, which is quicker than waiting, unless someone else is due first."""
        time = self.day * _PHASES_PER_DAY + phase
        if self._queue and self._queue[0][0] <= time:
            return False
        self._now = time
        return True

    def until(self, news: str) -> simpy.Event:
        """The next time that this is announced."""
        return self._awaited.setdefault(news, self.event())

    def announce(self, news: str) -> None:
        if news in self._awaited:
            self._awaited.pop(news).succeed()

    def run_day(self) -> None:
        self.day += 1
        midnight, queue = (self.day + 1) * _PHASES_PER_DAY, self._queue
        while queue and queue[0][0] < midnight:  # `run(until=...)` would cost an event and an exception a day
            self.step()
