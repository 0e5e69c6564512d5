"""Figures and lists as a briefing would write them."""

from collections.abc import Iterable

from ceosim.replays.output.money import rough_dollars


def rounded(number: float, digits: int = 2) -> float:
    return float(f"{number:.{digits}g}")


def about(number: float) -> str:
    return f"{rounded(number, 3):,.0f}"


def daily(amount: float) -> str:
    return f"{rough_dollars(amount)} a day" if amount else "nothing"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}" if count else f"no {noun}s"


def listed(items: Iterable[object], joiner: str = "and") -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} {joiner} {last}" if others else last


def channel_name(channel: str) -> str:
    return {"linkedin": "LinkedIn", "referral_program": "the referral program"}.get(channel, channel.replace("_", " "))
