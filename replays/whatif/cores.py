"""Sharing the playing of arms among the machine's cores.

This is not the pool of `evaluation.jobs`. That one is opened for a command, gives each job a time limit, and reports a
failure as a result. Here the workers outlive a call, an error stops the what-if, and an agent may be a lambda or a
class defined in a notebook, which joblib can send to a worker and `pickle` cannot.
"""

import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import wait
from itertools import islice
from pathlib import Path
from pickle import PicklingError
from typing import TypeVar

from ceosim.domain.validation import whole_number
from ceosim.engine.errors import Refused
from ceosim.replays.run.history import History

T = TypeVar("T")

MAX_WORKERS = 1024

# Starting the workers costs about as much as this many days of a small company.
_DAYS_WORTH_SHARING = 8_000
_SUBSCRIBERS_THAT_DOUBLE_A_DAY = 10_000
_LOOK_UP_SECONDS = 0.1
_IDLE_SECONDS = 30  # after which a worker leaves, as it must if its parent was killed
_NOT_COPIED = "the agent cannot be copied to another process. Play with one worker."


def choose_workers(wish: int | None, history: History, jobs: int, days: int) -> int:
    """Unless wished otherwise: every core, or just this process if `days` in all are over before others could start."""
    if wish is not None:
        return min(whole_number("workers", wish, 1, MAX_WORKERS), max(1, jobs))
    last_day = history.log.head.day
    subscribers = max(int(history.closing(last_day * part // 4).groups["subscribers"].sum()) for part in range(1, 5))
    if jobs < 2 or days * (1 + subscribers / _SUBSCRIBERS_THAT_DOUBLE_A_DAY) < _DAYS_WORTH_SHARING:
        return 1
    from joblib import cpu_count

    return min(jobs, int(cpu_count()))


def results_of(jobs: Iterable[Callable[[], T]], workers: int) -> Iterator[T]:
    """In the order of the jobs, which are made only as the workers come to need them."""
    if workers == 1:
        yield from (job() for job in jobs)
        return
    from joblib import Parallel, delayed

    pool = Parallel(workers, return_as="generator", batch_size=1, max_nbytes=None)
    try:
        yield from pool(delayed(_work_in)(Path.cwd(), job) for job in jobs)
    except PicklingError:
        raise Refused(_NOT_COPIED) from None


def stoppable_results_of(
    jobs: Iterable[Callable[[], T]], workers: int, check: Callable[[], None]
) -> Generator[T, None, None]:
    """The same in workers of this call's own, which are killed as soon as `check` raises or the generator is closed.

    Joblib's workers are shared by all threads, so stopping one call there would stop the others. Both kinds start as
    new programs and not as forks, which is safe in a server that has threads.
    """
    from joblib.externals.loky import ProcessPoolExecutor

    # Ctrl-C reaches the workers too, and it is for their parent to answer.
    pool = ProcessPoolExecutor(
        workers, timeout=_IDLE_SECONDS, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
    )
    try:
        submitted = map(pool.submit, jobs)
        pending = deque(islice(submitted, 2 * workers))
        while pending:
            is_done = wait([pending[0]], _LOOK_UP_SECONDS).done
            check()
            if is_done:
                yield pending.popleft().result()
                pending.extend(islice(submitted, 1))
    except PicklingError:
        raise Refused(_NOT_COPIED) from None
    finally:
        pool.shutdown(kill_workers=True)


def _work_in(folder: Path, job: Callable[[], T]) -> T:
    os.chdir(folder)  # workers are kept between calls, and runs and agents may be named by relative paths
    return job()
