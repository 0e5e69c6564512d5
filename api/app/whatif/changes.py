"""The three kinds of change: a setting, a decision left out, and a shock. Each edits its part of the question."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from nicegui import ui

from ceosim.api import Refused
from ceosim.api.app.forms.draft import Draft
from ceosim.api.app.forms.form import ToolForm, choice_field, fault_line, labelled, text_field
from ceosim.api.app.forms.numbers import read_bounded
from ceosim.api.app.forms.wording import tool_title
from ceosim.api.app.pieces import box, button, text
from ceosim.api.app.whatif import wording
from ceosim.api.app.whatif.question import Question
from ceosim.api.results import RecordedDecision, Tool

_PURCHASES = ("start_research_project",)  # offered beside the tools that have settings
_SHOCK_SIZE = {"type": "number", "exclusiveMinimum": 0, "maximum": 1}


class Listed(NamedTuple):
    """A change in words, and how to take it back."""

    words: str
    remove: Callable[[], None]


class Settings(ui.element):
    """The forms of the settings, one at a time. Whatever is typed over a day's value is a change."""

    def __init__(self, question: Question, on_change: Callable[[], None], on_enter: Callable[[], Any]) -> None:
        super().__init__()
        self._question, self._on_change, self._on_enter = question, on_change, on_enter
        self._drafts: dict[str, Draft] = {}
        with self.classes("stack"):
            self._choice = choice_field("Which setting", {}, None).on_value_change(self._draw)
            self._place = box()

    def take_day(self, tools: Mapping[str, Tool], settings: Mapping[str, Mapping[str, Any]]) -> None:
        """Show the values of another day. What was typed stays, as far as that day has a field for it."""
        self._drafts = {tool: Draft(tools[tool], settings.get(tool)) for tool in (*settings, *_PURCHASES)}
        for tool, draft in self._drafts.items():
            for place, typed in self._question.typed.get(tool, {}).items():
                if place in draft.fields:
                    draft.type(place, typed)
        self._question.typed = {tool: draft.typed for tool, draft in self._drafts.items()}
        shown = self._choice.value or next(iter(self._edited() or self._drafts))
        self._choice.set_options({tool: tool_title(tool) for tool in self._drafts}, value=shown)
        if self._form.fits(self._drafts[shown]):  # drawing it again would take away the field that is being typed in
            self._form.draft = self._drafts[shown]
            self._form.show_texts()
        else:
            self._draw()

    def listed(self) -> Iterator[Listed]:
        return (Listed(wording.edits(draft), partial(self._remove, draft)) for draft in self._edited().values())

    def calls(self) -> list[str] | None:
        """The changes as calls, or None once a fault has been shown."""
        calls = []
        for tool, draft in self._edited().items():
            if (arguments := draft.arguments()) is None:
                self._choice.value = tool
                self._form.show_faults(focus=True)
                return None
            calls.append(f"{tool}({', '.join(f'{name}={value!r}' for name, value in arguments.items())})")
        return calls

    def claims(self, refusal: Refused) -> bool:
        """Show a refusal beside its field, if it is about one of these calls."""
        for tool in self._edited():
            if str(refusal).startswith((f"{tool}(", f"{tool}:")):
                self._choice.value = tool
                cause = str(refusal).split(f" cannot be done on day {self._question.day}: ")[-1]
                self._form.refuse(Refused(cause).about(refusal.argument))
                return True
        return False

    def _edited(self) -> dict[str, Draft]:
        return {tool: draft for tool, draft in self._drafts.items() if draft.typed}

    def _draw(self) -> None:
        with self._place.clear():
            self._form = ToolForm(self._drafts[self._choice.value], on_change=self._on_change, on_enter=self._on_enter)

    def _remove(self, draft: Draft) -> None:
        draft.discard()
        self._question.typed[draft.tool["name"]] = draft.typed
        self._draw()


