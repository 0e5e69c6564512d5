"""A what-if: two arms from one day of a run, one of them changed, that share their luck in each future."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ceosim.domain.simulator import require_in_play
from ceosim.domain.state.world import World
from ceosim.domain.validation import plain_data, whole_number
from ceosim.engine.errors import Refused
from ceosim.engine.store.log import EventLog, Kind
from ceosim.replays.input.calls import Call
from ceosim.replays.run.playable import require_comparable
from ceosim.replays.run.run import Run
from ceosim.replays.whatif.agent_arm import ReplacementAgent, play_arm
from ceosim.replays.whatif.change import Change, find_dropped, read_calls
from ceosim.replays.whatif.cores import choose_workers, results_of
from ceosim.replays.whatif.recorded_arm import ArmHistory, RecordedArm
from ceosim.replays.whatif.recording import Recording, read_recording
from ceosim.replays.whatif.result import PERCENTILES, Arm, Effect, WhatIf
from ceosim.replays.whatif.saving import check_run_folder

MAX_FUTURES = 10_000


def effect_of(run: Run, day: int, calls: Sequence[str | Call], futures: int = 0) -> Effect:
    """What some actions on a day add to final cash, with the recorded actions after them."""
    return what_if(run, day, do=calls, futures=futures).effect


def what_if(
    run: Run,
    day: int,
    *,
    do: Iterable[str | Call] = (),
    drop: Sequence[str] = (),
    figures: Mapping[str, Any] | None = None,
    shocks: Mapping[int, float] | None = None,
    hold: bool = True,
    successor: ReplacementAgent | None = None,
    futures: int = 0,
    until: int | None = None,
    out: Path | None = None,
    workers: int | None = None,
    on_arm: Callable[[int], None] | None = None,
) -> WhatIf:
    """Future k has the luck of `run.branch(day, luck=k)`. `out` keeps the changed arm under the run's own luck."""
    futures, calls = whole_number("futures", futures, 0, MAX_FUTURES), read_calls(do)
    if out:
        check_run_folder(out)
    position = run.history.position_on(day)
    require_comparable(run.history)
    fork = run.history.rebuild(position)
    require_in_play(fork)
    day, horizon = fork.day, fork.scenario.days
    until = horizon if until is None else whole_number("until", until, day + 1, horizon)
    if successor and drop:
        raise Refused("an agent takes the place of all recorded actions, so there is none to drop.")
    recording = Recording([]) if successor else read_recording(run.log, position, fork.settings)
    dropped = frozenset(
        recorded.position for text in drop for recorded in find_dropped(text, recording.recorded_calls, day)
    )
    change = Change(calls, dropped, plain_data(figures or {}), dict(shocks or {}), hold)
    if not (changes := change.in_words() + [f"without {text}" for text in drop]):
        raise Refused("a what-if needs a change: an action to do or drop, a scenario figure, or a shock.")

    play: Callable[[Change, int, int | None], ArmHistory]
    if successor:
        play = partial(_under_agent, run.folder or run.log, day, successor)
    else:
        play = partial(play_under_recording, fork.snapshot(), recording)
    play(change, day, None)  # whatever is wrong with the change shows now, before the long part

    lucks = range(1, futures + 1) if futures else [None]
    jobs = [partial(play, arm, until, luck) for luck in lucks for arm in (Change(), change)]
    arm_histories: list[ArmHistory] = []
    for arm_history in results_of(jobs, choose_workers(workers, run.history, len(jobs), len(jobs) * (until - day))):
        arm_histories.append(arm_history)
        if on_arm:
            on_arm(len(arm_histories))
    if out:  # last of all, so that a what-if that is cut short can be asked again
        with run.branch(day) as saved:
            _play_changed(saved, change, until, successor or RecordedArm(fork, recording, change))
            saved.save(out)
    return WhatIf(
        run=str(run.folder) if run.folder else None,
        day=day,
        until=until,
        changes=changes,
        agent=successor.name if successor else None,
        futures=futures,
        effect=effect_between(arm_histories[::2], arm_histories[1::2]),
        unchanged=_arm(arm_histories[::2], until - day + 1),
        changed=_arm(arm_histories[1::2], until - day + 1),
    )


def play_under_recording(
    snapshot: bytes, recording: Recording, change: Change, until: int, luck: int | None
) -> ArmHistory:
    """Play one arm from a snapshot, making the recorded calls again."""
    arm_history = RecordedArm(World.from_snapshot(snapshot), recording, change, luck).play(until)
    arm_history.done.clear()
    return arm_history


def _under_agent(
    source: Path | EventLog, day: int, successor: ReplacementAgent, change: Change, until: int, luck: int | None
) -> ArmHistory:
    parent = Run.open(source, writable=False) if isinstance(source, Path) else Run(source, writable=False)
    with parent, parent.branch(day, luck=luck) as arm:
        return play_arm(arm, change, successor, until, own_luck=luck is None)


def _play_changed(arm: Run, change: Change, until: int, player: ReplacementAgent | RecordedArm) -> None:
    """Play the changed arm on a fresh branch, which keeps a log of it."""
    if isinstance(player, ReplacementAgent):
        play_arm(arm, change, player, until, own_luck=True)
        return
    for its_day, recorded in player.play(until).done:
        if its_day > arm.day:
            arm.step(its_day - arm.day)
        if isinstance(recorded, Call):
            arm.call(*recorded)
        else:
            arm.record(Kind.CHANGE, [recorded])
    arm.step(until - arm.day)


def effect_between(unchanged: Sequence[ArmHistory], changed: Sequence[ArmHistory]) -> Effect:
    """The mean difference in final cash between paired arms, with its interval."""
    gaps = np.array([new.cash_cents[-1] - old.cash_cents[-1] for old, new in zip(unchanged, changed, strict=True)])
    mean = float(gaps.mean()) / 100
    if len(gaps) < 2:
        return Effect(round(mean, 2), None, None)
    from scipy.special import stdtrit  # Student's t, without the second that scipy.stats takes to load

    reach = float(stdtrit(len(gaps) - 1, 0.975) * gaps.std(ddof=1)) / math.sqrt(len(gaps)) / 100
    return Effect(round(mean, 2), round(mean - reach, 2), round(mean + reach, 2))


def _arm(arm_histories: Sequence[ArmHistory], days: int) -> Arm:
    cash = (
        np.array(
            [
                np.pad(arm_history.cash_cents, (0, days - len(arm_history.cash_cents)), "edge")
                for arm_history in arm_histories
            ]
        )
        / 100
    )
    percentiles = np.percentile(cash, PERCENTILES, axis=0).round(2).tolist()
    skipped = sum((arm_history.skipped_by_tool for arm_history in arm_histories), Counter[str]())
    return Arm(
        final_cash=round(float(cash[:, -1].mean()), 2),
        bankruptcy_risk=sum(arm_history.bankrupt for arm_history in arm_histories) / len(arm_histories),
        skipped=skipped.total() / len(arm_histories),
        skipped_by_tool={tool: count / len(arm_histories) for tool, count in skipped.most_common()},
        overridden=sum(arm_history.overridden for arm_history in arm_histories) / len(arm_histories),
        final_cash_by_future=cash[:, -1].tolist(),
        cash_percentiles={f"p{level}": row for level, row in zip(PERCENTILES, percentiles, strict=True)},
    )
