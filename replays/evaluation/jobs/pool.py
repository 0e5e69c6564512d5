"""Handing jobs to whichever worker is free."""

import logging
import pickle
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import count, islice
from queue import SimpleQueue
from typing import Any, TypeVar

from ceosim.engine.diagnostics import binding, log_diagnostic
from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.jobs.job import Failure, Job

K = TypeVar("K")
T = TypeVar("T")

MAX_LIMIT_SECONDS = 30 * 86_400


class Pool:
    """A queue of jobs in front of some workers, which stay warm from one call of `run` to the next."""

    def __init__(
        self,
        submit: Callable[[bytes, float], Future[Any]],
        most_in_flight: int,
        collect: Callable[[Future[Any]], Any] = Future.result,
    ) -> None:
        self._submit, self._most_in_flight, self._collect = submit, most_in_flight, collect
        self._numbers = count(1)  # diagnostics name a job by its number, because its key may hold a hidden seed

    def run(self, jobs: Iterable[tuple[K, Job[T]]]) -> Iterator[tuple[K, T | Failure]]:
        """Each job's key with its result, once, in the order of finishing. Jobs are drawn as they are needed."""
        waiting = iter(jobs)
        in_flight: dict[Future[Any], tuple[K, int, float]] = {}
        finished: SimpleQueue[Future[Any]] = SimpleQueue()
        try:
            while True:
                for key, job in islice(waiting, self._most_in_flight - len(in_flight)):
                    number = next(self._numbers)
                    with binding(job=number):
                        log_diagnostic("queued a job", logging.DEBUG)
                        future = self._submit(pickle.dumps(job), checked_limit(job.limit_seconds))
                    in_flight[future] = key, number, time.monotonic()
                    future.add_done_callback(finished.put)
                if not in_flight:
                    return
                future = finished.get()
                key, number, queued_at = in_flight.pop(future)
                result = self._collect(future)
                _log_end(number, result, round(time.monotonic() - queued_at, 3))
                yield key, result
        finally:
            for future in in_flight:
                future.cancel()


def _log_end(number: int, result: object, seconds: float) -> None:
    """A failure is no warning here, since the caller is handed it. Its detail may hold a secret, and is left out."""
    if isinstance(result, Failure):
        log_diagnostic("a job failed", job=number, status=result.status, cause=result.cause, seconds=seconds)
    else:
        log_diagnostic("finished a job", job=number, seconds=seconds)


def checked_limit(seconds: float) -> float:
    """A job's time limit, refused if it is out of range."""
    if not 0 < seconds <= MAX_LIMIT_SECONDS:
        raise Refused(f"a time limit is above 0 and at most {MAX_LIMIT_SECONDS:,} seconds, not {seconds:g}.")
    return seconds
