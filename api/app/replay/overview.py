"""The company on a day: its figures, its charts, its dashboard and what the player did."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from ceosim.api import Simulation, format_money
from ceosim.api.app.folder import SavedRun
from ceosim.api.app.frame import Visit
from ceosim.api.app.pieces import Line, Tile, TimeChart, box, button, card, text, tiles
from ceosim.api.app.replay.dashboard import Dashboard
from ceosim.api.app.replay.journal import Journal, journal_of, show_entries
from ceosim.api.results import EventRow

Days = Sequence[Mapping[str, Any]]

_INCOME = ("subscription_payment", "ad_revenue")
_RUNNING_COSTS = ("compute", "capacity", "operations", "development", "advertising", "lead_acquisition_cost")
# title: (whether it is money, each line's name with the columns that it adds up)
_CHARTS: dict[str, tuple[bool, dict[str, tuple[str, ...]]]] = {
    "Cash": (True, {"Cash": ("cash",)}),
    "Monthly revenue": (True, {"Monthly revenue": ("mrr",)}),
    "Subscribers": (False, {"Subscribers": ("subscribers",)}),
    "Money a day": (True, {"Income": _INCOME, "Running costs": _RUNNING_COSTS}),
    "Customers a day": (False, {"Won": ("sign_ups",), "Lost": ("cancellations", "lost_accounts")}),
    "Usage a day": (False, {"Used": ("usage_units",), "Capacity": ("capacity_units",)}),
}
_WEEK = 7
_ENTRIES_AT_FIRST = 40


class Overview:
    """The first view. Its charts span the whole run, and the timeline veils what is yet to come."""

    def __init__(self, run: SavedRun) -> None:
        self._run = run
        self._charted: Days | None = None
        self._journal_shown: list[EventRow] | None = None
        self._tiles = box()
        with box("overview"):
            with card(), box("grid overview-charts"):
                self._charts = {
                    title: TimeChart(title, money=money, cursor=True) for title, (money, _) in _CHARTS.items()
                }
            with box("overview-side"), card():
                with box("card-head"):
                    self._journal_title, self._journal_hint = text("", tag="h2"), text("", "soft", "p")
                self._entries = box("stack overview-journal").props("tabindex=0 role=group aria-label=Decisions")
        self._dashboard = Dashboard()

    async def show(self, day: int, version: int, visit: Visit) -> None:
        days, journal = await self._run.remembered(_series, version), await self._run.remembered(journal_of, version)
        board = await self._run.read(lambda sim: sim.dashboard_on(day))
        if days is not self._charted:
            self._charted = days
            for title, (_, lines) in _CHARTS.items():
                self._charts[title].show([Line(name, _summed(days, columns)) for name, columns in lines.items()])
        with self._tiles.clear():
            tiles(_headlines(board, days, day))
        self._dashboard.show(board)
        self._show_journal(journal, day)

    def _show_journal(self, journal: Journal, day: int) -> None:
        latest = journal.latest_day(day)
        self._journal_title.set_text("Decisions" if latest is None else f"Decisions of day {latest}")
        hints = {None: "Nothing had been decided yet.", day: "In the order in which they were made."}
        self._journal_hint.set_text(hints.get(latest, f"There were none on day {day}. These were the latest."))
        if self._journal_shown != (entries := [] if latest is None else journal.by_day[latest]):
            self._journal_shown = entries
            self._list(entries, _ENTRIES_AT_FIRST)

    def _list(self, entries: Sequence[EventRow], most: int) -> None:
        with self._entries.clear():
            show_entries(entries[:most])
            if len(entries) > most:
                button(f"Show more of the {len(entries):,}", partial(self._list, entries, 5 * most))


def _series(sim: Simulation) -> Days:
    return sim.series()


def _summed(days: Days, columns: tuple[str, ...]) -> list[float]:
    sign = -1 if columns == _RUNNING_COSTS else 1
    return [round(sign * sum(row[column] for column in columns), 2) for row in days]


def _headlines(board: Mapping[str, Any], days: Days, day: int) -> list[Tile]:
    span = min(day, _WEEK)

    def tile(label: str, now: float, column: str, *, money: bool = False, is_welcome: bool = True) -> Tile:
        write = format_money if money else "{:,}".format
        if not span:
            return Tile(label, write(now), "at the start")
        change = round(now - days[day - span][column])
        size = format_money(abs(change), "short") if money else f"{abs(change):,}"
        words = f"{'+' if change > 0 else '−'}{size}" if change else "No change"
        note = f"{words} in {span} day{'s' * (span > 1)}"
        return Tile(label, write(now), note, "" if not change else "good" if (change > 0) == is_welcome else "bad")

    accounts = board["enterprise_accounts"]
    return [
        tile("Cash", board["cash"], "cash", money=True),
        tile("Monthly revenue", board["mrr"], "mrr", money=True),
        tile("Subscribers", board["individual_subscribers"] + accounts, "subscribers"),
        Tile("Enterprise seats", f"{board['enterprise_seats']:,}", f"in {accounts:,} account{'s' * (accounts != 1)}"),
        tile("Open issues", board["open_issues"], "open_issues", is_welcome=False),
    ]
