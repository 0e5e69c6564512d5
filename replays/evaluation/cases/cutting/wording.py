"""Figures and lists as a briefing would write them."""

from collections.abc import Iterable

from ceosim.replays.output.labels import counted
from ceosim.replays.output.money import rough_dollars


def rounded(number: float, digits: int = 2) -> float:
    """A number rounded to so many significant digits."""
    return float(f"{number:.{digits}g}")


def about(number: float) -> str:
    """A number as text, to three significant digits."""
    return f"{rounded(number, 3):,.0f}"


def daily(amount: float) -> str:
    """An amount of money a day, or the word for none."""
    return f"{rough_dollars(amount)} a day" if amount else "nothing"


def how_many(count: int, noun: str) -> str:
    """A count with its noun, or "no" in place of 0."""
    return counted(count, noun) if count else f"no {noun}s"


def listed(items: Iterable[object], joiner: str = "and") -> str:
    """Items as a list in a sentence, such as "A, B and C"."""
    *others, last = map(str, items)
    return f"{', '.join(others)} {joiner} {last}" if others else last


def channel_name(channel: str) -> str:
    """An advertising channel's name in prose."""
    return {"linkedin": "LinkedIn", "referral_program": "the referral program"}.get(channel, channel.replace("_", " "))
