"""Runs side by side: their charts, where they part, and where the money went."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from nicegui import ui

from ceosim.api import Refused, Simulation, format_money
from ceosim.api.app.folder import Folder, SavedRun
from ceosim.api.app.forms.form import labelled, text_field
from ceosim.api.app.forms.wording import CATEGORY_TITLES, words
from ceosim.api.app.frame import Visit, address, page
from ceosim.api.app.pieces import (
    Line,
    TimeChart,
    box,
    button,
    card,
    chip,
    link,
    refusal_notice,
    series_colour,
    standing,
    text,
)
from ceosim.api.app.whatif.changes import read_field
from ceosim.api.app.whatif.long_work import reading
from ceosim.api.app.whatif.wording import short, signed
from ceosim.api.results import CompanyRow, Diff, Gap

MOST_RUNS = 8  # as many as there are colours

_DEEDS_SHOWN = 6
_SHARE_WORTH_A_BAR = 0.005  # of the largest gap


@page("/compare", "Side by side")
async def compare_page(visit: Visit) -> None:
    """Hold each run that the address names against the first."""
    folder, names = visit.folder, list(dict.fromkeys(visit.query.getlist("run")))
    if len(names) > MOST_RUNS:
        raise Refused(f"up to {MOST_RUNS} runs can be set side by side.")
    with box("card-head"):
        text("Side by side", tag="h1")
        text("Each run is held against the first.", "soft", "p")
    runs: list[SavedRun] = []
    series: list[Sequence[CompanyRow]] = []
    refused: dict[str, str] = {}
    with reading():
        for name in names:
            try:
                run = await folder.run(name)
                series.append(await run.remembered(_series, hidden=True))
                runs.append(run)
            except Refused as refusal:
                refused[name] = folder.explained(refusal)
    # A finished game has reached every day.
    in_play = [rows[-1]["day"] for run, rows in zip(runs, series, strict=True) if not run.info["outcome"]]
    last_day = min(in_play, default=max((rows[-1]["day"] for rows in series), default=0))
    day = last_day if (asked := visit.number("day")) is None else min(asked, last_day)
    series = [rows[: day + 1] for rows in series]
    with box("compared", "ul"):
        for index, (run, rows) in enumerate(zip(runs, series, strict=True)):
            with _head(run.name, names).style(f"--key: {series_colour(index)}"):
                text(format_money(rows[-1]["cash"]), "tile-value")
                with box("cluster"):
                    if rows[-1]["day"] != run.info["day"]:
                        text(f"on day {rows[-1]['day']}", "soft")
                    chip(*standing(run.info))
        for name, cause in refused.items():
            with _head(name, names):
                refusal_notice(cause)
    with box("compare-fields"):
        if len(runs) > 1:
            _day_choice(names, day, last_day)
        if len(names) < MOST_RUNS:
            await _run_choice(folder, names)
    if runs:
        _charts(runs, series)
    for other in runs[1:]:
        ui.timer(0, partial(_fill, card(f"{other.name} against {runs[0].name}"), runs[0], other, day), once=True)


def _series(sim: Simulation) -> Sequence[CompanyRow]:
    return sim.series()


def _head(name: str, names: list[str]) -> ui.element:
    with box("card", "li") as head:
        link(name, address("/replay", run=name), "compared-name")
        without = link("×", address("/compare", run=[other for other in names if other != name]), "remove")
        without.props["aria-label"] = f"Take out {name}"
    return head


async def _run_choice(folder: Folder, names: list[str]) -> None:
    listed = await folder.listing()
    offered = [row["name"] for row in listed if row["info"] and not row["info"]["sealed"] and row["name"] not in names]
    if offered:
        with labelled("Add a run"):
            choice = ui.select(offered, with_input=True).props("outlined dense options-dense behavior=menu")
            choice.classes("field").props["aria-label"] = "Add a run"
            choice.on_value_change(lambda: ui.navigate.to(address("/compare", run=[*names, choice.value])))
    elif len(names) < 2:
        text("This folder has no other run to compare. Ask what if, and keep the result as a branch.", "soft", "p")


def _day_choice(names: list[str], day: int, last_day: int) -> None:
    def go() -> None:
        if (typed := read_field(field, {"type": "integer", "minimum": 0, "maximum": last_day})) is not None:
            ui.navigate.to(address("/compare", run=names, day=int(typed)))

    with labelled("Up to day"):
        field = text_field("Up to day", str(day)).without_auto_validation().props("inputmode=numeric")
        with field.on("keydown.enter", go, args=[]).add_slot("after"):
            button("Show", go)


def _charts(runs: Sequence[SavedRun], series: Sequence[Sequence[Any]]) -> None:
    with card(), box("compare-charts"):
        for title, column in (("Cash", "cash"), ("Subscribers", "subscribers"), ("Monthly revenue", "mrr")):
            lines = [Line(run.name, [row[column] for row in rows]) for run, rows in zip(runs, series, strict=True)]
            TimeChart(title, lines, money=column != "subscribers")


async def _fill(place: ui.element, first: SavedRun, other: SavedRun, day: int) -> None:
    with place:
        try:
            with reading():
                # In this way both runs pass the gate of scored games.
                path = await other.study(lambda _: other.folder.path(other.name))
                found = await first.study(lambda sim: sim.diff(path, min(day, max(sim.day, other.info["day"]))))
        except Refused as refusal:
            if not place.is_deleted:
                refusal_notice(first.folder.explained(refusal))
        else:
            if not place.is_deleted:
                _difference(found, first.name, other.name)


def _difference(found: Diff, first: str, other: str) -> None:
    gap, day = found["cash"]["gap"], found["day"]
    standing = f"{short(abs(gap))} {'less' if gap < 0 else 'more'} cash" if gap else "the same cash"
    text(f"On day {day}, {other} has {standing}.", "effect", "p")
    with box("grid").style("--cell: 19rem; gap: 2rem"):
        with box("stack parting"):
            text("Where they part", tag="h3")
            _parting(found, first, other)
        categories = [
            (CATEGORY_TITLES.get(row["category"] or "") or words(row["category"] or ""), row)
            for row in found["by_category"]
        ]
        _gaps("Where the money went", categories)
        _gaps("By group", [(row["group"] or "Whole company", row) for row in found["by_group"]])


def _parting(found: Diff, first: str, other: str) -> None:
    if parting := found["parting"]:
        with box(tag="p"):
            text("Different things were first done on ", tag="span")
            link(f"day {parting['day']}", address("/replay", run=other, day=parting["day"]))
            text(".", tag="span")
        for name, deeds in ((first, parting["only_a"]), (other, parting["only_b"])):
            if deeds:
                with box("deeds"):
                    text(f"Only in {name}", "soft")
                    for deed in deeds[:_DEEDS_SHOWN]:
                        text(f"{deed:.200}", "code")
                    if len(deeds) > _DEEDS_SHOWN:
                        text(f"and {len(deeds) - _DEEDS_SHOWN:,} more", "soft")
    else:
        text(f"The same was done in both, through day {found['day']}.", tag="p")
    if (day := found["first_different_day"]) is not None:
        text(f"Their worlds first differ at the close of day {day}.", "soft", "p")


def _gaps(title: str, rows: Sequence[tuple[str, Gap]]) -> None:
    """Bars to either side of zero, for what each row adds to the gap in cash or takes from it. The largest lead."""
    largest = max((abs(row["gap"]) for _, row in rows), default=0)
    if not largest:
        return
    shown = [(label, row["gap"]) for label, row in rows if abs(row["gap"]) >= _SHARE_WORTH_A_BAR * largest]
    if rest := round(sum(row["gap"] for _, row in rows[len(shown) :]), 2):
        shown.append(("All others", rest))
    with box("stack"):
        text(title, tag="h3")
        with box("gaps", "table"), box(tag="tbody"):
            for label, gap in shown:
                with box(tag="tr"):
                    text(label, tag="th").props("scope=row")
                    with box("gap-track", "td"):
                        box("good" if gap > 0 else "bad").style(f"width: {50 * abs(gap) / largest:.1f}%")
                    text(signed(gap), "number", "td")
