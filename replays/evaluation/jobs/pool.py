"""Handing jobs to whichever worker is free."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import islice
from queue import SimpleQueue
from typing import Any, TypeVar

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

    def run(self, jobs: Iterable[tuple[K, Job[T]]]) -> Iterator[tuple[K, T | Failure]]:
        """Each job's key with its result, once, in the order of finishing. Jobs are drawn as they are needed."""
        waiting = iter(jobs)
        in_flight: dict[Future[Any], K] = {}
        finished: SimpleQueue[Future[Any]] = SimpleQueue()
        try:
            while True:
                for key, job in islice(waiting, self._most_in_flight - len(in_flight)):
                    future = self._submit(pickle.dumps(job), checked_limit(job.limit_seconds))
                    in_flight[future] = key
                    future.add_done_callback(finished.put)
                if not in_flight:
                    return
                future = finished.get()
                yield in_flight.pop(future), self._collect(future)
        finally:
            for future in in_flight:
                future.cancel()


def checked_limit(seconds: float) -> float:
    """A job's time limit, refused if it is out of range."""
    if not 0 < seconds <= MAX_LIMIT_SECONDS:
        raise Refused(f"a time limit is above 0 and at most {MAX_LIMIT_SECONDS:,} seconds, not {seconds:g}.")
    return seconds
