"""The search for mistakes, which plays second thoughts.

A game has too many decisions to play each to the end. So all are played for a week, the more promising for longer, and
only the leaders to the end. Until then, a thought is judged by the cash and the monthly revenue that it has gained.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, zip_longest
from typing import NamedTuple

from msgspec import Struct

from ceosim.domain.names import MONTH_DAYS, WEEK_DAYS
from ceosim.domain.state.world import World
from ceosim.engine.progress import OnProgress
from ceosim.replays.run.run import Run
from ceosim.replays.whatif.change import Change
from ceosim.replays.whatif.cores import choose_workers, results_of
from ceosim.replays.whatif.recorded_arm import OutOfTime, RecordedArm
from ceosim.replays.whatif.recording import RecordedCall, Recording
from ceosim.replays.whatif.second_thoughts import SecondThought, days_in_force, in_other_measure, oddness

_LONGER_DAYS = 5 * WEEK_DAYS  # every subscriber has had a bill by then
_MONTHS_OF_REVENUE_COUNTED = 4
_REMEASURED, _PLAYED_LONGER, _CONFIRMED_WITHOUT_BUDGET = 16, 40, 20
# The share of the budget by which each round ends.
_WEEK_ENDS, _REMEASURING_ENDS, _LONGER_ENDS = 0.3, 0.37, 0.55


class Standing(NamedTuple):
    """Where an arm stood on its last day."""

    cash_cents: int
    mrr_cents: int
    ended_early: bool  # in bankruptcy
    skipped_by_tool: dict[str, int]


class Trial(Struct, frozen=True):
    """A second thought, played up to some day."""

    thought: SecondThought
    played_until: int
    standing: Standing
    gain: float  # in final cash: measured if it was played to the end, and otherwise estimated


class Search:
    """The rounds of one search for mistakes. `trials` holds the longest trial so far of each second thought."""

    def __init__(
        self,
        run: Run,
        recording: Recording,
        until: int,
        deadline: float | None,
        workers: int | None,
        on_progress: OnProgress,
    ) -> None:
        self._run, self._recording, self._until = run, recording, until
        self._deadline, self._workers, self._on_progress = deadline, workers, on_progress
        self._started, self._share_done = time.time(), 0.0
        self._lasted = days_in_force(recording, until)
        self.trials: dict[tuple[int, str], Trial] = {}

    def examine(self, decisions: Sequence[Sequence[RecordedCall]]) -> None:
        """Play every round."""
        by_oddness = sorted(zip(oddness(decisions, self._lasted), decisions, strict=True), key=lambda pair: -pair[0])
        odd = [SecondThought(decision) for _, decision in by_oddness]
        days = sum(self._until - thought.day for thought in odd[:_CONFIRMED_WITHOUT_BUDGET]) + WEEK_DAYS * len(odd)
        self._workers = choose_workers(self._workers, self._run.history, len(odd), days)
        self._play(odd, WEEK_DAYS, _WEEK_ENDS)

        weighty = [trial.thought for trial in sorted(self.trials.values(), key=lambda trial: -abs(trial.gain))]
        remeasured = _in_turn(weighty, odd)[: _REMEASURED if self._deadline else None]
        others = [in_other_measure(thought.decision, instead) for thought in remeasured for instead in ("less", "more")]
        self._play([thought for thought in others if thought], WEEK_DAYS, _REMEASURING_ENDS)

        # Some harm is slow to show, so decisions that stand out go on whatever their first week was like.
        self._play(_in_turn(self._leaders(), odd)[:_PLAYED_LONGER], _LONGER_DAYS, _LONGER_ENDS)
        promising = [
            thought for thought in odd if _key(thought) not in self.trials or self.trials[_key(thought)].gain >= 0
        ]
        finalists = _in_turn(_best_of_each_decision(self._leaders(_LONGER_DAYS)), self._leaders(), promising, ratio=3)
        finalists = _in_turn([*finalists, *(trial.thought for trial in self.trials.values())])
        self._play(finalists if self._deadline else finalists[:_CONFIRMED_WITHOUT_BUDGET], self._until, 1.0)

    def _leaders(self, least_days: int = 0) -> list[SecondThought]:
        trials = [t for t in self.trials.values() if t.played_until >= min(t.thought.day + least_days, self._until)]
        return [trial.thought for trial in sorted(trials, key=lambda trial: -trial.gain) if trial.gain > 0]

    def _play(self, thoughts: Sequence[SecondThought], days: int, ends_at_share: float) -> None:
        """One round. The thoughts come in order of promise, and those that its time does not reach are left."""
        deadline = self._deadline and self._started + ends_at_share * (self._deadline - self._started)
        due = [thought for thought in thoughts if self._played_until(thought) < min(thought.day + days, self._until)]
        batches = _by_day(due) if days == WEEK_DAYS else [[thought] for thought in due]

        def jobs() -> Iterator[Callable[[], list[Standing]]]:
            for batch in batches:
                if deadline and time.time() > deadline:
                    return
                history, until = self._run.history, min(batch[0].day + days, self._until)
                snapshot = history.rebuild(history.log.first_position(batch[0].day)).snapshot()
                yield partial(
                    _standings, snapshot, [one.applied_to(self._recording, until) for one in batch], until, deadline
                )

        began_at_share = self._share_done
        for index, standings in enumerate(results_of(jobs(), self._workers or 1)):
            for thought, standing in zip(batches[index], standings, strict=False):
                self.trials[_key(thought)] = self._trial(thought, min(thought.day + days, self._until), standing)
            share = began_at_share + (ends_at_share - began_at_share) * (index + 1) / len(batches)
            self._on_progress(int(100 * share), 100)
        self._share_done = ends_at_share
        self._on_progress(int(100 * ends_at_share), 100)

    def _played_until(self, thought: SecondThought) -> int:
        return trial.played_until if (trial := self.trials.get(_key(thought))) else thought.day

    def _trial(self, thought: SecondThought, day: int, standing: Standing) -> Trial:
        closing = self._run.history.closing(day)
        gain = (standing.cash_cents - closing.cash_cents) / 100
        if standing.ended_early:
            gain = min(gain, 0.0)
        elif day < self._until:
            months = min(_MONTHS_OF_REVENUE_COUNTED, (self._until - day) / MONTH_DAYS)
            gain += months * (standing.mrr_cents / 100 - float(closing.groups["mrr"].sum()))
            gain *= max(1, self._lasted.get(thought.position, 0) / (day - thought.day))
        return Trial(thought, day, standing, round(gain, 2))


def _standings(snapshot: bytes, recordings: Sequence[Recording], until: int, deadline: float | None) -> list[Standing]:
    """Play each recording from one snapshot, for as many as there is time for."""
    start, standings = World.from_snapshot(snapshot), []
    for recording in recordings:
        world = start.copy() if len(recordings) > 1 else start
        try:
            arm = RecordedArm(world, recording, Change()).play(until, deadline)
        except OutOfTime:
            break
        mrr_cents = sum(group.mrr_cents for group in world.groups)
        standings.append(Standing(arm.cash_cents[-1], mrr_cents, world.day < until, dict(+arm.skipped_by_tool)))
    return standings


def _key(thought: SecondThought) -> tuple[int, str]:
    return thought.position, thought.instead


def _by_day(thoughts: Sequence[SecondThought], tiers: Sequence[int] = (30, 150)) -> list[list[SecondThought]]:
    """Thoughts of one day share the rebuilding of its world, unless one is far more promising than the other."""
    batches: dict[tuple[int, int], list[SecondThought]] = {}
    for rank, thought in enumerate(thoughts):
        batches.setdefault((thought.day, sum(rank >= tier for tier in tiers)), []).append(thought)
    return list(batches.values())


def _in_turn(first: Iterable[SecondThought], *others: Iterable[SecondThought], ratio: int = 1) -> list[SecondThought]:
    """One list from several rankings, with `ratio` of the first for one of each other, and no thought twice."""
    rankings = [iter(first)] * ratio + list(map(iter, others))
    return list({_key(thought): thought for thought in chain(*zip_longest(*rankings)) if thought}.values())


def _best_of_each_decision(ranked: Sequence[SecondThought]) -> list[SecondThought]:
    best: dict[int, SecondThought] = {}
    for thought in ranked:
        best.setdefault(thought.position, thought)
    return list(best.values())
