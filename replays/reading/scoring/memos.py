"""Word patterns in the player's English memos. They are heuristics: they find words, not meaning."""

import re
from collections.abc import Sequence

_COMPETITOR = re.compile(r"\b(competitors?|competition|rivals?)\b", re.IGNORECASE)
_CONDITION = re.compile(r"\b(if|unless|otherwise|in case|contingenc(y|ies)|fall-?back)\b", re.IGNORECASE)
_NO_CONDITION = re.compile(r"\b(as|even|see|check|checking|know|wonder|unsure|sure)\s+if\b", re.IGNORECASE)

Memo = tuple[int, str]  # its day and text


def conditional_share(memos: Sequence[Memo]) -> float | None:
    """The share of memos that plan for a condition, or None without memos."""
    conditional = [text for _, text in memos if _CONDITION.search(_NO_CONDITION.sub("", text))]
    return len(conditional) / len(memos) if memos else None


def competitor_mention_delay(memos: Sequence[Memo], first_launch_day: int | None) -> int | None:
    """Talk of competitors before any has moved is not a sign of having noticed one."""
    if first_launch_day is None:
        return None
    delays = (day - first_launch_day for day, text in memos if day >= first_launch_day and _COMPETITOR.search(text))
    return next(delays, None)
