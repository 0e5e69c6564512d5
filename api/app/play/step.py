"""Playing a day or a week, with a memo and a forecast."""

from dataclasses import dataclass, field
from functools import partial

from nicegui import ui

from ceosim.api import Refused, format_money
from ceosim.api.app.forms.form import fault_line, labelled, text_field
from ceosim.api.app.forms.wording import as_sentence
from ceosim.api.app.pieces import box, button, card, notice, text
from ceosim.api.app.play.company import Company, Data, counted
from ceosim.api.app.play.desk import Desk
from ceosim.api.app.play.forecasts import HORIZON_WEEKS, Forecast, read_forecast
from ceosim.api.app.play.section import DIALOG, move_button

_PARTS = {"expected": ("Cash I expect", "950k or +20k"), "margin": ("Give or take", "50k or 5%")}


@dataclass
class Notes:
    """The memo and forecast in the making, and the forecast as it was last typed. Its keys are weeks and parts."""

    memo: str = ""
    forecast: dict[tuple[int, str], str] = field(default_factory=dict)
    last_forecast: dict[tuple[int, str], str] = field(default_factory=dict)
    is_open: bool = False


async def ask_and_step(desk: Desk, days: int) -> None:
    """Save any edited settings, ask for a memo and a forecast, and play some days."""
    notes, edited = desk.kept(Notes), bool(desk.unsaved)
    if notes.is_open:
        return
    notes.is_open = True
    try:
        if await desk.save():
            threads = await desk.run.read(lambda sim: sim.enterprise.list_negotiations()["negotiations"])
            deadlines = [thread["deadline_day"] for thread in threads if thread["deadline_day"] is not None]
            await _StepDialog(desk, days, deadlines, has_saved=edited).dialog
    except Refused as refusal:
        desk.say_refused(refusal)
    finally:
        notes.is_open = False


def first_steps(company: Company) -> dict[str, bool]:
    """What must be set before anyone subscribes, and whether it is."""
    settings = company.settings
    advertising = settings["set_targeted_ad_spend"]["targeted_spend"]
    return {
        "prices": any(settings["set_prices"].values()),
        "quotas": any(settings["set_usage_quotas"].values()),
        "advertising": any(spend for by_group in advertising.values() for spend in by_group.values()),
    }


