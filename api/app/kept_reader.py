"""A reader that stays open between looks."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ceosim.api import Simulation


class KeptReader:
    """A read-only `Simulation` that threads use in turn. `changes` counts the times that it has seen a new state."""

    def __init__(self, open_run: Callable[[], Simulation], which_file: Callable[[], int]) -> None:
        self.changes = 0
        self._open_run, self._which_file = open_run, which_file
        self._sim: Simulation | None = None
        self._file = 0
        self._in_use = threading.Lock()

    @contextmanager
    def use(self) -> Iterator[Simulation]:
        """The run as it stands now."""
        with self._in_use:
            if (file := self._which_file()) != self._file:  # the run was deleted, or another has taken its name
                self._close()
            if self._sim is None:
                self._sim, self._file = self._open_run(), file
                self.changes += 1
            elif self._sim.refresh():
                self.changes += 1
            yield self._sim

    def rest(self) -> None:
        """Close the run, unless it is in use. It opens again when it is needed."""
        if self._in_use.acquire(blocking=False):
            try:
                self._close()
            finally:
                self._in_use.release()

    def _close(self) -> None:
        if self._sim:
            self._sim.close()
        self._sim = None
