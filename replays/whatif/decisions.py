"""A run's decisions: which recorded calls belong together, which of them a review is asked for, and their words."""

import time
from collections import defaultdict
from collections.abc import Collection, Sequence

from msgspec import Struct

from ceosim.domain.catalog import TOOLS, read_events
from ceosim.domain.command import Action, Data, require_among
from ceosim.domain.notes.journal import MemoRecorded
from ceosim.domain.state.settings import Settings
from ceosim.domain.validation import plain_data, whole_number
from ceosim.engine.errors import Refused
from ceosim.engine.store.log import Kind
from ceosim.replays.output.labels import counted
from ceosim.replays.reading.happenings import day_range
from ceosim.replays.run.run import Run
from ceosim.replays.whatif.recording import RecordedCall, RecordedDeals, RecordedSetting, Recording, read_recording
from ceosim.replays.whatif.settings import Key

# Two calls of these on one day are two decisions. Any other tool's calls of a day are one.
_SEPARATE_PURCHASES = ("start_research_project", "research_group")
_MOVES_SHOWN = 6


class Selection(Struct, frozen=True):
    """Which decisions a review looks at, and the day on which it compares cash. By default all, at the end."""

    days: int | range | None = None
    tools: Collection[str] = ()
    until: int | None = None

    def last_day(self, run: Run) -> int:
        """The day on which cash is compared."""
        return run.day if self.until is None else whole_number("until", self.until, 1, run.day)

    def decisions(self, run: Run, recording: Recording, until: int) -> list[list[RecordedCall]]:
        """The calls of each chosen decision that changed something, oldest first."""
        require_among("tool", self.tools, [name for name, tool in TOOLS.items() if issubclass(tool, Action)])
        days = day_range(run.history, self.days) or range(until)
        together: dict[tuple[int, str, int], list[RecordedCall]] = defaultdict(list)
        for recorded in recording.recorded_calls:
            tool = recorded.call.tool
            if recorded.is_decision and recorded.day < until and recorded.day in days and tool in (self.tools or TOOLS):
                together[recorded.day, tool, recorded.position if tool in _SEPARATE_PURCHASES else 0].append(recorded)
        return [calls for calls in together.values() if not isinstance(calls[0], RecordedSetting) or net_changes(calls)]


def deadline_of(budget_seconds: float | None) -> float | None:
    """When a budget runs out, in seconds since the epoch."""
    if budget_seconds is None:
        return None
    if type(plain_data(budget_seconds)) not in (int, float) or not budget_seconds > 0:
        raise Refused(f"the budget must be a number of seconds above 0, not {budget_seconds!r:.40}.")
    return time.time() + budget_seconds


def net_changes(recorded_calls: Sequence[RecordedCall]) -> dict[Key, tuple[float, float]]:
    """Each setting that a decision moved, with its value before and after."""
    net: dict[Key, tuple[float, float]] = {}
    for recorded in recorded_calls:
        for key, (before, after) in recorded.changes.items() if isinstance(recorded, RecordedSetting) else ():
            net[key] = (net[key][0] if key in net else before or 0, after or 0)
    return {key: (before, after) for key, (before, after) in net.items() if before != after}


def summary(recorded_calls: Sequence[RecordedCall]) -> str:
    """A decision in one line."""
    tool = recorded_calls[0].call.tool
    if changes := net_changes(recorded_calls):
        names = {key: ".".join(name for name in key[1:] if name != "targeted_spend") for key in changes}
        moves = [f"{names[key]} {_number(before)} → {_number(after)}" for key, (before, after) in changes.items()]
        more = f" and {len(moves) - _MOVES_SHOWN} more" if len(moves) > _MOVES_SHOWN else ""
        return f"{tool}: {', '.join(moves[:_MOVES_SHOWN])}{more}"
    if deals := sum(len(recorded.deals) for recorded in recorded_calls if isinstance(recorded, RecordedDeals)):
        return f"{tool}: {counted(deals, 'account')}"
    return str(recorded_calls[0].call) + (f" × {len(recorded_calls)}" if len(recorded_calls) > 1 else "")


def _number(number: float) -> str:
    return f"{number:.4f}".rstrip("0").rstrip(".")


def memos_by_day(run: Run) -> dict[int, str]:
    """All that the player wrote of its reasons on each day."""
    texts: dict[int, list[str]] = defaultdict(list)
    for entry in run.log.entries():
        if entry.kind in (Kind.COMMAND, Kind.STEP):
            texts[entry.day] += [event.text for event in read_events(entry.payload) if isinstance(event, MemoRecorded)]
    return {day: "\n".join(memos) for day, memos in texts.items() if memos}


def listed_decisions(run: Run) -> list[Data]:
    """Every decision of a run, oldest first, with the text by which a what-if drops it."""
    rows = []
    for calls in Selection().decisions(run, read_recording(run.log, 0, Settings()), run.day + 1):
        day, call = calls[0].day, calls[0].call
        drop = f"{call if call.tool in _SEPARATE_PURCHASES else call.tool}@{day}"
        rows.append({"day": day, "tool": call.tool, "summary": summary(calls), "drop": drop})
    return rows
