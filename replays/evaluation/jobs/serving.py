"""The program that a worker process runs. For each job it answers twice: when it is prepared, and when it is done."""

import faulthandler
import logging
import os
import pickle
import signal
import sys
from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any

from ceosim.engine.diagnostics import LOGGER_NAME, binding, facts_of
from ceosim.replays.evaluation.jobs.job import Failure, Job, WorkerDiagnostic

_GRACE_SECONDS = 30


class _Replies(logging.Handler):
    """The pipe to the parent, which carries the answers and the diagnostics of every thread."""

    def __init__(self, pipe: IO[bytes]) -> None:
        super().__init__()
        self._pipe = pipe

    def send(self, pickled: bytes) -> None:
        assert self.lock
        with self.lock:
            self._pipe.write(pickled)
            self._pipe.flush()

    def emit(self, record: logging.LogRecord) -> None:
        self.send(pickle.dumps(WorkerDiagnostic(record.levelno, dict(facts_of(record)))))


def serve(log_level: int) -> None:
    """Do jobs as they arrive, for as long as the process lives."""
    requests, replies = os.fdopen(os.dup(0), "rb"), _Replies(os.fdopen(os.dup(1), "wb"))
    # Whatever a job reads or prints stays out of the conversation.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    logger = logging.getLogger(LOGGER_NAME)
    logger.addHandler(replies)
    logger.setLevel(log_level)
    logger.propagate = False
    inbox: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    while True:
        _do(inbox.get(), replies)


def _listen(requests: IO[bytes], inbox: "SimpleQueue[bytes]") -> None:
    """The pipe closes when the parent dies, and then this process and its children go too."""
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        if sys.platform != "win32":
            os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(0)


def _do(request: bytes, replies: _Replies) -> None:
    job: Job[Any]

    def prepare() -> None:
        nonlocal job
        job = pickle.loads(request)
        if job.prepare:
            with binding(preparing=True):  # a game played to warm up is not the job's own
                job.prepare()

    if _answer(prepare, replies):
        folder = os.getcwd()  # noqa: PTH109
        # The parent keeps the time. This is for an orphan stuck in compiled code, where `_listen` cannot run.
        faulthandler.dump_traceback_later(job.limit_seconds + _GRACE_SECONDS, exit=True, file=2)
        _answer(job.work, replies)
        faulthandler.cancel_dump_traceback_later()
        os.chdir(folder)


def _answer(work: Callable[[], object], replies: _Replies) -> bool:
    try:
        reply, succeeded = pickle.dumps(work()), True
    except BaseException as error:
        reply, succeeded = pickle.dumps(Failure.of(error)), False
    replies.send(reply)
    return succeeded
