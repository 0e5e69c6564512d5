"""Runs side by side: their charts, where they part, and where the money went."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from nicegui import ui

from ceosim.api import Refused, Simulation, format_money
from ceosim.api.app.folder import Folder, SavedRun
from ceosim.api.app.forms.form import labelled, text_field
from ceosim.api.app.forms.wording import words
from ceosim.api.app.frame import Visit, address, page
from ceosim.api.app.pieces import Line, TimeChart, box, card, chip, link, refusal_notice, series_colour, standing, text
from ceosim.api.app.whatif.changes import read_field
from ceosim.api.app.whatif.wording import short, signed
from ceosim.api.results import CompanyRow, Diff, Gap

MOST_RUNS = 8  # as many as there are colours

_DEEDS_SHOWN = 6
_CATEGORIES = {
    "subscription_payment": "Subscriptions",
    "lead_acquisition_cost": "Cost of leads",
    "research_project": "R&D projects",
    "group_research": "Group studies",
}


@page("/compare", "Side by side")
async def compare_page(visit: Visit) -> None:
    """Hold each run that the address names against the first."""
    folder, names = visit.folder, list(dict.fromkeys(visit.query.getlist("run")))
    if len(names) > MOST_RUNS:
        raise Refused(f"up to {MOST_RUNS} runs can be set side by side.")
    with box("card-head"):
        text("Side by side", tag="h1")
        text("Each run is held against the first.", "soft", "p")
    heads, adding, body = box("compared", "ul"), box("compare-fields"), box("stack")
    runs: list[SavedRun] = []
    series: list[Sequence[CompanyRow]] = []
    for name in names:
        with heads, box("card", "li") as head:
            link(name, address("/replay", run=name), "compared-name")
            try:
                run = await folder.run(name)
                series.append(await run.study(Simulation.series))
            except Refused as refusal:
                refusal_notice(folder.without_root(str(refusal)))
            else:
                head.style(f"--key: {series_colour(len(runs))}")
                runs.append(run)
                text(format_money(run.info["cash"]), "tile-value")
                chip(*standing(run.info))
            without = link("×", address("/compare", run=[other for other in names if other != name]), "remove")
            without.props["aria-label"] = f"Take out {name}"
    day = visit.number("day")
    with adding:
        if len(names) < MOST_RUNS:
            await _run_choice(folder, names)
        if len(runs) > 1:
            _day_choice(names, day)
    if runs:
        with body:
            _charts(runs, series)
            for other in runs[1:]:
                with card(f"{other.name} against {runs[0].name}") as place:
                    waiting = text("Reading both runs…", "soft")
                ui.timer(0, partial(_fill, place, waiting, runs[0], other, day), once=True)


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


def _day_choice(names: list[str], day: int | None) -> None:
    def go() -> None:
        if not field.value.strip():
            ui.navigate.to(address("/compare", run=names))
        elif (typed := read_field(field, {"type": "integer", "minimum": 0})) is not None:
            ui.navigate.to(address("/compare", run=names, day=int(typed)))

    with labelled("Count money through day"):
        field = text_field("Count money through day", "" if day is None else str(day), hint="the last in common")
        field.without_auto_validation().on("keydown.enter", go, args=[])


def _charts(runs: Sequence[SavedRun], series: Sequence[Sequence[Any]]) -> None:
    with card(), box("compare-charts"):
        for title, column in (("Cash", "cash"), ("Subscribers", "subscribers"), ("Monthly revenue", "mrr")):
            lines = [Line(run.name, [row[column] for row in rows]) for run, rows in zip(runs, series, strict=True)]
            TimeChart(title, lines, money=column != "subscribers")


async def _fill(place: ui.element, waiting: ui.element, first: SavedRun, other: SavedRun, day: int | None) -> None:
    def compare(path: Path, sim: Simulation) -> Diff:
        return sim.diff(path, day)

    try:
        path = await other.study(lambda _: other.folder.path(other.name))  # so both pass the gate of scored games
        found: Diff | Refused = await first.study(partial(compare, path))
    except Refused as refusal:
        found = refusal
    if place.is_deleted:
        return
    waiting.delete()
    with place:
        if isinstance(found, Refused):
            refusal_notice(first.folder.without_root(str(found)))
        else:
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
            (_CATEGORIES.get(row["category"] or "") or words(row["category"] or ""), row)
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
    """Bars to either side of zero, for what each row adds to the gap in cash or takes from it."""
    if not (rows := [(label, row) for label, row in rows if row["gap"]]):
        return
    largest = max(abs(row["gap"]) for _, row in rows)
    with box("stack"):
        text(title, tag="h3")
        with box("gaps", "table"), box(tag="tbody"):
            for label, row in rows:
                with box(tag="tr") as line:
                    text(label, tag="th").props("scope=row")
                    with box("gap-track", "td"):
                        box("good" if row["gap"] > 0 else "bad").style(f"width: {50 * abs(row['gap']) / largest:.1f}%")
                    text(signed(row["gap"]), "number", "td")
                line.props["title"] = f"{format_money(row['b'])} against {format_money(row['a'])}"
