"""Counts and names as they are shown to a reader."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from operator import eq

_CHARACTERS_BEFORE_A_DIFFERENCE = 4


def counted(count: float, noun: str) -> str:
    """A count with its noun, in the plural where needed. A mean count keeps one decimal."""
    shown = f"{count:,}" if isinstance(count, int) else mean_count(count)
    return f"{shown} {noun}{'' if shown == '1' else 's'}"


def mean_count(count: float) -> str:
    """A mean of counts, to one decimal, or to as many as it takes to show that it is not zero."""
    return f"{count:.1g}" if count < 0.1 else f"{count:,.1f}".removesuffix(".0")


def short_labels(names: Sequence[str], longest: int) -> list[str]:
    """Names cut to about `longest` characters, of which no two read the same.

    A cut name keeps the place where it differs from the name most like it. Where that is not enough, it is numbered.
    """
    labels = [_cut(name, names, longest) for name in names]
    uses = Counter(labels)
    return [label if uses[label] == 1 else f"{label} ({number})" for number, label in enumerate(labels, 1)]


def _shared_length(name: str, other: str) -> int:
    return sum(takewhile(bool, map(eq, name, other)))


def _cut(name: str, names: Sequence[str], longest: int) -> str:
    if len(name) <= longest:
        return name
    shared = max((_shared_length(name, other) for other in names if other != name), default=0)
    if shared < longest - _CHARACTERS_BEFORE_A_DIFFERENCE:
        return f"{name[: longest - 1]}…"
    head = longest // 3
    room = longest - head - 1
    rest = name[min(shared - _CHARACTERS_BEFORE_A_DIFFERENCE, len(name) - room) :]
    return f"{name[:head]}…{rest if len(rest) <= room else rest[: room - 1] + '…'}"
