"""A game review: for each decision, what final cash would have been without it."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec import Struct

from ceosim.domain.catalog import read_events
from ceosim.domain.notes.journal import MemoRecorded
from ceosim.domain.state.settings import Settings
from ceosim.domain.state.world import World
from ceosim.domain.validation import plain_data
from ceosim.engine.errors import Refused
from ceosim.engine.store.log import Kind
from ceosim.replays.run.run import Run
from ceosim.replays.whatif.change import Change
from ceosim.replays.whatif.cores import choose_workers, results_of
from ceosim.replays.whatif.recording import Deals, Deed, Recording, Setting, read_recording
from ceosim.replays.whatif.rehearsal import Course, OutOfTime, Rehearsal
from ceosim.replays.whatif.settings import Key

CAUTION = (
    "These effects do not add up. Each takes away one decision and keeps all the others, and decisions depend on one "
    "another: prices are worth nothing without advertising, and advertising nothing without prices. "
    "Each holds for this run's luck only."
)
# Two calls of these on one day are two decisions. Any other tool's calls of a day are one.
_SEPARATE_PURCHASES = ("start_research_project", "research_group")
_FIGURES_SHOWN = 6


class Decision(Struct, frozen=True):
    """The last four are None for a decision that the budget did not reach."""

    day: int
    tool: str
    summary: str
    memo: str | None
    effect: float | None = None  # final cash with it, less final cash without it
    cash_without: float | None = None
    bankrupt_without: bool | None = None
    skipped: int | None = None  # later actions that no longer applied without it


class Review(Struct, frozen=True, kw_only=True):
    format_version: int = 1
    run: str | None
    until: int
    final_cash: float
    caution: str = CAUTION
    decisions: list[Decision]  # the largest effect first, whether gain or loss
    unexamined: list[Decision]  # by day


def explain(
    run: Run,
    *,
    budget_seconds: float | None = None,
    workers: int | None = None,
    on_decision: Callable[[int, int], None] | None = None,
) -> Review:
    """The boldest decisions are examined first. `on_decision` is told how many are done, and of how many."""
    run.history.require_same_rules("explain it")
    deadline = _deadline(budget_seconds)
    until = run.history.start.days if run.outcome else run.day
    final_cents = run.history.closing(run.day).cash_cents
    recording, memos = read_recording(run.log, 0, Settings()), _memos(run)
    decisions = sorted(_decisions(recording, until), key=_boldness, reverse=True)

    def jobs() -> Iterator[Callable[[], Course | None]]:
        for deeds in decisions:
            if deadline and time.time() > deadline:
                return
            position, change = deeds[0].position - 1, Change(dropped=frozenset(deed.position for deed in deeds))
            snapshot = run.history.rebuild(position).snapshot()
            yield partial(_without, snapshot, recording.after(position), change, until, deadline)

    days = sum(until - deeds[0].day for deeds in decisions)
    courses: dict[int, Course | None] = {}
    for index, course in enumerate(results_of(jobs(), choose_workers(workers, run.history, len(decisions), days))):
        courses[index] = course
        if on_decision:
            on_decision(index + 1, len(decisions))

    examined, unexamined = [], []
    for index, deeds in enumerate(decisions):
        about = deeds[0].day, deeds[0].call.tool, _summary(deeds), memos.get(deeds[0].day)
        if course := courses.get(index):
            cents = course.cash_cents[-1]
            examined.append(Decision(*about, (final_cents - cents) / 100, cents / 100, course.bankrupt, course.skipped))
        else:
            unexamined.append(Decision(*about))
    return Review(
        run=str(run.folder) if run.folder else None,
        until=until,
        final_cash=final_cents / 100,
        decisions=sorted(examined, key=lambda decision: (-abs(decision.effect or 0), decision.day)),
        unexamined=sorted(unexamined, key=lambda decision: decision.day),
    )


def _deadline(budget_seconds: float | None) -> float | None:
    if budget_seconds is None:
        return None
    if type(plain_data(budget_seconds)) not in (int, float) or not budget_seconds > 0:
        raise Refused(f"the budget must be a number of seconds above 0, not {budget_seconds!r:.40}.")
    return time.time() + budget_seconds


def _without(
    snapshot: bytes, recording: Recording, change: Change, until: int, deadline: float | None
) -> Course | None:
    try:
        course = Rehearsal(World.from_snapshot(snapshot), recording, change).play(until, deadline)
    except OutOfTime:
        return None
    course.done.clear()
    return course


def _decisions(recording: Recording, until: int) -> list[list[Deed]]:
    together: dict[tuple[int, str, int], list[Deed]] = defaultdict(list)
    for deed in recording.deeds:
        if deed.is_decision and deed.day < until:
            apart = deed.position if deed.call.tool in _SEPARATE_PURCHASES else 0
            together[deed.day, deed.call.tool, apart].append(deed)
    return [deeds for deeds in together.values() if not isinstance(deeds[0], Setting) or _net_changes(deeds)]


def _net_changes(deeds: Sequence[Deed]) -> dict[Key, tuple[float, float]]:
    net: dict[Key, tuple[float, float]] = {}
    for deed in deeds:
        for key, (before, after) in deed.changes.items() if isinstance(deed, Setting) else ():
            net[key] = (net[key][0] if key in net else before or 0, after or 0)
    return {key: (before, after) for key, (before, after) in net.items() if before != after}


def _boldness(deeds: Sequence[Deed]) -> float:
    """From 0 to 1: the largest share by which a figure moved. Purchases count in full, and talk for less."""
    if changes := _net_changes(deeds):
        return max(abs(after - before) / max(after, before) for before, after in changes.values())
    return 0.25 if isinstance(deeds[0], Deals) else 0.1 if deeds[0].call.tool == "post_social_media" else 1.0


def _summary(deeds: Sequence[Deed]) -> str:
    tool = deeds[0].call.tool
    if changes := _net_changes(deeds):
        names = {key: ".".join(name for name in key[1:] if name != "targeted_spend") for key in changes}
        moves = [f"{names[key]} {_figure(before)} → {_figure(after)}" for key, (before, after) in changes.items()]
        more = f" and {len(moves) - _FIGURES_SHOWN} more" if len(moves) > _FIGURES_SHOWN else ""
        return f"{tool}: {', '.join(moves[:_FIGURES_SHOWN])}{more}"
    if deals := sum(len(deed.deals) for deed in deeds if isinstance(deed, Deals)):
        return f"{tool}: {deals:,} account{'s' * (deals > 1)}"
    return str(deeds[0].call) + (f" × {len(deeds)}" if len(deeds) > 1 else "")


def _figure(number: float) -> str:
    return f"{number:.4f}".rstrip("0").rstrip(".")


def _memos(run: Run) -> dict[int, str]:
    texts: dict[int, list[str]] = defaultdict(list)
    for entry in run.log.entries():
        if entry.kind in (Kind.COMMAND, Kind.STEP):
            texts[entry.day] += [event.text for event in read_events(entry.payload) if isinstance(event, MemoRecorded)]
    return {day: "\n".join(memos) for day, memos in texts.items() if memos}
