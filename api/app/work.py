"""Work that is done off the event loop, so that every page stays alive meanwhile."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import TypeVar

from ceosim.api import Cancelled

T = TypeVar("T")

_REST_PER_SECOND_OF_WORK = 2
_LONGEST_REST_SECONDS = 3

stopping = threading.Event()  # set when the app is asked to stop


async def off_loop(work: Callable[[], T], *, must_finish: bool = False) -> T:
    """The result of a function that runs in a thread of its own.

    When the app stops, the process waits only for work that `must_finish`, which is whatever writes.
    """
    result: Future[T] = Future()

    def run() -> None:
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(work())
            except BaseException as error:
                result.set_exception(error)

    threading.Thread(target=run, name="ceosim-app", daemon=not must_finish).start()
    return await asyncio.wrap_future(result)


def unhurried(work: Callable[[], Awaitable[None]]) -> Callable[[], Awaitable[None]]:
    """Work for a timer that afterwards rests in proportion, so that watching a large run leaves time to play it."""

    async def work_and_rest() -> None:
        started = time.monotonic()
        await work()
        await asyncio.sleep(min(_REST_PER_SECOND_OF_WORK * (time.monotonic() - started), _LONGEST_REST_SECONDS))

    return work_and_rest


class Job:
    """The progress of long work. Its `on_progress` is `report`, which stops it on `cancel` or as the app stops."""

    def __init__(self) -> None:
        self.done, self.total, self.is_cancelled = 0, 0, False

    @property
    def share(self) -> float:
        """How much is done, from 0 to 1."""
        return self.done / self.total if self.total else 0.0

    def report(self, done: int, total: int) -> None:
        self.done, self.total = done, total
        if self.is_cancelled or stopping.is_set():
            raise Cancelled

    def cancel(self) -> None:
        self.is_cancelled = True
