"""Answering the selected enterprises together: with an offer, by taking their counters, or with a no."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from ceosim.api import Refused, format_money
from ceosim.api.app.forms.form import fault_line, labelled, text_field
from ceosim.api.app.forms.numbers import read_bounded
from ceosim.api.app.forms.wording import as_sentence, for_people
from ceosim.api.app.pieces import box, text
from ceosim.api.app.play.company import Data, counted
from ceosim.api.app.play.desk import Desk
from ceosim.api.app.play.section import confirmed, controls, move_button
from ceosim.api.app.play.threads import Sorting, Thread

_SEND, _REJECT = "send_enterprise_deal", "reject_enterprise_deal"


class Answers:
    """The fields of an offer and the buttons that answer. `selected` gives the threads that they apply to."""

    def __init__(self, desk: Desk, selected: Callable[[], list[Thread]]) -> None:
        self._desk, self._shown, self._selected, self._sorting = desk, desk.company, selected, desk.kept(Sorting)
        self._fields = {}
        with controls().classes("answers"):
            self._heading = text("", tag="h3").props("aria-live=polite")
            with box("fields"):
                for plan, price in self._shown.settings["set_prices"].items():
                    with labelled(f"Plan {plan}, a seat" + (f" (listed at {format_money(price)})" if price else "")):
                        typed = self._sorting.prices.get(plan, "")
                        entry = text_field(f"Offer for plan {plan}", typed, dollars=True, hint="not offered")
                        self._fields[plan] = entry.on_value_change(partial(self._typed, plan))
            self._fault = fault_line()
            with box("cluster"):
                self._send = move_button("Send the offer", self._send_offer, "primary")
                self._accept = move_button("", self._accept_counters)
                self._reject = move_button("Reject", self._reject_threads)
                self._reject.set_visibility(self._sorting.tray != "accounts")

    def show(self) -> None:
        """Follow the selection."""
        threads = self._selected()
        seats, counters = sum(thread.seats for thread in threads), sum(bool(thread.counter) for thread in threads)
        whom = f"Answer {counted(len(threads), 'enterprise')}, with {counted(seats, 'seat')}"
        self._heading.set_text(whom if threads else "Select whom to answer")
        self._accept.set_text(f"Accept {counted(counters, 'counter-offer')}")
        self._accept.set_visibility(counters > 0)
        self._fault.text = ""
        for answer in (self._send, self._reject):
            answer.set_enabled(bool(threads))

    def _typed(self, plan: str, event: Any) -> None:
        self._sorting.prices[plan], self._fields[plan].error, self._fault.text = event.value, None, ""

    def _options(self) -> list[list[Any]]:
        """The plans and prices that were typed, or none once their faults have been shown."""
        deal = self._shown.tools[_SEND]["schema"]["properties"]["deals"]["items"]["anyOf"][0]
        price = deal["properties"]["offerings"]["items"]["properties"]["price_per_seat"] | {"format": "dollars"}
        options = []
        for plan, entry in self._fields.items():
            try:
                options += [[plan, read_bounded(entry.value, price)]] if entry.value.strip() else []
            except Refused as refusal:
                entry.error = str(refusal)
        if any(entry.error for entry in self._fields.values()):
            return []
        self._fault.text = "" if options else "Give a price for at least one plan."
        return options

    async def _send_offer(self) -> None:
        threads = self._selected()
        if threads and (options := self._options()):
            question = f"Reopen the terms of {counted(len(threads), 'account')}? {self._manual(_SEND, 'renegotiation')}"
            if self._sorting.tray != "accounts" or await confirmed(question, "Send the offer"):
                await self._answer(_SEND, [[thread.customer_id, options] for thread in threads], "Sent {}", "offer")

    async def _accept_counters(self) -> None:
        deals = [[thread.customer_id, [list(thread.counter)]] for thread in self._selected() if thread.counter]
        await self._answer(_SEND, deals, "Agreed to {}. A deal is signed when its reply comes", "counter-offer")

    async def _reject_threads(self) -> None:
        threads = self._selected()
        question = f"Reject {counted(len(threads), 'enterprise')}? {self._manual(_REJECT, 'is lost', 'threatening')}"
        if threads and await confirmed(question, "Reject"):
            await self._answer(_REJECT, [thread.customer_id for thread in threads], "Closed {}", "thread")

    def _manual(self, tool: str, *topics: str) -> str:
        """What a tool's manual says on some topics."""
        sentences = for_people(self._shown.tools[tool]["description"]).removesuffix(".").split(". ")
        return " ".join(f"{sentence}." for sentence in sentences if any(topic in sentence for topic in topics))

    async def _answer(self, tool: str, deals: list[Any], done: str, noun: str) -> None:
        desk = self._desk
        if desk.is_busy or not deals:
            return
        latest = max((thread.last_message for thread in self._selected()), default=0)
        try:
            results: list[Data] = (await desk.act(tool, {"deals": deals}, self._shown, latest))["results"]
        except Refused as refusal:
            if self._fault.is_deleted:
                desk.say_refused(refusal)
            else:
                self._fault.text = as_sentence(refusal)
            return
        answered = {result["customer_id"] for result in results if result.get("success")}
        failures = Counter(result["error"] for result in results if "error" in result)
        self._sorting.selected -= answered
        await desk.view.show()
        causes = "".join(f" {count:,} failed: {cause}." for cause, count in failures.items())
        desk.view.say(f"{done.format(counted(len(answered), noun))}.{causes}", "bad" if failures else "good")