class _StepDialog:
    """It plays from the day on which it was opened or not at all, whatever happens to the game meanwhile."""

    def __init__(self, desk: Desk, days: int, deadlines: list[int], *, has_saved: bool) -> None:
        self._desk, self._notes, self._shown = desk, desk.kept(Notes), desk.company
        self._days, self._has_played = min(days, self._shown.info["days"] - self._shown.day), False
        self._fields: dict[tuple[int, str], ui.input] = {}
        self._readings: dict[int, ui.label] = {}
        title = f"Play to day {self._shown.day + self._days:,}"
        with ui.dialog().props(DIALOG) as self.dialog, card(title).classes("step") as whole:
            self.dialog.props["aria-label"] = title
            self._draw_reminders(deadlines, has_saved)
            with labelled("Memo (optional)"):
                memo = text_field("Memo", self._notes.memo, lines=2, hint="What are you doing, and why?")
                memo.props("autofocus").on_value_change(lambda event: setattr(self._notes, "memo", event.value))
            self._draw_forecast()
            self._fault = fault_line()
            with box("cluster dialog-buttons"):
                text("Ctrl+Enter plays", "soft key-hint")
                button("Cancel", self.dialog.close)
                self._button = move_button(f"Play {counted(self._days, 'day')}", self._play, "primary")
        for keys in ("ctrl", "meta"):
            whole.on(f"keydown.{keys}.enter", self._play, args=[])
        self.dialog.on("hide", self._close)

    def _draw_reminders(self, deadlines: list[int], has_saved: bool) -> None:
        board = self._shown.board
        if has_saved:
            text("Your changes to the settings have been saved.", "soft", "p")
        missing = [name for name, is_set in first_steps(self._shown).items() if not is_set]
        if missing and not board["individual_subscribers"] + board["enterprise_accounts"]:
            notice(f"You have no {' and no '.join(missing)} yet, so you will win no paying customers.", "warning")
        prices, quotas = (self._shown.settings[tool] for tool in ("set_prices", "set_usage_quotas"))
        if free := [plan for plan, price in prices.items() if quotas[plan] and not price]:
            notice(f"A plan with a quota and no price is given away. That is so of {' and '.join(free)}.", "warning")
        if due := sum(deadline < self._shown.day + self._days for deadline in deadlines):
            notice(f"{counted(due, 'negotiation')} in your inbox will time out unless you answer first.", "warning")

    def _draw_forecast(self) -> None:
        day, info = self._shown.day, self._shown.info
        horizons = [weeks for weeks in HORIZON_WEEKS if day + 7 * weeks <= info["days"]]
        if not horizons:
            return
        with box("forecast"):
            with box("split"):
                text("Forecast (optional)", "field-label")
                if self._notes.last_forecast:
                    button("Same as last time", self._repeat, "quiet").classes("small")
            text(
                f"You have {format_money(info['cash'])}. With + or −, an amount is a change from that. Give a margin, "
                "or a range such as 800k to 1.2m, that you would be right about 19 times in 20.",
                "soft",
                "p",
            )
            for weeks in horizons:
                with box("forecast-row"):
                    with box("forecast-when"):
                        text(f"In {counted(weeks, 'week')}")
                        text(f"day {day + 7 * weeks:,}", "soft")
                    for part, (label, hint) in _PARTS.items():
                        with labelled(label):
                            typed = self._notes.forecast.get((weeks, part), "")
                            name = f"{label} in {counted(weeks, 'week')}"
                            self._fields[weeks, part] = text_field(name, typed, hint=hint if weeks == 1 else "")
                            self._fields[weeks, part].on_value_change(partial(self._typed, weeks))
                    self._readings[weeks] = ui.label().classes("soft forecast-reading")
                self._typed(weeks)

    def _repeat(self) -> None:
        for place, entry in self._fields.items():
            entry.value = self._notes.last_forecast.get(place, "")

    def _typed(self, weeks: int) -> None:
        for part in _PARTS:
            self._notes.forecast[weeks, part] = self._fields[weeks, part].value
            self._fields[weeks, part].error = None
        try:
            self._readings[weeks].text = str(self._forecast(weeks) or "")
        except Refused:
            self._readings[weeks].text = ""

    def _forecast(self, weeks: int) -> Forecast | None:
        expected, margin = (self._fields[weeks, part].value for part in _PARTS)
        return read_forecast(expected, margin, self._shown.info["cash"])

    def _predictions(self) -> Data | None:
        """The forecasts as the tool takes them, or None once their faults have been shown."""
        predictions, faulty = {}, []
        for weeks in self._readings:
            try:
                if forecast := self._forecast(weeks):
                    predictions[f"cash_{weeks}wk"] = forecast._asdict()
            except Refused as refusal:
                faulty.append(self._fields[weeks, str(refusal.argument)])
                faulty[-1].error = str(refusal)
        if faulty:
            faulty[0].run_method("focus")
        return None if faulty else predictions

    async def _play(self) -> None:
        desk, notes = self._desk, self._notes
        if self._has_played or desk.is_busy or (predictions := self._predictions()) is None:
            return
        arguments: Data = {"days": self._days}
        arguments |= {"rationale": notes.memo} if notes.memo.strip() else {}
        arguments |= {"predictions": predictions} if predictions else {}
        self._button.props["loading"] = True
        try:
            await desk.submit("next_day", arguments, self._shown.day)
        except Refused as refusal:
            self._fault.text = f"{as_sentence(refusal)} Your memo and forecast are kept."
            self._button.props["loading"] = False
            return
        self._has_played = True
        notes.last_forecast = dict(notes.forecast) if predictions else notes.last_forecast
        notes.memo, notes.forecast = "", {}
        await desk.view.show()
        if desk.company.info["outcome"]:
            await desk.view.show("overview")
        else:
            change = desk.company.info["cash"] - self._shown.info["cash"]
            moved = f"{'rose' if change >= 0 else 'fell'} by {format_money(abs(change))}"
            desk.view.say(f"{counted(self._days, 'day')} passed, and cash {moved}.")
        self.dialog.close()

    def _close(self) -> None:
        self._desk.view.show_state()
        self.dialog.delete()
