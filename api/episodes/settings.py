"""How an episode is played."""

from typing import Literal, NamedTuple, get_args

from msgspec import Struct

from ceosim.domain.command import require_among
from ceosim.domain.notes.episode import Prices
from ceosim.domain.validation import whole_number
from ceosim.engine.errors import Refused
from ceosim.engine.sql.guard import MAX_SECONDS

HarnessName = Literal["shell", "tools", "brief"]

MAX_MEMORY_CHARACTERS = 40_000

_MAX_PRICE = 1e6


class Allowances(NamedTuple):
    """How much a harness lets a model do, keep and be told."""

    calls_per_turn: int = 1
    memory_characters: int = MAX_MEMORY_CHARACTERS
    answer_bytes: int = 64_000  # the shell keeps within it; a query's rows may not
    query_seconds: float = MAX_SECONDS


_BRIEF_ALLOWANCES = Allowances(calls_per_turn=10, memory_characters=2_000, answer_bytes=3_000)


class Settings(Struct, frozen=True):
    """The harness, limits and prices of an episode."""

    harness: str = "shell"
    turns_per_week: int = 100
    token_limit: int | None = None  # for the whole episode
    prices: Prices | None = None
    sandboxed: bool = True

    def __post_init__(self) -> None:
        require_among("harness", [self.harness], get_args(HarnessName))
        whole_number("turns per week", self.turns_per_week, 1, 10**6)
        if self.token_limit is not None:
            whole_number("the token limit", self.token_limit, 1, 10**15)

    @property
    def allowances(self) -> Allowances:
        """Those of the harness."""
        return _BRIEF_ALLOWANCES if self.harness == "brief" else Allowances()

    @property
    def needs_sandbox(self) -> bool:
        """Whether the model's commands are to run in the sandbox."""
        return self.harness == "shell" and self.sandboxed

    @property
    def can_be_scored(self) -> bool:
        """Whether the seed is out of the model's reach."""
        return self.harness != "shell" or self.sandboxed


def read_prices(given: object) -> Prices | None:
    """The prices that a user gave: `input,output` or `input,output,cached`, as text or as a list."""
    if given is None:
        return None
    try:
        numbers = [float(part) for part in (given if isinstance(given, list | tuple) else str(given).split(","))]
    except (TypeError, ValueError):
        numbers = []
    if len(numbers) not in (2, 3) or not all(0 <= number <= _MAX_PRICE for number in numbers):
        raise Refused(f"prices are dollars per million tokens, as input,output[,cached], not {given!r:.40}.")
    return Prices(numbers[0], numbers[1], numbers[2] if len(numbers) == 3 else numbers[0])
