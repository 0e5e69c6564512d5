"""A pool on Dask. Dask moves the jobs of a lost worker to another; `Workers` keeps them from harming their own."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from typing import Any

from ceosim.engine.diagnostics import log_diagnostic
from ceosim.engine.errors import Refused
from ceosim.engine.extras import needs_extra
from ceosim.replays.evaluation.jobs.job import Failure
from ceosim.replays.evaluation.jobs.pool import Pool
from ceosim.replays.evaluation.jobs.workers import Workers

_CONNECTING_LIMIT_SECONDS = 10
_MOST_IN_FLIGHT = 4096
_THIS_MACHINES = Workers()  # they end with the Dask worker that started them


@contextmanager
def cluster_pool(address: str) -> Iterator[Pool]:
    """A pool on the workers of the Dask scheduler at an address."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise Refused(needs_extra("--cluster", "cluster")) from None
    if not address.strip():
        raise Refused("--cluster needs a scheduler's address, such as tcp://127.0.0.1:8786.")
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # it logs a lost scheduler as tracebacks
    try:
        client = Client(address, timeout=_CONNECTING_LIMIT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise Refused(f"no Dask scheduler answers at {address}: {error}") from None
    lost = Refused(f"the Dask scheduler at {address} went away.")

    def submit(pickled_job: bytes, limit_seconds: float) -> Future[Any]:
        if client.status != "running":
            raise lost
        future: Future[Any] = executor.submit(_run, pickled_job, limit_seconds)
        return future

    def collect(future: Future[Any]) -> Any:
        try:
            return future.result()
        except KilledWorker:
            return Failure("crashed", "process died", "every Dask worker that took it up died")
        except (CancelledError, OSError):
            raise lost from None

    with client:
        if not client.nthreads():
            log_diagnostic(f"Waiting for workers to join {address}.", logging.WARNING)
        executor = client.get_executor(pure=False)
        yield Pool(submit, _MOST_IN_FLIGHT, collect)


def _run(pickled_job: bytes, limit_seconds: float) -> Any:
    return _THIS_MACHINES.run(pickled_job, limit_seconds)
