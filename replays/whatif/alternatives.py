"""Several decisions that could be made on one day, each held against doing nothing."""

from collections.abc import Callable, Sequence
from functools import partial

from ceosim.domain.validation import whole_number
from ceosim.replays.input.calls import Call
from ceosim.replays.run.run import Run
from ceosim.replays.whatif.change import Change
from ceosim.replays.whatif.cores import choose_workers, results_of
from ceosim.replays.whatif.experiment import MAX_FUTURES, effect_between
from ceosim.replays.whatif.question import play_under_recording
from ceosim.replays.whatif.recorded_arm import ArmHistory
from ceosim.replays.whatif.recording import Recording
from ceosim.replays.whatif.result import Effect


def effects_of_alternatives(
    start: Run,
    alternatives: Sequence[Sequence[Call]],
    *,
    until: int,
    futures: int,
    workers: int | None = None,
    on_progress: Callable[[float], None] | None = None,
) -> list[Effect]:
    """From where `start` stands, with nobody deciding anything more. The unchanged arm is played once for them all."""
    futures = whole_number("futures", futures, 2, MAX_FUTURES)
    changes = [Change(), *map(Change, alternatives)]
    arms = len(changes) * futures
    play = partial(play_under_recording, start.world.snapshot(), Recording([]))
    jobs = (partial(play, change, until, luck) for change in changes for luck in range(1, futures + 1))
    arm_histories: list[ArmHistory] = []
    for arm_history in results_of(jobs, choose_workers(workers, start.history, arms, arms * (until - start.day))):
        arm_histories.append(arm_history)
        if on_progress:
            on_progress(len(arm_histories) / arms)
    return [
        effect_between(arm_histories[:futures], arm_histories[at : at + futures])
        for at in range(futures, arms, futures)
    ]
