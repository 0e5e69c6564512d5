"""The part of `Simulation` that plays a game again with a change. A method imports what it alone needs."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, Self, overload

from ceosim.api import results
from ceosim.api.arguments import Location, optional_path, texts
from ceosim.api.by_hand import ByHand
from ceosim.api.conversion import as_result, as_table
from ceosim.api.long_work import cancelling_quietly
from ceosim.api.results import Table
from ceosim.domain.names import WEEK_DAYS
from ceosim.domain.validation import whole_number
from ceosim.engine.progress import OnProgress
from ceosim.replays.run.play import Agent
from ceosim.replays.run.run import Run

Days = int | range | None


class WhatIfs(ByHand):
    """A game that can be asked what else might have happened. None of this changes it."""

    def what_if(
        self,
        day: int | None = None,
        *,
        do: str | Sequence[str] = (),
        drop: str | Sequence[str] = (),
        changes: Mapping[str, Any] | None = None,
        shocks: Mapping[int, float] | None = None,
        hold: bool = True,
        agent: Agent | Location | None = None,
        every: int = WEEK_DAYS,
        futures: int = 0,
        until: int | None = None,
        path: Location | None = None,
        workers: int | None = None,
        on_progress: OnProgress | None = None,
        on_futures: Callable[[results.WhatIf], None] | None = None,
        should_stop: Callable[[], bool] | None = None,
    ) -> results.WhatIf:
        """What a change on a day (by default today) does to final cash, as `ceosim whatif --json` gives it.

        `do` adds calls such as `"set_prices(A=19)"`, and `drop` leaves out recorded ones such as `"set_prices@84"`.
        `changes` alters scenario figures, and `shocks` maps days to the sizes of extra competitor launches. The
        recorded actions follow, or else `agent`; with `hold` they cannot undo a setting that was changed. The luck is
        this game's own, or else that of so many new `futures`. `path` saves the changed game. This one is untouched.

        Progress is counted in arms, of which each future has two. `on_futures` is given the result so far, as futures
        finish. `should_stop` is asked even in the middle of an arm, and if it says yes, `Cancelled` is raised.
        """
        from ceosim.replays.whatif.agent_arm import successor
        from ceosim.replays.whatif.experiment import what_if

        with cancelling_quietly():
            result = what_if(
                self._run,
                self.day if day is None else day,
                do=texts(do),
                drop=texts(drop),
                figures=changes,
                shocks=shocks,
                hold=hold,
                successor=None if agent is None else successor(agent, self._run, every),
                futures=futures,
                until=until,
                out=optional_path(path),
                workers=workers,
                on_arm=(lambda done: on_progress(done, 2 * max(1, int(futures)))) if on_progress else None,
                on_futures=(lambda so_far: on_futures(as_result(results.WhatIf, so_far))) if on_futures else None,
                should_stop=should_stop,
            )
        return as_result(results.WhatIf, result)

    def what_if_branch(
        self,
        day: int | None = None,
        path: Location | None = None,
        *,
        do: str | Sequence[str] = (),
        drop: str | Sequence[str] = (),
        changes: Mapping[str, Any] | None = None,
        shocks: Mapping[int, float] | None = None,
        hold: bool = True,
        agent: Agent | Location | None = None,
        every: int = WEEK_DAYS,
        until: int | None = None,
        on_progress: OnProgress | None = None,
    ) -> Self:
        """The changed arm of a `what_if` as a game of its own, with this game's luck, played `until` a day.

        By default it stands on the day of the change, which has just been made. Progress is counted in days.
        """
        from ceosim.replays.whatif.agent_arm import successor
        from ceosim.replays.whatif.question import Question
        from ceosim.replays.whatif.saving import check_run_folder

        if folder := optional_path(path):
            check_run_folder(folder)
        question = Question(
            self._run,
            self.day if day is None else day,
            do=texts(do),
            drop=texts(drop),
            figures=changes,
            shocks=shocks,
            hold=hold,
            successor=None if agent is None else successor(agent, self._run, every),
        )
        until = question.day if until is None else whole_number("until", until, question.day, question.horizon)
        branch = question.changed_branch(until, on_progress)
        if not folder:
            return type(self)(branch)
        with branch:
            branch.save(folder)
        return type(self)(Run.open(folder))

    @overload
    def explain(
        self,
        *,
        mistakes: Literal[False] = False,
        days: Days = None,
        tools: str | Sequence[str] = (),
        until: int | None = None,
        budget_seconds: float | None = None,
        workers: int | None = None,
        on_progress: OnProgress | None = None,
    ) -> results.Explanation: ...
    @overload
    def explain(
        self,
        *,
        mistakes: Literal[True],
        days: Days = None,
        tools: str | Sequence[str] = (),
        until: int | None = None,
        budget_seconds: float | None = None,
        workers: int | None = None,
        on_progress: OnProgress | None = None,
    ) -> results.Mistakes: ...
    @overload
    def explain(
        self,
        *,
        mistakes: bool,
        days: Days = None,
        tools: str | Sequence[str] = (),
        until: int | None = None,
        budget_seconds: float | None = None,
        workers: int | None = None,
        on_progress: OnProgress | None = None,
    ) -> results.Explanation | results.Mistakes: ...
    def explain(
        self,
        *,
        mistakes: bool = False,
        days: Days = None,
        tools: str | Sequence[str] = (),
        until: int | None = None,
        budget_seconds: float | None = None,
        workers: int | None = None,
        on_progress: OnProgress | None = None,
    ) -> results.Explanation | results.Mistakes:
        """Each decision with what final cash would have been without it, as `ceosim explain --json` gives it.

        With `mistakes`, it ranks instead what should have been left out, or done less or more. `days` and `tools`
        choose the decisions, and `until` the day on which cash is compared.
        """
        from ceosim.replays.whatif.decisions import Selection
        from ceosim.replays.whatif.mistakes import find_mistakes
        from ceosim.replays.whatif.review import explain

        review = find_mistakes if mistakes else explain
        selection = Selection(days, texts(tools), until)
        with cancelling_quietly():
            found = review(
                self._run, selection, budget_seconds=budget_seconds, workers=workers, on_progress=on_progress
            )
        return as_result(results.Mistakes, found) if mistakes else as_result(results.Explanation, found)

    def decisions(self) -> Table[results.RecordedDecision]:
        """The player's decisions, oldest first: one tool's calls of one day, if they changed anything."""
        from ceosim.replays.whatif.decisions import listed_decisions

        return as_table(results.RecordedDecision, listed_decisions(self._run))
