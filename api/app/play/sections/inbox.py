"""The inbox: negotiations to select and answer together, and the company's notices.

Only one page of threads is ever in the browser, and the selection is kept here, so thousands cost no more than a few.
"""

from collections import Counter
from functools import partial
from typing import Any, NamedTuple

from nicegui import ui

from ceosim.api import Simulation
from ceosim.api.app.forms.form import choice_field
from ceosim.api.app.forms.wording import for_people
from ceosim.api.app.pieces import box, button, card, chip, text
from ceosim.api.app.play.company import Data, counted
from ceosim.api.app.play.desk import Desk
from ceosim.api.app.play.section import DIALOG, Section, move_button
from ceosim.api.app.play.sections.answers import Answers
from ceosim.api.app.play.sections.notices import draw_notices, read_notices
from ceosim.api.app.play.threads import COUNTER, ORDERS, TRAYS, Sorting, Thread, message_words, read_story, read_trays

_TOOLS = ("send_enterprise_deal", "reject_enterprise_deal")
_PAGE_ROWS = 10
_MOST_NOTICES = 30
_EMPTY = {
    "yours": "Nobody is waiting for you. Enterprises write when advertising reaches them and your quality could do.",
    "theirs": "None of your offers awaits a reply.",
    "accounts": "You have no enterprise account that is not negotiating already.",
}


class _Found(NamedTuple):
    trays: dict[str, list[Thread]]
    notices: list[Data]


def _read(sim: Simulation, desk: Desk) -> _Found:
    trays = read_trays(sim, with_accounts=desk.kept(Sorting).tray == "accounts")
    return _Found(trays, read_notices(sim, _MOST_NOTICES))


def _draw(desk: Desk, found: _Found) -> None:
    sorting = desk.kept(Sorting)

    async def open_tray(tray: str) -> None:
        sorting.tray, sorting.kind, sorting.page, sorting.selected = tray, "", 0, set()
        await desk.view.show()

    with card("Negotiations", "Enterprises agree a price for each seat. Select any number, and answer them together."):
        with box("tabs trays").props("role=group aria-label=Trays"):
            for tray, title in TRAYS.items():
                count = "" if tray == "accounts" else f" ({len(found.trays[tray]):,})"
                tab = text(title + count, tag="button").props("type=button")
                tab.on("click", partial(open_tray, tray), args=[]).props["aria-pressed"] = str(
                    tray == sorting.tray
                ).lower()
        if threads := found.trays[sorting.tray]:
            _ThreadList(desk, threads)
        else:
            text(_EMPTY[sorting.tray], "soft", "p")
        with box("fold", "details"):
            text("How negotiating works", tag="summary")
            for tool in _TOOLS:
                text(for_people(desk.company.tools[tool]["description"]), "prose soft", "p")
    if found.notices:
        with card("Notices", f"The latest {_MOST_NOTICES}." if len(found.notices) == _MOST_NOTICES else None):
            draw_notices(found.notices)


