"""What an audit says, in a form that both the terminal and the page can show."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ceosim.replays.evaluation.statistics import Estimate
from ceosim.replays.output.labels import counted as counted

INTERVALS = "Square brackets hold 95% intervals."
_MOST_NAMES = 6


@dataclass(frozen=True)
class Table:
    """A table with a caption, ready to be shown."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


@dataclass
class Part:
    """One section of an audit: its method, findings, warnings and tables."""

    title: str
    method: str
    lines: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)


def number(value: float | None) -> str:
    """A number with at most two decimals, or a dash for none."""
    if value is None:
        return "–"
    if abs(value) >= 1e15 or 0 < abs(value) < 1:
        return f"{value:.4g}"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value + 0.0:,.2f}".rstrip("0").rstrip(".")


def percent(share: float | None) -> str:
    """A share as a percentage, or a dash for none."""
    return "–" if share is None else f"{share:.1%}"


def correlation(estimate: Estimate | None) -> str:
    """A correlation with its interval, or a dash for none."""
    return estimate.text() if estimate else "–"


def names(items: Sequence[str]) -> str:
    """The first few names, and how many more there are."""
    shown = ", ".join(items[:_MOST_NAMES])
    return shown if len(items) <= _MOST_NAMES else f"{shown} and {len(items) - _MOST_NAMES:,} more"


def within(track: str) -> str:
    """The words that place a finding in a track, if the track has a name."""
    return f" in {track}" if track else ""


def track_name(track: str) -> str:
    """A track's name as a table shows it."""
    return track or "(no track)"
