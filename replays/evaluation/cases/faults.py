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
        """Keep a refusal raised in the block, and carry on."""
        try:
            yield
        except Refused as refusal:
            self.add(place, str(refusal).rstrip("."))

    def text(self) -> str:
        """The faults as a sentence, or nothing if there are none."""
        return some_of(self._found, "; ") + "." if self._found else ""

    def refuse_if_any(self) -> None:
        if self._found:
            raise Refused(self.text())


def some_of(items: list[str], separator: str = ", ", most: int = _MOST_SHOWN) -> str:
    """The first few items, and how many more there are."""
    rest = len(items) - most
    return separator.join(items[:most] + ([f"and {rest} more"] if rest > 0 else []))