class _ThreadList:
    """One tray's threads, with their filters, their pages and the answers to those that are selected."""

    def __init__(self, desk: Desk, threads: list[Thread]) -> None:
        self._desk, self._threads, self._sorting = desk, threads, desk.kept(Sorting)
        self._matching: list[Thread] = []
        self._ticks: dict[int, ui.checkbox] = {}
        kinds = Counter([thread.kind for thread in threads] + [COUNTER for thread in threads if thread.counter])
        groups = Counter(thread.group for thread in threads)
        with box("fields"):
            titles = {
                group: f"{desk.company.group_title(group)} ({count:,})" for group, count in sorted(groups.items())
            }
            self._draw_filter("group", "Group", {"": "Every group"} | titles)
            self._draw_filter(
                "kind", "Kind", {"": "Every kind"} | {kind: f"{kind} ({n:,})" for kind, n in kinds.items()}
            )
            self._draw_filter("order", "Order", {order: order for order in ORDERS})
        with box("threads"):
            with box("split threads-head"):
                self._all = ui.checkbox().props("dense").on("click", self._tick_all, args=[])
                with box("cluster"):
                    self._place = text("", "soft")
                    self._turns = [
                        button(label, partial(self._turn, pages), "quiet").classes("small")
                        for label, pages in (("Previous", -1), ("Next", 1))
                    ]
            self._rows = box()
        self._answers = Answers(desk, self._selected)
        self._show()

    def _draw_filter(self, name: str, label: str, options: dict[str, str]) -> None:
        def choose(event: Any) -> None:
            setattr(self._sorting, name, event.value)
            self._sorting.page = 0
            self._show()

        if getattr(self._sorting, name) not in options:
            setattr(self._sorting, name, "")
        choice_field(label, options, getattr(self._sorting, name)).on_value_change(choose)

    def _selected(self) -> list[Thread]:
        return [thread for thread in self._matching if thread.customer_id in self._sorting.selected]

    def _show(self) -> None:
        sorting = self._sorting
        self._matching = sorting.matching(self._threads)
        last_page = max(0, len(self._matching) - 1) // _PAGE_ROWS
        sorting.page = max(0, min(sorting.page, last_page))
        first = sorting.page * _PAGE_ROWS
        shown = self._matching[first : first + _PAGE_ROWS]
        self._place.set_text(f"{first + 1:,} to {first + len(shown):,}" if last_page else "")
        for turn in self._turns:
            turn.set_visibility(last_page > 0)
        with self._rows.clear():
            self._ticks = {thread.customer_id: self._draw_row(thread) for thread in shown}
        self._show_selection()

    def _draw_row(self, thread: Thread) -> ui.checkbox:
        name = f"Customer {thread.customer_id}"
        with box("thread"):
            tick = ui.checkbox(value=thread.customer_id in self._sorting.selected).props("dense")
            tick.on_value_change(lambda event: self._tick(thread, event.value)).props["aria-label"] = f"Select {name}"
            with box("cluster thread-who"):
                move_button(name, partial(self._tell_story, thread), "quiet").classes("small")
                text(f"{counted(thread.seats, 'seat')} · {self._desk.company.group_title(thread.group)}", "soft")
            with box("cluster thread-state"):
                chip(thread.kind, "bad" if thread.kind.startswith("Threat") else "")
                if thread.deadline_day is not None:
                    days_left = thread.deadline_day - self._desk.company.day
                    chip(
                        f"{counted(days_left, 'day')} left" if days_left else "Last day",
                        "" if days_left > 1 else "warning",
                    )
            text(thread.words, "thread-words")
        return tick

    def _tick(self, thread: Thread, is_ticked: bool) -> None:
        selected = self._sorting.selected
        if is_ticked != (thread.customer_id in selected):
            selected ^= {thread.customer_id}
            self._show_selection()

    def _tick_all(self) -> None:
        everyone = {thread.customer_id for thread in self._matching}
        self._sorting.selected = set() if self._sorting.selected == everyone else everyone
        self._show_selection()

    def _show_selection(self) -> None:
        selected = self._sorting.selected
        for customer_id, tick in self._ticks.items():
            tick.value = customer_id in selected
        self._all.set_text(f"Select all {len(self._matching):,}")
        self._all.value = bool(selected) and len(selected) == len(self._matching)
        self._answers.show()

    def _turn(self, pages: int) -> None:
        self._sorting.page += pages
        self._show()

    async def _tell_story(self, thread: Thread) -> None:
        profile, messages = await self._desk.run.read(lambda sim: read_story(sim, thread.customer_id))
        title = f"Customer {thread.customer_id}"
        with ui.dialog(value=True).props(DIALOG) as dialog, card(title, profile["persona_description"]):
            dialog.props["aria-label"] = title
            with box("notices"):
                for message in messages:
                    with box("dated"):
                        text(f"Day {message['day']:,}", "soft")
                        text(message_words(message))
            with box("cluster dialog-buttons"):
                button("Close", dialog.close).props("autofocus")
        dialog.on("hide", dialog.delete)


SECTION = Section("Inbox", _draw, _read, _TOOLS)
