"""A what-if: two arms from one day of a run, one of them changed, that share their luck in each future."""

import math
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ceosim.domain.validation import whole_number
from ceosim.engine.progress import Cancelled
from ceosim.replays.input.calls import Call
from ceosim.replays.run.run import Run
from ceosim.replays.whatif.change import Change
from ceosim.replays.whatif.cores import choose_workers, results_of, stoppable_results_of
from ceosim.replays.whatif.question import Question
from ceosim.replays.whatif.recorded_arm import ArmHistory
from ceosim.replays.whatif.result import PERCENTILES, Arm, Effect, WhatIf
from ceosim.replays.whatif.saving import check_run_folder

MAX_FUTURES = 10_000
_GROWTH_WORTH_SHOWING = 1.05  # summing up after every future would take time in the square of their number


def effect_of(run: Run, day: int, calls: Sequence[str | Call], futures: int = 0) -> Effect:
    """What some actions on a day add to final cash, with the recorded actions after them."""
    return what_if(run, day, do=calls, futures=futures).effect


def what_if(
    run: Run,
    day: int,
    *,
    futures: int = 0,
    until: int | None = None,
    out: Path | None = None,
    workers: int | None = None,
    on_arm: Callable[[int], None] | None = None,
    on_futures: Callable[[WhatIf], None] | None = None,
    should_stop: Callable[[], bool] | None = None,
    **asked: Any,
) -> WhatIf:
    """Future k has the luck of `run.branch(day, luck=k)`. `out` keeps the changed arm under the run's own luck.

    What else is `asked` is as for a `Question`.
    """
    futures = whole_number("futures", futures, 0, MAX_FUTURES)
    if out:
        check_run_folder(out)

    def check(*_: int) -> None:
        if should_stop and should_stop():
            raise Cancelled

    question = Question(run, day, **asked, on_day_checked=check)
    day, play = question.day, question.arm_player()
    until = question.horizon if until is None else whole_number("until", until, day + 1, question.horizon)
    play(question.change, day, None)  # whatever is wrong with the change shows now, before the long part

    lucks = range(1, futures + 1) if futures else [None]
    jobs = [partial(play, arm, until, luck) for luck in lucks for arm in (Change(), question.change)]
    workers = choose_workers(workers, run.history, len(jobs), len(jobs) * (until - day))
    arm_histories: list[ArmHistory] = []
    shown = 0
    with closing(_played(jobs, workers, check if should_stop else None)) as played:
        for arm_history in played:
            arm_histories.append(arm_history)
            if on_arm:
                on_arm(len(arm_histories))
            finished, is_half_done = divmod(len(arm_histories), 2)
            if on_futures and not is_half_done and shown * _GROWTH_WORTH_SHOWING <= finished < futures:
                on_futures(_result(question, until, shown := finished, arm_histories))
    if out:  # last of all, so that a what-if that is cut short can be asked again
        with question.changed_branch(until, check if should_stop else None) as saved:
            saved.save(out)
    return _result(question, until, futures, arm_histories)


def _played(
    jobs: Sequence[Callable[..., ArmHistory]], workers: int, check: Callable[..., None] | None
) -> Generator[ArmHistory, None, None]:
    """Each job's arm. `check` is called on each day that is played here, and while workers are waited for."""
    if not check:
        yield from results_of(jobs, workers)
    elif workers == 1:
        yield from (job(on_day=check) for job in jobs)
    else:
        yield from stoppable_results_of(jobs, workers, check)


def _result(question: Question, until: int, futures: int, arm_histories: Sequence[ArmHistory]) -> WhatIf:
    unchanged, changed, days = arm_histories[::2], arm_histories[1::2], until - question.day + 1
    return WhatIf(
        run=str(question.run.folder) if question.run.folder else None,
        day=question.day,
        until=until,
        changes=question.words,
        agent=question.successor.name if question.successor else None,
        futures=futures,
        effect=effect_between(unchanged, changed),
        unchanged=_arm(unchanged, days),
        changed=_arm(changed, days),
    )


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
