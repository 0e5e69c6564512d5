"""Refusals that name every faulty row at once, so that a file is mended in one sitting."""

from collections.abc import Iterator
from contextlib import contextmanager

from ceosim.engine.errors import Refused

_MOST_SHOWN = 20


class Faults:
    """The faults found so far in a file, to be refused together."""

    def __init__(self) -> None:
        self._found: list[str] = []

    def add(self, place: str, cause: str) -> None:
        self._found.append(f"{place}: {cause}")

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Note a refusal raised in the block, and carry on."""
        try:
            yield
        except Refused as refusal:
            self.add(place, str(refusal).rstrip("."))

    def refuse_if_any(self) -> None:
        if self._found:
            raise Refused(some_of(self._found, "; ") + ".")


def some_of(items: list[str], separator: str = ", ") -> str:
    """The first few items, and how many more there are."""
    rest = len(items) - _MOST_SHOWN
    return separator.join(items[:_MOST_SHOWN] + ([f"and {rest} more"] if rest > 0 else []))
