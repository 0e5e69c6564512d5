"""A piece of work, and how it can fail."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, Self, TypeVar

T = TypeVar("T")

_LONGEST_DETAIL = 500


@dataclass(frozen=True)
class Job(Generic[T]):
    """Work for a worker, with its time limit.

    It travels by pickle, as its result does: use a module's own function, or a `partial` of one.
    """

    work: Callable[[], T]
    limit_seconds: float  # of wall time
    # Called in the worker before the clock starts. If it fails, the fault is the machine's and not the job's, so the
    # pool raises `Refused`.
    prepare: Callable[[], object] | None = None


@dataclass(frozen=True)
class Failure:
    """Why a job gave no result."""

    status: Literal["crashed", "timed_out"]
    cause: str  # a short category, such as the exception's class
    detail: str  # one line

    @classmethod
    def of(cls, error: BaseException) -> Self:
        """The failure of a job that raised this error."""
        frame = traceback.extract_tb(error.__traceback__)[-1]
        message = " ".join(str(error).encode(errors="replace").decode().split())[:_LONGEST_DETAIL]
        return cls("crashed", type(error).__name__, f"{message} ({frame.filename}, line {frame.lineno})".strip())


@dataclass(frozen=True)
class WorkerDiagnostic:
    """A line that a worker logged, on its way to the `ceosim` logger of the process that started the worker."""

    level: int
    facts: dict[str, Any]
