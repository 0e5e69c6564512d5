"""The card in which a what-if is put together."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from nicegui import ui

from ceosim.api import Refused, built_in_agents
from ceosim.api.app.folder import SavedRun
from ceosim.api.app.forms.form import choice_field, fault_line, labelled, text_field
from ceosim.api.app.forms.wording import as_sentence
from ceosim.api.app.pieces import box, button, notice, text
from ceosim.api.app.whatif.changes import Drops, Listed, Settings, Shocks, read_field
from ceosim.api.app.whatif.question import DAYS_AHEAD, FUTURES, Asked, Question, last_day_to_ask
from ceosim.api.results import RecordedDecision


class Asking:
    """The day, the changes, and how to play on. Call `load_day` once it is drawn."""

    def __init__(
        self,
        run: SavedRun,
        question: Question,
        decisions: Sequence[RecordedDecision],
        *,
        on_change: Callable[[], None],
        on_ask: Callable[[], Any],
    ) -> None:
        self._run, self._question, self._on_change = run, question, on_change
        self._info = run.info  # of the run as this page has read it
        self._loaded: tuple[int, bool] | None = None
        self._shown: list[str] | None = None
        with box("card asking", "section").props('aria-label="The question"'):
            self._draw_day()
            with box("stack"):
                switch = box("tabs").props('role=group aria-label="Kind of change"')
                self._settings = Settings(question, self._changed, on_ask)
                self._drops = Drops(question, decisions, self._changed)
                self._shocks = Shocks(question, self._info["days"], self._changed)
            with switch:
                self._tabs = {
                    panel: text(name, tag="button").props("type=button").on("click", partial(self._open, panel), [])
                    for name, panel in (("Setting", self._settings), ("Decision", self._drops), ("Shock", self._shocks))
                }
            self._list = box("changes", "ul").props('aria-label="Your changes"')
            self._draw_playing_on()
            self._warning = notice("", "warning")
            self._fault = fault_line()
            self.button = button("Play the futures", on_ask, "primary").classes("ask")
        self._open(self._settings)
        self.warn("")

    async def load_day(self) -> None:
        """Fill the forms with the values of the question's day."""
        question = self._question
        if (wanted := (question.day, bool(question.agent))) != self._loaded:
            # A change follows the day's recorded actions, so it starts from the values that they left.
            day = question.day if question.agent else question.day + 1
            when = day if day <= self._run.info["day"] else None
            try:
                tools, settings = await self._run.read(lambda sim: (sim.tools(when), sim.settings(when)))
            except Refused as refusal:
                self.refuse(refusal)
                return
            if self._list.is_deleted or wanted != (question.day, bool(question.agent)):
                return
            if wanted != self._loaded:
                self._loaded = wanted
                self._settings.take_day(tools, settings)
        self._changed()

    async def read(self) -> Asked | None:
        """What is asked, or None once a fault has been shown."""
        if not await self._take_typed_day():
            return None
        question, until = self._question, self._question.until(self._info)
        if (calls := self._settings.calls()) is None:
            self._open(self._settings)
        elif not self._drops.check(until):
            self._open(self._drops)
        elif not self._shocks.check(until):
            self._open(self._shocks)
        elif not (words := [change.words for change in self._listed()]):
            self._fault.text = "Change something first: type over a setting, leave out a decision, or add a shock."
        else:
            return Asked(
                day=question.day,
                until=until,
                settled_day=max((day + 1 for day in self._drops.days if day > question.day), default=question.day),
                do=calls,
                drop=list(question.drops),
                shocks=dict(question.shocks),
                agent=question.agent or None,
                futures=question.futures,
                words=words,
            )
        return None

    def refuse(self, refusal: Refused) -> None:
        """Show a refusal beside what it concerns."""
        if self._settings.claims(refusal):
            self._open(self._settings)
        else:
            self._fault.text = as_sentence(self._run.folder.explained(refusal))

    def warn(self, words: str) -> None:
        """Say above the button what should be known before it is pressed, if anything."""
        self._warning.set_text(words)
        self._warning.set_visibility(bool(words))

    def _draw_day(self) -> None:
        day, last_day = self._question.day, last_day_to_ask(self._info)
        with box("day-choice"):
            text("What if, on day", tag="h2")
            self._day = text_field("Day", str(day)).without_auto_validation().props("inputmode=numeric")
            self._slider = box(tag="input").props(f"type=range min=0 max={last_day} aria-label=Timeline")
        # Its value stays in the browser, since an echo from here would pull back a thumb that has moved on.
        self._slider.props["defaultValue"] = day
        self._day.on("blur", self._leave_day, args=[]).on("keydown.enter", self._take_typed_day, args=[])
        self._slider.on("input", self._slide, js_handler="event => emit(event.target.value)", throttle=0.1)
        self._slider.on("change", self._release, js_handler="event => emit(event.target.value)")
        self._slider.set_visibility(last_day > 0)

    def _draw_playing_on(self) -> None:
        question = self._question
        players = {"": "The recorded actions"} | {name: f"The agent {name}" for name in built_in_agents()}
        with box("playing-on"):
            for label, name, options in (
                ("Who plays on", "agent", players),
                ("How far", "days_ahead", DAYS_AHEAD),
                ("Luck", "futures", FUTURES),
            ):
                with labelled(label):
                    choice_field(label, options, getattr(question, name)).on_value_change(partial(self._choose, name))

    async def _choose(self, name: str, event: Any) -> None:
        setattr(self._question, name, event.value)
        await self.load_day()

    def _slide(self, event: Any) -> None:
        self._day.value = str(event.args)
        self._take_day()

    async def _release(self, event: Any) -> None:
        self._slide(event)
        await self.load_day()

    async def _leave_day(self) -> None:
        # A blur can arrive after the click that caused it, and taking the day again would clear that click's fault.
        if self._read_day() not in (None, self._question.day):
            await self._take_typed_day()

    async def _take_typed_day(self) -> bool:
        if is_valid := self._take_day():
            self._slider.client.run_javascript(f"getHtmlElement({self._slider.id}).value = {self._question.day}")
            await self.load_day()
        return is_valid and self._loaded == (self._question.day, bool(self._question.agent))

    def _read_day(self) -> float | None:
        return read_field(self._day, {"type": "integer", "minimum": 0, "maximum": last_day_to_ask(self._info)})

    def _take_day(self) -> bool:
        if (day := self._read_day()) is not None:
            self._question.day = int(day)
            self._on_change()
        return day is not None

    def _open(self, opened: ui.element) -> None:
        for panel, tab in self._tabs.items():
            panel.set_visibility(panel is opened)
            tab.props["aria-pressed"] = str(panel is opened).lower()

    def _listed(self) -> list[Listed]:
        return [*self._settings.listed(), *self._drops.listed(), *self._shocks.listed()]

    def _changed(self) -> None:
        self._fault.text = ""
        self._drops.refresh()
        self._shocks.refresh()
        if self._shown != (words := [change.words for change in self._listed()]):
            self._shown = words
            with self._list.clear():
                for change in words:
                    with box(tag="li"):
                        text(change, tag="span")
                        remove = text("×", tag="button").props("type=button")
                        remove.on("click", partial(self._remove, change), []).props["aria-label"] = (
                            f"Take back {change}"
                        )
        self._on_change()

    def _remove(self, words: str) -> None:
        for change in self._listed():
            if change.words == words:
                change.remove()
        self.button.client.run_javascript(f"getHtmlElement({self.button.id}).focus()")
        self._changed()
