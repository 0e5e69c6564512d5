"""Handing jobs to whichever worker is free."""

import os
import pickle
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from queue import SimpleQueue
from typing import Any, TypeVar

from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.jobs.job import Failure, Job
from ceosim.replays.evaluation.jobs.workers import Workers

K = TypeVar("K")
T = TypeVar("T")

MAX_WORKERS = 1024
MAX_LIMIT_SECONDS = 30 * 86_400


class Pool:
    """Its workers stay warm from one call of `run` to the next."""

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
    if not 0 < seconds <= MAX_LIMIT_SECONDS:
        raise Refused(f"a time limit is above 0 and at most {MAX_LIMIT_SECONDS:,} seconds, not {seconds:g}.")
    return seconds


@contextmanager
def open_pool(workers: int | None = None, cluster: str | None = None) -> Iterator[Pool]:
    """A process for each of this machine's cores, or so many, or the workers of the Dask scheduler at an address."""
    if cluster is not None:
        if workers is not None:
            raise Refused("a cluster has workers of its own, so leave out --workers.")
        from ceosim.replays.evaluation.jobs.cluster import cluster_pool

        with cluster_pool(cluster) as pool:
            yield pool
        return
    count = _cores() if workers is None else workers
    if not 1 <= count <= MAX_WORKERS:
        raise Refused(f"the number of workers is from 1 to {MAX_WORKERS:,}, not {count}.")
    processes, threads = Workers(), ThreadPoolExecutor(count)
    try:
        yield Pool(lambda job, limit_seconds: threads.submit(processes.run, job, limit_seconds), 2 * count)
    finally:
        processes.close()
        threads.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
