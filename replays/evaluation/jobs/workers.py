"""Warm worker processes that can be killed. The same ones serve a local pool and each Dask worker."""

import logging
import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock, Timer
from typing import Any

from ceosim.engine.diagnostics import LOGGER_NAME, log_diagnostic
from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.jobs.job import Failure, WorkerDiagnostic

_PREPARING_LIMIT_SECONDS = 900
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class _Worker:
    """One worker process.

    Not from `multiprocessing`, which would import the user's script again and cannot start from a Dask worker.
    """

    def __init__(self) -> None:
        level = logging.getLogger(LOGGER_NAME).getEffectiveLevel()
        folders = [str(Path(entry).absolute()) for entry in sys.path]  # in a notebook, one is blank for its own folder
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from ceosim.replays.evaluation.jobs.serving import serve; serve({level})"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_ONE_THREAD | dict(os.environ) | {"PYTHONPATH": os.pathsep.join(folders)},
            start_new_session=True,  # so that it can be killed with all that it started
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: bytes | None, limit_seconds: float) -> Any:
        assert self._process.stdin and self._process.stdout
        late = Event()

        def give_up() -> None:
            late.set()
            self.kill()

        timer = Timer(limit_seconds, give_up)
        timer.start()
        try:
            if request:
                pickle.dump(request, self._process.stdin)
                self._process.stdin.flush()
            while isinstance(reply := pickle.load(self._process.stdout), WorkerDiagnostic):
                log_diagnostic(reply.facts.pop("event"), reply.level, **reply.facts)
            return reply
        except (EOFError, OSError, pickle.UnpicklingError):
            self.kill()
            if late.is_set():
                return Failure("timed_out", "time limit", f"still running after {limit_seconds:g} s")
            code = self._process.returncode
            how = f"signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"exit code {code}"
            return Failure("crashed", "process died", how)
        finally:
            timer.cancel()
            timer.join()

    def kill(self) -> None:
        if self._process.returncode is None and sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        with suppress(OSError):  # unsent bytes
            self._process.__exit__(None, None, None)


class Workers:
    """Warm worker processes, as many as there are threads in `run` at once."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._closed = False

    def run(self, pickled_job: bytes, limit_seconds: float) -> Any:
        """Do a job in an idle worker or a new one, and return its result or its `Failure`."""
        worker = self._take()
        try:
            if isinstance(fault := worker.ask(pickled_job, _PREPARING_LIMIT_SECONDS), Failure):
                raise Refused(f"a worker could not get ready: {fault.cause}: {fault.detail}")
            return worker.ask(None, limit_seconds)
        finally:
            with self._lock:
                self._busy.remove(worker)
                if worker.alive:
                    self._idle.append(worker)
                else:
                    worker.close()

    def close(self) -> None:
        """End every worker, busy or not."""
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.kill()
            while self._idle:
                self._idle.pop().close()

    def _take(self) -> _Worker:
        with self._lock:
            if self._closed:
                raise Refused("the pool has been closed.")
            while self._idle and not self._idle[-1].alive:
                self._idle.pop().close()
            worker = self._idle.pop() if self._idle else _Worker()
            self._busy.add(worker)
            return worker