class Drops(ui.element):
    """The run's decisions from the day on, to pick from."""

    def __init__(
        self, question: Question, decisions: Sequence[RecordedDecision], on_change: Callable[[], None]
    ) -> None:
        super().__init__()
        self._question, self._on_change = question, on_change
        self._decisions = {row["drop"]: row for row in decisions}
        question.drops = [drop for drop in question.drops if drop in self._decisions]
        with self.classes("stack"):
            self._choice = choice_field("Decision to leave out", {}, None).on_value_change(self._add)
            self._choice.props('popup-content-class=decision-menu display-value="Pick a decision to leave out"')
            self._hint = text("", "soft", "p")
            self._fault = fault_line()

    @property
    def days(self) -> list[int]:
        """The days of the decisions that are left out."""
        return [self._decisions[drop]["day"] for drop in self._question.drops]

    def refresh(self) -> None:
        """Offer what can still be left out."""
        question = self._question
        left = {
            drop: f"Day {row['day']} · {wording.decision(row)}"
            for drop, row in self._decisions.items()
            if row["day"] >= question.day and drop not in question.drops
        }
        if left != self._choice.options:
            self._choice.set_options(left, value=None)
        self._choice.set_visibility(bool(left) and not question.agent)
        self._fault.text = ""
        if question.agent:
            self._hint.text = "An agent takes the place of all recorded decisions, so there is none to leave out."
        else:
            self._hint.text = f"{wording.plural(len(left), 'decision')} to pick from, on day {question.day} or later."

    def listed(self) -> Iterator[Listed]:
        for drop in self._question.drops:
            row = self._decisions[drop]
            yield Listed(
                f"Without day {row['day']}'s {wording.decision(row)}", partial(self._question.drops.remove, drop)
            )

    def check(self, until: int) -> bool:
        """Whether each decision can be left out. If not, the fault is shown."""
        if self.days and self._question.agent:
            self._fault.text = "Let the recorded actions play on, or take back the decisions that are left out."
        elif outside := [day for day in self.days if not self._question.day <= day < until]:
            self._fault.text = _outside("The decision", outside[0], self._question.day, until)
        return not self._fault.text

    def _add(self) -> None:
        if self._choice.value:
            self._question.drops.append(self._choice.value)
            self._on_change()


class Shocks(ui.element):
    """Extra launches by a competitor."""

    def __init__(self, question: Question, horizon: int, on_change: Callable[[], None]) -> None:
        super().__init__()
        self._question, self._horizon, self._on_change = question, horizon, on_change
        self._offered_day = ""
        with self.classes("stack"):
            text("A rival launches, and from then on every customer requires this much more quality.", "soft", "p")
            with box("shock-fields"):
                with labelled("On day"):
                    self._day = text_field("Day of the shock", "").without_auto_validation()
                with labelled("Size, 0 to 1"):
                    self._size = text_field("Size of the shock", "0.05").without_auto_validation()
                button("Add", self._add).props('aria-label="Add the shock"')
            self._fault = fault_line()
        for field in (self._day, self._size):
            field.on("keydown.enter", self._add, args=[])

    def refresh(self) -> None:
        """Offer the next day, unless another has been typed."""
        self._fault.text = ""
        if self._day.value == self._offered_day:
            self._day.value = self._offered_day = str(self._question.day + 1)

    def listed(self) -> Iterator[Listed]:
        for day, size in self._question.shocks.items():
            yield Listed(f"A rival's launch of {size:g} on day {day}", partial(self._question.shocks.__delitem__, day))

    def check(self, until: int) -> bool:
        """Whether each shock falls among the days that are played. If not, the fault is shown."""
        if outside := [day for day in self._question.shocks if not self._question.day < day <= until]:
            self._fault.text = _outside("The shock", outside[0], self._question.day, until)
        return not self._fault.text

    def _add(self) -> None:
        days = {"type": "integer", "minimum": self._question.day + 1, "maximum": self._horizon}
        day, size = read_field(self._day, days), read_field(self._size, _SHOCK_SIZE)
        if day is not None and size is not None:
            self._question.shocks[int(day)] = size
            self._on_change()


def read_field(field: ui.input, schema: Mapping[str, Any]) -> float | None:
    """The number in a field, or None once its fault has been shown."""
    try:
        number = read_bounded(field.value or "", schema)
    except Refused as refusal:
        field.error = str(refusal)
        return None
    field.error = None
    return number


def _outside(what: str, its_day: int, day: int, until: int) -> str:
    advice = "Start on an earlier day" if its_day <= day else "Look further ahead"
    return f"{what} of day {its_day} lies outside days {day} to {until}. {advice}, or take it back."
