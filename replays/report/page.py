"""What the page holds, and in which order."""

from collections.abc import Sequence
from pathlib import Path

from ceosim.domain.names import GROUPS
from ceosim.domain.notes.journal import HORIZON_DAYS
from ceosim.engine.errors import Refused
from ceosim.replays.output import pages
from ceosim.replays.output.pages import PALETTE, Markup, Section
from ceosim.replays.reading.scoring.wording import FORECAST_HEADER, forecast_rows
from ceosim.replays.report import charts
from ceosim.replays.report import headlines as tables
from ceosim.replays.report.diary import STYLE, diary
from ceosim.replays.report.fans import what_if_section
from ceosim.replays.report.subject import Subject
from ceosim.replays.run.run import Run
from ceosim.replays.whatif.result import WhatIf

MAX_RUNS = len(PALETTE)

_QUALITY_CHARTS = 2
_QUALITY_NOTE = (
    "The grey band is what a group's average lead requires: its lower edge at no cost, and its upper edge at the "
    "lead's whole budget. A plan below the band hardly sells to that lead at any price. Red ticks are competitor "
    "launches, taller for larger ones. The player could see neither."
)
_FORECAST_NOTE = "Each dot is a forecast of cash with its 95% interval, drawn on the day that it was about."
_DIARY_NOTE = "A call that only repeats a setting is left out, as are the tools that only read."
_MEASURES = '<div style="max-width: calc(22rem + {1} * 14rem)">{0}</div>'
_MEASURES_NOTE = "As in ceosim score. The measures that read memos look for English words, not for meaning."


def write_report(path: Path, runs: Sequence[Run], what_ifs: Sequence[WhatIf] = ()) -> None:
    """Write the HTML report of some runs and what-ifs."""
    if not 1 <= len(runs) <= MAX_RUNS:
        raise Refused(f"a report takes from 1 to {MAX_RUNS} runs, not {len(runs)}.")
    names = [run.folder.resolve().name if run.folder else f"Run {number}" for number, run in enumerate(runs, 1)]
    subjects = [
        Subject(name if names.count(name) == 1 else str(run.folder), run.history)
        for name, run in zip(names, runs, strict=True)
    ]
    pages.write_page(path, _page(subjects, [what_if_section(result) for result in what_ifs]))


def _page(runs: Sequence[Subject], what_ifs: Sequence[Section]) -> str:
    opening: Section | Markup
    if len(runs) == 1:
        title, subtitle = runs[0].name, f"{runs[0].start.days:,}-day game, {tables.game(runs[0])}"
        opening, middle = tables.headlines(runs[0]), _sections_of_one(runs[0])
    else:
        title, subtitle = f"{len(runs)} runs compared", ", ".join(run.name for run in runs)
        opening, middle = _standings(runs), _sections_of_several(runs)
    decisions = Section("Decisions", pages.note(_DIARY_NOTE), *(diary(run, folded=len(runs) > 1) for run in runs))
    behaviour = Section(
        "Behaviour", Markup(_MEASURES).format(tables.measures(runs), len(runs)), pages.note(_MEASURES_NOTE)
    )
    sections = [*(section for section in middle if section.blocks), *what_ifs, decisions, behaviour]
    return pages.page(title, opening, *sections, kind="report", subtitle=subtitle, extra_style=STYLE)


def _standings(runs: Sequence[Subject]) -> Section:
    blocks = [tables.standings(runs)]
    if len({bytes(run.start.scenario) for run in runs}) > 1 or len({run.start.rules_version for run in runs}) > 1:
        blocks.append(pages.warning("These runs differ in their rules or scenario, so they are not the same game."))
    return Section("Standings", *blocks)


def _money_lines(runs: Sequence[Subject]) -> list[Markup]:
    return [
        charts.lines("Cash", runs, lambda run: run.series.cash, "$"),
        charts.lines("Monthly recurring revenue", runs, lambda run: run.series.total("mrr"), "$"),
    ]


def _sections_of_one(run: Subject) -> list[Section]:
    if not run.last_day:
        return []
    costs = charts.costs("Running costs and income, a day", run)
    sections = [Section("Money", pages.grid(*_money_lines([run]), costs, tables.books([run])))]
    if run.leading_groups() and not run.served_groups():
        sections.append(Section("Customers", pages.paragraph("No lead ever subscribed."), tables.groups(run)))
    elif run.served_groups():
        customers = (
            charts.groups("Subscribers by group", run, "subscribers"),
            charts.groups("Monthly revenue by group", run, "mrr", "$"),
            charts.funnel("Leads, sign-ups and departures, a day", run),
            charts.satisfaction("Subscribers' satisfaction (hidden; 0 is neutral)", run),
        )
        sections.append(Section("Customers", pages.grid(*customers), tables.groups(run)))
    quality = [_quality(run, group) for group in run.leading_groups()[:_QUALITY_CHARTS] or [0]]
    projects = [tables.projects(run)] if run.projects else []
    sections.append(Section("Quality and competition", pages.grid(*quality), pages.note(_QUALITY_NOTE), *projects))
    return [*sections, Section("Forecasts", *_forecasts(run))]


def _sections_of_several(runs: Sequence[Subject]) -> list[Section]:
    played = [run for run in runs if run.last_day]
    costs = [charts.costs(f"{run.name}: running costs and income, a day", run) for run in played]
    customers = [
        charts.lines("Subscribers", runs, lambda run: run.series.total("subscribers")),
        charts.lines("Leads so far", runs, lambda run: run.series.total("leads").cumsum()),
        *(charts.groups(f"{run.name}: by group", run, "subscribers") for run in played if run.served_groups()),
    ]
    quality = [_quality(run, (run.leading_groups() or [0])[0], f"{run.name}: ") for run in played]
    forecasts = [
        block
        for run in runs
        if forecast_rows(run.score)
        for block in (Markup("<h3>{}</h3>").format(run.name), *_forecasts(run))
    ]
    return [
        Section("Money", pages.grid(*_money_lines(runs)), tables.books(runs), pages.grid(*costs)),
        Section("Customers", pages.grid(*customers)),
        Section("Quality and competition", pages.grid(*quality), pages.note(_QUALITY_NOTE)),
        Section("Forecasts", *forecasts),
    ]


def _quality(run: Subject, group: int, prefix: str = "") -> Markup:
    return charts.quality(f"{prefix or 'Quality for '}{GROUPS[group]}, {run.figures.groups[group].name}", run, group)


def _forecasts(run: Subject) -> list[Markup]:
    if not (rows := forecast_rows(run.score)):
        return []
    drawn = [
        charts.forecasts(f"Made {days} days ahead", run, days)
        for days in HORIZON_DAYS.values()
        if any(day + days <= run.last_day for day in run.conduct.forecasts[days])
    ]
    return [pages.table(FORECAST_HEADER, rows), pages.grid(*drawn), pages.note(_FORECAST_NOTE)]
