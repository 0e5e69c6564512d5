"""Opening a pool, on this machine or on a cluster."""

import os
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from typing import Any

from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.jobs.cluster import cluster_pool
from ceosim.replays.evaluation.jobs.pool import Pool
from ceosim.replays.evaluation.jobs.workers import Workers

MAX_WORKERS = 1024


@contextmanager
def open_pool(workers: int | None = None, cluster: str | None = None) -> Iterator[Pool]:
    """A process for each of this machine's cores, or so many, or the workers of the Dask scheduler at an address."""
    if cluster is not None:
        if workers is not None:
            raise Refused("a cluster has workers of its own, so leave out --workers.")
        with cluster_pool(cluster) as pool:
            yield pool
        return
    count = _cores() if workers is None else workers
    if not 1 <= count <= MAX_WORKERS:
        raise Refused(f"the number of workers is from 1 to {MAX_WORKERS:,}, not {count}.")
    processes, threads = Workers(), ThreadPoolExecutor(count)

    def submit(pickled_job: bytes, limit_seconds: float) -> Future[Any]:
        return threads.submit(copy_context().run, processes.run, pickled_job, limit_seconds)

    try:
        yield Pool(submit, 2 * count)
    finally:
        processes.close()
        threads.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
