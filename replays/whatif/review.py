"""A game review: for each decision, what final cash would have been without it."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec import Struct

from ceosim.domain.state.settings import Settings
from ceosim.domain.state.world import World
from ceosim.engine.progress import OnProgress
from ceosim.replays.run.playable import require_comparable
from ceosim.replays.run.run import Run
from ceosim.replays.whatif.change import Change
from ceosim.replays.whatif.cores import choose_workers, results_of
from ceosim.replays.whatif.decisions import Selection, deadline_of, memos_by_day, net_changes, summary
from ceosim.replays.whatif.recorded_arm import ArmHistory, OutOfTime, RecordedArm
from ceosim.replays.whatif.recording import RecordedCall, RecordedDeals, Recording, read_recording

CAUTION = (
    "These effects do not add up. Each takes away one decision and keeps all the others, and decisions depend on one "
    "another: prices are worth nothing without advertising, and advertising nothing without prices. "
    "Each holds for this run's luck only."
)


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
    selection: Selection,
    *,
    budget_seconds: float | None = None,
    workers: int | None = None,
    on_progress: OnProgress | None = None,
) -> Review:
    """What each chosen decision was worth. The boldest are examined first."""
    last_day = selection.last_day(run)
    require_comparable(run.history)
    deadline = deadline_of(budget_seconds)
    until = run.history.start.days if run.outcome and selection.until is None else last_day
    final_cents = run.history.closing(last_day).cash_cents
    recording, memos = read_recording(run.log, 0, Settings()), memos_by_day(run)
    decisions = sorted(selection.decisions(run, recording, until), key=_boldness, reverse=True)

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
        if on_progress:
            on_progress(index + 1, len(decisions))

    examined, unexamined = [], []
    for index, recorded_calls in enumerate(decisions):
        about = (
            recorded_calls[0].day,
            recorded_calls[0].call.tool,
            summary(recorded_calls),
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


def _without(
    snapshot: bytes, recording: Recording, change: Change, until: int, deadline: float | None
) -> ArmHistory | None:
    try:
        arm_history = RecordedArm(World.from_snapshot(snapshot), recording, change).play(until, deadline)
    except OutOfTime:
        return None
    arm_history.done.clear()
    return arm_history


def _boldness(recorded_calls: Sequence[RecordedCall]) -> float:
    """From 0 to 1: the largest share by which a setting moved. Purchases count in full, and talk for less."""
    if changes := net_changes(recorded_calls):
        return max(abs(after - before) / max(after, before) for before, after in changes.values())
    if isinstance(recorded_calls[0], RecordedDeals):
        return 0.25
    return 0.1 if recorded_calls[0].call.tool == "post_social_media" else 1.0
