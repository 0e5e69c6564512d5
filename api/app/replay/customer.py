"""One customer's story."""

import json
import random
from contextlib import nullcontext

from nicegui import ui

from ceosim.api import Refused, Simulation
from ceosim.api.app.folder import SavedRun
from ceosim.api.app.frame import Visit
from ceosim.api.app.pieces import box, button, card, field, refusal_notice, text
from ceosim.api.app.replay.view import day_link, waiting

_LONGEST_STORY = 500
_DAYS_SEARCHED = 30


class CustomerView:
    """All that happened to the customer in the address. What comes after the timeline's day is set apart."""

    def __init__(self, run: SavedRun) -> None:
        self._run, self._day = run, 0
        self._told: tuple[int | None, int] = None, 0
        self._lines: list[tuple[int, ui.element]] = []
        hint = "Any customer_id from the tables, with what was hidden about that customer."
        with card("A customer's story", hint), box("cluster", "form").on("submit.prevent", self._open, args=[]):
            self._number = field(ui.input("Customer")).props("inputmode=numeric")
            button("Open", kind="primary").props("type=submit")
            button("Someone who had just arrived", self._pick)
        self._story = box("stack")

    async def show(self, day: int, version: int, visit: Visit) -> None:
        self._day, customer = day, visit.number("customer")
        if self._told != (wanted := (customer, version)):
            if customer != self._told[0]:
                self._number.set_value("" if customer is None else str(customer))
                self._story.clear()
            self._told, self._lines = wanted, []
            if customer is not None:
                await self._tell(customer)
        for its_day, line in self._lines:
            line.classes(replace="later" if its_day > day else "")

    async def _tell(self, customer: int) -> None:
        try:
            with nullcontext() if self._story.default_slot.children else waiting(self._story, "Reading the log…"):
                story = await self._run.study(lambda sim: sim.events(customer=customer))
        except Refused as refusal:
            self._refuse(refusal)
            return
        with self._story.clear(), card(f"Customer {customer}"):
            with box("story", "ol"):
                for event in story[:_LONGEST_STORY]:
                    with box(tag="li") as line:
                        day_link(event["day"])
                        text(event["text"])
                    self._lines.append((event["day"], line))
            if len(story) > _LONGEST_STORY:
                text(f"The command ceosim log has all {len(story):,} lines.", "soft")

    def _open(self) -> None:
        typed = (self._number.value or "").strip()
        if typed.isascii() and typed.isdigit() and len(typed) < 19:
            ui.run_javascript(f"ceosim.go({json.dumps({'customer': typed})})")
        else:
            self._refuse("a customer is given by a whole number.")

    async def _pick(self) -> None:
        try:
            self._number.set_value(str(await self._run.study(self._newcomer)))
        except Refused as refusal:
            self._refuse(refusal)
        else:
            self._open()

    def _newcomer(self, sim: Simulation) -> int:
        """One of the latest leads, at random."""
        days = range(max(0, self._day - _DAYS_SEARCHED), self._day + 1)
        for event in reversed(sim.events(days, kind="LeadsArrived")):
            if event["fields"]["leads"]:
                return int(event["fields"]["first_id"]) + random.randrange(event["fields"]["leads"])
        raise Refused(f"no lead arrived in the {_DAYS_SEARCHED} days up to day {self._day}.")

    def _refuse(self, cause: object) -> None:
        self._told, self._lines = (self._told[0], 0), []
        with self._story.clear():
            refusal_notice(cause)
