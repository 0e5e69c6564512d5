"""The page of a run's what-ifs."""

from collections.abc import Sequence
from functools import partial

from nicegui import ui

from ceosim.api import Refused, Simulation
from ceosim.api.app.folder import SavedRun
from ceosim.api.app.frame import Visit, address, run_page
from ceosim.api.app.pieces import box, link, notice
from ceosim.api.app.whatif import wording
from ceosim.api.app.whatif.answer import Answer
from ceosim.api.app.whatif.asking import Asking
from ceosim.api.app.whatif.keeping import Keeping
from ceosim.api.app.whatif.long_work import PageWork, reading
from ceosim.api.app.whatif.question import Asked, Question
from ceosim.api.app.work import Job, stopping
from ceosim.api.results import CompanyRow, RecordedDecision, WhatIf

_REDRAW_SECONDS = 0.4


@run_page("/whatif", tab="What if", hindsight=True)
async def what_if_page(visit: Visit, run: SavedRun) -> None:
    """Ask what a change on a day would have been worth."""
    question = Question.in_address(visit, run.info)
    with reading():
        days, decisions = await run.remembered(_days_and_decisions, hidden=True)
    await _Page(run, question, days, decisions).asking.load_day()


def _days_and_decisions(sim: Simulation) -> tuple[list[CompanyRow], list[RecordedDecision]]:
    return sim.series(), sim.decisions()


class _Page:
    def __init__(
        self, run: SavedRun, question: Question, days: Sequence[CompanyRow], decisions: Sequence[RecordedDecision]
    ) -> None:
        self._run, self._question, self._work = run, question, PageWork()
        self._subscribers = [row["subscribers"] for row in days]
        self._address = ""
        self._so_far: tuple[Asked, WhatIf] | None = None  # which the working thread leaves for the page to draw
        self._is_asking = False
        self._answered: tuple[Asked, int] | None = None  # with the run's version: the same again gives the same answer
        with box("what-if"):
            with box("stack"):
                self.asking = Asking(run, question, decisions, on_change=self._changed, on_ask=self._ask)
                link("Set this run beside others", address("/compare", run=run.name), "beside")
            with box("stack"):
                self._answer = Answer([row["cash"] for row in days])
                self._keeping = box("stack")
        ui.timer(_REDRAW_SECONDS, self._draw_so_far)

    def _changed(self) -> None:
        day, until = self._question.day, self._question.until(self._run.info)
        self._answer.preview(day, until)
        self.asking.warn(wording.outlook(self._subscribers, day, until, self._question.futures))
        if self._address != (now := self._question.address(self._run.name)):
            self._address = now
            with self._keeping:
                ui.navigate.history.replace(now)

    async def _ask(self) -> None:
        if self._is_asking or self._work.is_busy:
            return
        self._is_asking = True
        try:
            if asked := await self.asking.read():
                await self._play(asked)
        except Refused as refusal:
            if not self._keeping.is_deleted:
                self.asking.refuse(refusal)
        finally:
            self._is_asking = False

    async def _play(self, asked: Asked) -> None:
        answer, result = self._answer, None
        answer.element.client.run_javascript(_REVEAL.format(id=answer.element.id))
        if self._answered == (asking_now := (asked, await self._run.refresh())):
            return
        self._answered = None
        answer.wait(True)
        try:
            with self._work.job(self.asking.button, answer.progress.clear(), "Playing", "games") as job:
                # The app waits for this as it stops, so that no worker outlives it.
                result = await self._run.study(partial(self._what_if, asked, job), saves=True)
        finally:
            answer.wait(False)
        if self._keeping.is_deleted:
            return
        if result is None:
            self._draw_so_far()
            with answer.progress:
                notice(f"Cancelled after {wording.plural(job.done, 'game')} of {2 * max(1, asked.futures)}.")
            return
        self._so_far, self._answered = None, asking_now
        answer.show(asked, result)
        with self._keeping.clear():
            Keeping(self._run, asked, self._work)

    def _what_if(self, asked: Asked, job: Job, sim: Simulation) -> WhatIf:
        def leave(so_far: WhatIf) -> None:
            self._so_far = asked, so_far

        return sim.what_if(
            asked.day,
            do=asked.do,
            drop=asked.drop,
            shocks=asked.shocks,
            agent=asked.agent,
            futures=asked.futures,
            until=asked.until,
            on_progress=job.report,
            on_futures=leave,
            should_stop=lambda: job.is_cancelled or stopping.is_set(),
        )

    def _draw_so_far(self) -> None:
        if so_far := self._so_far:
            self._so_far = None
            self._keeping.clear()  # it was for the answer that this one replaces
            self._answer.wait(False)
            self._answer.show(*so_far)


# On a narrow screen the answer lies below the question, out of sight.
_REVEAL = """{{
  const answer = getHtmlElement({id}), top = answer.getBoundingClientRect().top;
  if (top < 0 || top > innerHeight / 2) answer.scrollIntoView();
}}"""
