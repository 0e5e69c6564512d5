"""Work on a log that another core can do meanwhile. Compressing, writing and kernels all let go of Python's lock."""

import os
import sys
from collections import deque
from collections.abc import Callable
from threading import Thread

_MOST_WAITING = 8  # enough for the days that are played while a snapshot is written


class SecondCore:
    """Does jobs one after another, in the order given, and none after one has failed. Call `wait` before leaving it.

    Each job has a thread of its own, so none is left running, and the child of a fork has none to wait for.
    """

    def __init__(self) -> None:
        self._threads: deque[Thread] = deque()
        self._failure: BaseException | None = None

    def start(self, job: Callable[[], object]) -> None:
        """Begin a job, or do it at once if there is no core to spare. Raises what an earlier one has raised."""
        if self._failure or not has_spare_core():
            self.wait()
            job()
            return
        if len(self._threads) >= _MOST_WAITING:
            self._threads.popleft().join()
        thread = Thread(target=self._do, args=(job, self._threads[-1] if self._threads else None), name="ceosim-log")
        self._threads.append(thread)
        thread.start()

    def wait(self) -> None:
        """Return once every job has ended, or raise what one has raised."""
        for thread in filter(Thread.is_alive, self._threads):
            thread.join()
        self._threads.clear()
        if self._failure:
            raise self._failure

    def _do(self, job: Callable[[], object], previous: Thread | None) -> None:
        try:
            if previous:
                previous.join()
            if not self._failure:
                job()
        except BaseException as failure:
            self._failure = failure


def has_spare_core() -> bool:
    """Whether this process has two cores, and is no worker of a pool, whose other workers need them."""
    pools = sys.modules.get("multiprocessing")  # which every process that it starts has imported
    if os.environ.get("OMP_NUM_THREADS") == "1" or (pools and pools.parent_process()):
        return False
    return (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1) > 1
