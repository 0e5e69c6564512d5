"""Heavy queries, each answered in a process of its own.

Nothing can interrupt one of SQLite's functions, and on long values some take hours. A process can be killed.
This module is that process's program too, so it imports nothing that is slow to load.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar, cast

import apsw

from ceosim.engine.errors import Refused
from ceosim.engine.sql import guard
from ceosim.engine.sql.connection import IN_MEMORY, PRIVATE, connect
from ceosim.engine.sql.guard import SECONDS_BETWEEN_WEIGHINGS, Guard, Question, reason_to_stop

T = TypeVar("T")

READ_PROGRESS = f"SELECT * FROM {PRIVATE}progress"


class MovedOn(Exception):
    """The shared file no longer holds the tables as the reader needs them."""


class SharedFile(NamedTuple):
    """A file of tables, and the progress that it must show."""

    path: str
    progress: list[Any]


class _Job(NamedTuple):
    question: Question[Any]
    tables: SharedFile | bytes | None  # bytes are the image of a database
    functions: dict[str, bytes]  # pickled apart, since their modules are slow to load and few queries call them
    most_memory_bytes: int


def ask_in_isolation(
    question: Question[T], deadline: float, tables: SharedFile | bytes | None, functions: dict[str, Any]
) -> T:
    """What `Guard.run` returns or raises, from a process that is gone when this call ends."""
    pickled = {name: pickle.dumps(function) for name, function in functions.items()}
    job = pickle.dumps(_Job(question, tables, pickled, guard.MAX_MEMORY_BYTES))
    command = [sys.executable, "-P", "-c", f"from {__name__} import _main; _main()"]
    pipe, outputs = subprocess.PIPE, list[bytes]()
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as process:
        talk = threading.Thread(target=lambda: outputs.extend(process.communicate(job)), daemon=True)
        try:
            talk.start()
            while talk.is_alive():
                if refusal := reason_to_stop(deadline, question.time_limit_seconds):
                    raise refusal
                talk.join(SECONDS_BETWEEN_WEIGHINGS)
        finally:
            process.kill()
            talk.join()
    answer, complaint = outputs
    if not answer or process.returncode:
        cause = complaint.decode(errors="replace").strip().rpartition("\n")[2] or f"exit status {process.returncode}"
        raise Refused(f"the query's process ended without an answer: {cause}.")
    outcome = pickle.loads(answer)
    if isinstance(outcome, Exception):
        raise outcome
    return cast(T, outcome)


def _answer(job: _Job) -> Any:
    if isinstance(job.tables, SharedFile):
        connection = connect(job.tables.path, read_only=True)
        connection.execute("BEGIN")
        if connection.execute(READ_PROGRESS).fetchall() != job.tables.progress:
            raise MovedOn
    else:
        connection = connect(IN_MEMORY)
        if job.tables:
            connection.deserialize("main", job.tables)
    for name, function in job.functions.items():
        connection.create_scalar_function(name, _loaded_when_called(function), deterministic=True)
    guard.MAX_MEMORY_BYTES = job.most_memory_bytes
    apsw.hard_heap_limit(apsw.memory_used() + job.most_memory_bytes)
    return Guard(connection, isolated=True).run(job.question, deadline=0)  # the parent keeps the time


def _loaded_when_called(pickled: bytes) -> Callable[..., Any]:
    load = cache(lambda: pickle.loads(pickled))
    return lambda *arguments: load()(*arguments)


def _end_if_orphaned(parent: int, deadline: float) -> None:
    """A parent that is killed cannot kill this process."""
    while os.getppid() == parent and time.monotonic() < deadline:
        time.sleep(SECONDS_BETWEEN_WEIGHINGS)
    os._exit(1)


def _main() -> None:
    parent = os.getppid()
    job = pickle.load(sys.stdin.buffer)
    deadline = time.monotonic() + job.question.time_limit_seconds + 1
    threading.Thread(target=_end_if_orphaned, args=(parent, deadline), daemon=True).start()
    try:
        outcome = _answer(job)
    except (Refused, MovedOn, apsw.Error) as error:
        outcome = error
    pickle.dump(outcome, sys.stdout.buffer)
