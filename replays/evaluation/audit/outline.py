"""What an audit says, in a form that both the terminal and the page can show."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ceosim.replays.evaluation.statistics import Estimate

INTERVALS = "Square brackets hold 95% intervals."
_MOST_NAMES = 6


@dataclass(frozen=True)
class Table:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


@dataclass
class Part:
    title: str
    method: str
    lines: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)


def number(value: float | None) -> str:
    if value is None:
        return "–"
    if abs(value) >= 1e15 or 0 < abs(value) < 1:
        return f"{value:.4g}"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value + 0.0:,.2f}".rstrip("0").rstrip(".")


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def correlation(estimate: Estimate | None) -> str:
    return estimate.text() if estimate else "–"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def names(items: Sequence[str]) -> str:
    shown = ", ".join(items[:_MOST_NAMES])
    return shown if len(items) <= _MOST_NAMES else f"{shown} and {len(items) - _MOST_NAMES:,} more"


def within(track: str) -> str:
    return f" in {track}" if track else ""


def track_name(track: str) -> str:
    return track or "(no track)"
