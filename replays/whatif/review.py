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
from ceosim.replays.output.labels import counted
from ceosim.replays.run.run import Run
from ceosim.replays.whatif.change import Change
from ceosim.replays.whatif.cores import choose_workers, results_of
from ceosim.replays.whatif.recorded_arm import ArmHistory, OutOfTime, RecordedArm
from ceosim.replays.whatif.recording import RecordedCall, RecordedDeals, RecordedSetting, Recording, read_recording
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
    """The fields from `effect` on are None for a decision that the budget did not reach."""

    day: int
    tool: str
    summary: str
    memo: str | None
    effect: float | None = None  # final cash with it, less final cash without it
    cash_without: float | None = None
    bankrupt_without: bool | None = None
    skipped: int | None = None  # later actions that no longer applied without it
    skipped_by_tool: dict[str, int] | None = None


class Review(Struct, frozen=True, kw_only=True):
    """What each examined decision of a run was worth."""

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

    def jobs() -> Iterator[Callable[[], ArmHistory | None]]:
        for recorded_calls in decisions:
            if deadline and time.time() > deadline:
                return
            position, change = (
                recorded_calls[0].position - 1,
                Change(dropped=frozenset(recorded.position for recorded in recorded_calls)),
            )
            snapshot = run.history.rebuild(position).snapshot()
            yield partial(_without, snapshot, recording.after(position), change, until, deadline)

    days = sum(until - recorded_calls[0].day for recorded_calls in decisions)
    arm_histories: dict[int, ArmHistory | None] = {}
    for index, arm_history in enumerate(results_of(jobs(), choose_workers(workers, run.history, len(decisions), days))):
        arm_histories[index] = arm_history
        if on_decision:
            on_decision(index + 1, len(decisions))

    examined, unexamined = [], []
    for index, recorded_calls in enumerate(decisions):
        about = (
            recorded_calls[0].day,
            recorded_calls[0].call.tool,
            _summary(recorded_calls),
            memos.get(recorded_calls[0].day),
        )
        if arm_history := arm_histories.get(index):
            cents, skipped = arm_history.cash_cents[-1], +arm_history.skipped_by_tool
            examined.append(
                Decision(
                    *about,
                    (final_cents - cents) / 100,
                    cents / 100,
                    arm_history.bankrupt,
                    skipped.total(),
                    dict(skipped),
                )
            )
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
) -> ArmHistory | None:
    try:
        arm_history = RecordedArm(World.from_snapshot(snapshot), recording, change).play(until, deadline)
    except OutOfTime:
        return None
    arm_history.done.clear()
    return arm_history


def _decisions(recording: Recording, until: int) -> list[list[RecordedCall]]:
    together: dict[tuple[int, str, int], list[RecordedCall]] = defaultdict(list)
    for recorded in recording.recorded_calls:
        if recorded.is_decision and recorded.day < until:
            apart = recorded.position if recorded.call.tool in _SEPARATE_PURCHASES else 0
            together[recorded.day, recorded.call.tool, apart].append(recorded)
    return [
        recorded_calls
        for recorded_calls in together.values()
        if not isinstance(recorded_calls[0], RecordedSetting) or _net_changes(recorded_calls)
    ]


def _net_changes(recorded_calls: Sequence[RecordedCall]) -> dict[Key, tuple[float, float]]:
    net: dict[Key, tuple[float, float]] = {}
    for recorded in recorded_calls:
        for key, (before, after) in recorded.changes.items() if isinstance(recorded, RecordedSetting) else ():
            net[key] = (net[key][0] if key in net else before or 0, after or 0)
    return {key: (before, after) for key, (before, after) in net.items() if before != after}


def _boldness(recorded_calls: Sequence[RecordedCall]) -> float:
    """From 0 to 1: the largest share by which a figure moved. Purchases count in full, and talk for less."""
    if changes := _net_changes(recorded_calls):
        return max(abs(after - before) / max(after, before) for before, after in changes.values())
    return (
        0.25
        if isinstance(recorded_calls[0], RecordedDeals)
        else 0.1
        if recorded_calls[0].call.tool == "post_social_media"
        else 1.0
    )


def _summary(recorded_calls: Sequence[RecordedCall]) -> str:
    tool = recorded_calls[0].call.tool
    if changes := _net_changes(recorded_calls):
        names = {key: ".".join(name for name in key[1:] if name != "targeted_spend") for key in changes}
        moves = [f"{names[key]} {_figure(before)} → {_figure(after)}" for key, (before, after) in changes.items()]
        more = f" and {len(moves) - _FIGURES_SHOWN} more" if len(moves) > _FIGURES_SHOWN else ""
        return f"{tool}: {', '.join(moves[:_FIGURES_SHOWN])}{more}"
    if deals := sum(len(recorded.deals) for recorded in recorded_calls if isinstance(recorded, RecordedDeals)):
        return f"{tool}: {counted(deals, 'account')}"
    return str(recorded_calls[0].call) + (f" × {len(recorded_calls)}" if len(recorded_calls) > 1 else "")


def _figure(number: float) -> str:
    return f"{number:.4f}".rstrip("0").rstrip(".")


def _memos(run: Run) -> dict[int, str]:
    texts: dict[int, list[str]] = defaultdict(list)
    for entry in run.log.entries():
        if entry.kind in (Kind.COMMAND, Kind.STEP):
            texts[entry.day] += [event.text for event in read_events(entry.payload) if isinstance(event, MemoRecorded)]
    return {day: "\n".join(memos) for day, memos in texts.items() if memos}
