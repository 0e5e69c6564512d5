"""Work on a log that another core can do meanwhile. Compressing, writing and long kernels let go of Python's lock."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Lock, Thread

_MOST_WAITING = 8  # enough for the days that are played while a snapshot is written


class SecondCore:
    """Does jobs one after another, in the order given. Call `wait` before leaving it.

    After a failure or Ctrl-C, the job in hand is finished and no other is begun. Each job has a thread of its own, so
    none is left running, and the child of a fork has none to wait for.
    """

    def __init__(self) -> None:
        self._threads: deque[Thread] = deque()
        # Jobs wait on events, since an interrupted `Thread.join` can mark a thread as ended while it still runs.
        self._last_ended: Event | None = None
        self._in_hand = Lock()
        self._failure: BaseException | None = None

    def start(self, job: Callable[[], object]) -> None:
        """Begin a job, or do it at once if there is no core to spare. Raises what an earlier one has raised."""
        if self._failure or not has_spare_core():
            self.wait()
            job()
            return
        with self._keeping_failure():
            if len(self._threads) >= _MOST_WAITING:
                self._threads.popleft().join()
            previous, self._last_ended = self._last_ended, Event()
            thread = Thread(target=self._do, args=(job, previous, self._last_ended), name="ceosim-log")
            thread.start()
            self._threads.append(thread)
        if self._failure:
            self.wait()

    def wait(self) -> None:
        """Return once every job has ended, or raise what stopped them once none is in hand."""
        with self._keeping_failure():
            while self._threads:
                self._threads.popleft().join()
        while self._failure:
            with suppress(KeyboardInterrupt), self._in_hand:  # a further Ctrl-C must wait too
                break
        if self._failure:
            raise self._failure

    def _do(self, job: Callable[[], object], previous: Event | None, ended: Event) -> None:
        if previous:
            previous.wait()
        with self._in_hand, self._keeping_failure():
            if not self._failure:
                job()
        ended.set()

    @contextmanager
    def _keeping_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException as failure:
            self._failure = self._failure or failure


def has_spare_core() -> bool:
    """Whether this process has two cores, and is no worker of a pool, whose other workers need them."""
    pools = sys.modules.get("multiprocessing")  # which every process that it starts has imported
    if os.environ.get("OMP_NUM_THREADS") == "1" or (pools and pools.parent_process()):
        return False
    return (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1) > 1
