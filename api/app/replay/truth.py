"""The market as it really was."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

from nicegui import ui

from ceosim.api import Simulation, format_money
from ceosim.api.app.folder import SavedRun
from ceosim.api.app.frame import Visit
from ceosim.api.app.pieces import Column, Line, Tile, TimeChart, box, card, field, rows_table, text, tiles
from ceosim.api.app.replay.view import waiting, worded

Truth = dict[str, list[Mapping[str, Any]]]  # each group's rows, by day

_CHARTS = {
    "Quality": {"Ours": "quality", "Floor": "quality_floor", "Ceiling": "quality_ceiling"},
    "Standing": {"Reputation": "reputation", "Satisfaction": "satisfaction"},
    "Market": {"Subscribers": "subscribers", "Size": "market_size"},
}
_COLUMNS = (
    Column("group", "Group"),
    Column("name", "Name"),
    Column("discovered", "Known", lambda known: "yes" if known else "no"),
    Column("subscribers", "Subscribers", "{:,}".format),
    Column("market_size", "Market", "{:,}".format),
    Column("budget", "Budget", format_money),
    Column("quality", "Our quality", "{:.2f}".format),
    Column("quality_floor", "Floor", "{:.2f}".format),
    Column("reputation", "Reputation", "{:.2f}".format),
    Column("best_channel", "Best channel", worded),
)


class TruthView:
    """What was hidden on a day, for the world and for every group, with one group's over time."""

    def __init__(self, run: SavedRun) -> None:
        self._run = run
        self._truth: Truth = {}
        self._tiles = box("stack")
        with card() as self._over_time:
            with box("split"):
                text("One group over time", tag="h2")
                self._group = field(ui.select([], label="Group", on_change=self._chart)).classes("group-choice")
            with box("grid chart-row"):
                self._charts = {title: TimeChart(title, cursor=True) for title in _CHARTS}
        self._over_time.set_visibility(False)
        self._groups = box("stack")

    async def show(self, day: int, version: int, visit: Visit) -> None:
        with nullcontext() if self._truth else waiting(self._tiles, "Working out what was hidden…"):
            truth = await self._run.remembered(_truth, version, hidden=True)
        if truth is not self._truth:
            self._truth = truth
            names = {group: f"{group}: {rows[0]['name']}" for group, rows in truth.items()}
            self._group.set_options(names, value=self._group.value or next(iter(names)))
            self._over_time.set_visibility(True)
            self._chart()
        rows = [rows[day] for rows in truth.values()]
        with self._tiles.clear():
            tiles(_world(rows))
        with (
            self._groups.clear(),
            card(f"Every group on day {day}", "The floor is the least quality that a mean lead takes."),
        ):
            rows_table(rows, _COLUMNS, page_rows=len(rows))

    def _chart(self) -> None:
        rows = self._truth[self._group.value]
        for title, lines in _CHARTS.items():
            self._charts[title].show([Line(name, [row[column] for row in rows]) for name, column in lines.items()])


def _truth(sim: Simulation) -> Truth:
    by_group: Truth = defaultdict(list)
    for row in sim.truth():
        by_group[row["group"]].append(row)
    return by_group


def _world(groups: list[Mapping[str, Any]]) -> list[Tile]:
    world, known = groups[0], sum(group["discovered"] for group in groups)
    return [
        Tile("The economy", f"{world['economy_index']:.1f}", "its index; above 50 it grows"),
        Tile("Rivals' launches so far", f"{world['competitor_total']:.2f}", "added to the quality required"),
        Tile("Surge in demand", f"×{world['surge_factor']:.2f}", "on the day's leads"),
        Tile("Groups known", f"{known} of {len(groups)}", "to the player"),
    ]
