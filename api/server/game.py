"""One run, shared by the server's threads."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ceosim.domain.command import Data
from ceosim.domain.notes.scripts import kept_code
from ceosim.domain.simulator import require_in_play
from ceosim.domain.state.agenda import Outcome
from ceosim.domain.views.dashboard.text import dashboard_text
from ceosim.engine.errors import Refused
from ceosim.replays.run.retries import STEP_TOOLS, Answer, Requests, step_answer
from ceosim.replays.run.run import Run

_FIRST_REQUEST_SECONDS = 60  # whoever started the server has this long to use it, before idleness counts
_SECONDS_FOR_A_QUERY_TO_STOP = 2


class Stopping(Exception):
    """The server is ending. A step under way is left at a whole day."""


class ServedGame:
    """A run whose requests take turns. While a run is being served, use it only inside `with game.locked() as run`."""

    def __init__(self, run: Run) -> None:
        self.environment: dict[str, str] = {}  # what a client needs to find the server
        self.last_used = time.monotonic() + _FIRST_REQUEST_SECONDS
        self.stopping = threading.Event()
        self._lock = threading.RLock()
        self._running: list[str | None] = []  # the ids of requests that have come and not yet been answered
        self._uses = 0  # how many blocks of `_using` the lock's holder is inside
        self._querying = False
        self.status: Data = {}
        self._adopt(run)

    @property
    def is_busy(self) -> bool:
        """Whether a request is using the run."""
        return self._uses > 0

    @contextmanager
    def locked(self) -> Iterator[Run]:
        """The run, for the caller alone. Every request but those for status waits until the block ends."""
        with self._using() as run:
            try:
                yield run
            finally:
                self._scored = run.history.scored  # slow to find in a long log, and no request can change it

    def stop(self) -> None:
        """Cut short what is under way. On return, no request is using the run and none will."""
        self.stopping.set()
        with self._lock:
            pass

    def stop_unless_stuck(self) -> bool:
        """Do as `stop` does, but give up and return False if a query does not heed it."""
        self.stopping.set()
        while not self._lock.acquire(timeout=_SECONDS_FOR_A_QUERY_TO_STOP):
            if self._querying:
                return False
        self._lock.release()
        return True

    def save_for_exit(self) -> None:
        """Save whatever is not in the run's log. A query may be under way."""

    def current_status(self) -> Data | None:
        """The status as of the last whole day, without waiting. None if only `checked_status` can give it."""
        return self.status

    def checked_status(self) -> Data:
        """The status, once the requests before this one have been answered."""
        with self._serving():
            return self.status

    def polled_status(self) -> Data:
        """The status as a client is told it, with whether it may be about to change and when it last did."""
        return self.status | {"busy": self.is_busy, "snapshot_at": self._status_changed_at}

    def count_harness_poll(self) -> None:
        """For subclasses. Something other than the player's library is about to be told the status."""

    def ending_behind(self, answer: Answer) -> Outcome | None:
        """How the game ended, if that is why this request was refused."""
        outcome: Outcome | None = self.status["outcome"]
        return outcome if answer.refusal and answer.refusal == self._refusal_to_play else None

    def idle_seconds(self) -> float:
        """How long the game has gone unused."""
        if not self._lock.acquire(blocking=False):
            return 0
        self._lock.release()
        return time.monotonic() - self.last_used

    def send(self, tool: str, arguments: Data, request_id: str | None = None) -> Answer:
        """Use a tool or take a step. A repeat under one request id gets the saved answer."""
        self._running.append(request_id)
        try:
            with self._playing(tool, arguments):
                answer = self._requests.send(tool, arguments, request_id, self._on_day)
                return self._with_extras(answer) if tool in STEP_TOOLS else answer
        finally:
            self._running.remove(request_id)

    def resume(self) -> Data:
        """Finish a step that was cut short, if there is one."""
        with self._playing("resume", {}) as run:
            resumed = run.resume(self._on_day)
            return step_answer(run) | {"resumed": resumed}

    def request_status(self, request_id: str) -> tuple[str, str | None, Answer | None]:
        """How far a request got, and once it is done its tool and answer."""
        if request_id in self._running:
            return "running", None, None
        with self._serving():
            status = self._requests.status(request_id)
            answer = self._requests.saved_answer(request_id) if status == "done" else None
            return status, self._requests.tool_of(request_id), answer

    def query(self, sql: str, time_limit_seconds: float) -> Data:
        """Run one SELECT on the player's tables."""
        with self._serving() as run:
            self._querying = True
            try:
                return run.query(sql, time_limit_seconds)
            finally:
                self._querying = False

    def dashboard(self) -> Data:
        """The text from the latest step, which later actions do not refresh."""
        with self._serving() as run:
            if self._shown and self._shown["day"] == run.day:
                return self._shown
            return {"dashboard": dashboard_text(run.dashboard()), "day": run.day}

    def without_paths(self, message: str) -> str:
        """A message without the run's folder, which a fault of storage names and a player is not to know."""
        return message.replace(str(self._run.folder), "its folder") if self._run.folder else message

    def _adopt(self, run: Run) -> None:
        self._run, self._requests = run, Requests(run)
        self.run_name = run.folder.name if run.folder else None
        self._scored = run.history.scored
        self._shown: Data | None = None
        self._publish_status()

    def _before_use(self) -> None:
        """For subclasses. The lock is held."""

    def _after_use(self) -> None:
        """For subclasses. The lock is held."""

    def _after_step(self, tool: str, arguments: Data) -> None:
        """For subclasses. The lock is held."""

    @contextmanager
    def _using(self) -> Iterator[Run]:
        with self._lock:
            self._before_use()
            self._uses += 1
            try:
                yield self._run
            finally:
                self.last_used = time.monotonic()
                try:
                    self._after_use()
                    self._publish_status()
                finally:
                    self._uses -= 1

    @contextmanager
    def _serving(self) -> Iterator[Run]:
        with self._lock:
            if self.stopping.is_set():
                raise Stopping
            with self._using() as run:
                yield run

    @contextmanager
    def _playing(self, tool: str, arguments: Data) -> Iterator[Run]:
        with self._serving() as run:
            day = run.day
            yield run
            if run.day != day:
                self._after_step(tool, arguments)

    def _with_extras(self, answer: Answer) -> Answer:
        if answer.data is None or answer.repeated:
            return answer
        self._shown = {name: answer.data[name] for name in ("dashboard", "day")}
        calculations = kept_code(self._run.world, "calculation")
        return Answer(answer.data | {"calculations": calculations}) if calculations else answer

    def _on_day(self, day: int) -> None:
        self._publish_status()
        if self.stopping.is_set() and self._run.history.unfinished_step():
            raise Stopping

    def _publish_status(self) -> None:
        world = self._run.world
        status = {
            "day": world.day,
            "cash": world.cash,
            "subscribers": sum(int(group.subscribers) for group in world.groups),
            "timed_out": False,
            "outcome": world.agenda.outcome,
            "total_days": world.scenario.days,
            "scored": self._scored,
            "rules": self._run.history.start.rules,
        }
        if status != self.status:
            self._refusal_to_play = _refusal_to_play(self._run)
            self._status_changed_at = time.time()
            self.status = status


def _refusal_to_play(run: Run) -> str | None:
    try:
        require_in_play(run.world)
    except Refused as refusal:
        return str(refusal)
    return None
