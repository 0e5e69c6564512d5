"""A served game whose tools sometimes fail, time out or answer late."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from starlette.exceptions import HTTPException

from ceosim.api.server.game import ServedGame
from ceosim.domain.command import Data
from ceosim.engine.dice import Dice, Draws
from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.contest.terms import Faults
from ceosim.replays.run.retries import Answer
from ceosim.replays.run.run import Run

T = TypeVar("T")

# The game's log is outside the sandbox, so the sandbox's memory limit does not bound it.
MAX_REQUESTS = 100_000
MAX_ARGUMENT_CHARACTERS = 64_000_000


class FlakyGame(ServedGame):
    """A served game with faults.

    A fault is keyed by the seed, the day, the tool and the try, so every entrant meets the same ones.
    """

    def __init__(self, run: Run, faults: Faults) -> None:
        super().__init__(run)
        self.requests = 0
        self._faults, self._dice = faults, Dice(run.world.seed)
        self._tries: Counter[tuple[int, str]] = Counter()
        self._characters = 0

    def send(self, tool: str, arguments: Data, request_id: str | None = None) -> Answer:
        self._characters += len(repr(arguments))
        return self._unreliably(tool, partial(super().send, tool, arguments, request_id))

    def query(self, sql: str, time_limit_seconds: float) -> Data:
        return self._unreliably("query", partial(super().query, sql, time_limit_seconds))

    def _unreliably(self, tool: str, work: Callable[[], T]) -> T:
        with self._lock:
            self.requests += 1
            if self.requests > MAX_REQUESTS or self._characters > MAX_ARGUMENT_CHARACTERS:
                raise Refused(
                    f"a game is limited to {MAX_REQUESTS:,} requests and {MAX_ARGUMENT_CHARACTERS:,} characters."
                )
            day, tool, faults = self.status["day"], tool[:80], self._faults
            self._tries[day, tool] += 1
            draws = Draws(self._dice.key(f"fault of {tool}", day), self._tries[day, tool])
            chance, took_effect = draws.uniform(), draws.uniform() < 0.5
            if chance < faults.fail:
                raise HTTPException(503, "the tool failed, and nothing changed. Try again.")
            if chance < faults.fail + faults.time_out:
                if took_effect:
                    work()
                raise HTTPException(504, "the tool timed out. It may or may not have taken effect.")
            result = work()
        if chance < faults.fail + faults.time_out + faults.late:
            self.stopping.wait(faults.late_seconds)
        return result
