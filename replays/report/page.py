"""What the page holds, and in which order."""

import os
from collections.abc import Sequence
from pathlib import Path

from ceosim.domain.names import GROUPS
from ceosim.domain.notes.journal import HORIZON_DAYS
from ceosim.engine.errors import Refused
from ceosim.replays.output import pages
from ceosim.replays.output.pages import PALETTE, Markup, Section
from ceosim.replays.reading.scoring.wording import FORECAST_HEADER, forecast_rows
from ceosim.replays.report import charts, forks
from ceosim.replays.report import headlines as tables
from ceosim.replays.report.causes import why_section
from ceosim.replays.report.diary import diary
from ceosim.replays.report.fans import SavedWhatIf, read_what_if, what_if_sections
from ceosim.replays.report.subject import Subject
from ceosim.replays.run.run import Run

MAX_RUNS = len(PALETTE)

_KIND = "report"
_ON_QUALITY = (
    "The grey band is what a group's average lead requires: its lower edge at no cost, and its upper edge at the "
    "lead's whole budget. A plan below the band hardly sells to that lead at any price. Red ticks are competitor "
    "launches, taller for larger ones. The player could see neither."
)
_ON_FORECASTS = "Each dot is a forecast of cash with its 95% interval, drawn on the day that it was about."
_ON_THE_DIARY = "A call that only repeats a setting is left out, as are the tools that only read."
_ON_MEASURES = "As in ceosim score. The measures that read memos look for English words, not for meaning."


def write_report(path: Path, runs: Sequence[Run], what_ifs: Sequence[SavedWhatIf] = ()) -> None:
    """Write the HTML report of some runs and what-ifs."""
    if not 1 <= len(runs) <= MAX_RUNS:
        raise Refused(f"a report takes from 1 to {MAX_RUNS} runs, not {len(runs)}.")
    pages.check_page_path(path, _KIND)
    given = [what_ifs] if isinstance(what_ifs, str | os.PathLike | dict) else what_ifs
    results = [read_what_if(source) for source in given]
    names = [run.folder.resolve().name if run.folder else f"Run {number}" for number, run in enumerate(runs, 1)]
    subjects = [
        Subject(name if names.count(name) == 1 else str(run.folder), run.history)
        for name, run in zip(names, runs, strict=True)
    ]
    pages.write_page(path, _page(subjects, what_if_sections(results)))


def _page(runs: Sequence[Subject], what_ifs: Sequence[Section]) -> str:
    opening = []
    if len(runs) == 1:
        title, subtitle = runs[0].name, f"{runs[0].start.days:,}-day game, {tables.game(runs[0])}"
        if changes := forks.world_changes(runs[0]):
            opening.append(pages.warning(f"An experimenter changed this run's world: {changes}."))
        opening.append(tables.headlines(runs[0]))
        middle = _sections_of_one(runs[0])
    else:
        title, subtitle = f"{len(runs)} runs compared", ", ".join(run.name for run in runs)
        middle = _sections_of_several(runs)
    diaries = (diary(run, folded=len(runs) > 1) for run in runs)
    measures = pages.render(__package__, "measures.html", table=tables.measures(runs), runs=len(runs))
    return pages.page(
        title,
        *opening,
        *(section for section in middle if section.blocks),
        *what_ifs,
        Section("Decisions", pages.small_print(_ON_THE_DIARY), *diaries),
        Section("Behaviour", measures, pages.small_print(_ON_MEASURES)),
        kind=_KIND,
        subtitle=subtitle,
        extra_style=pages.render(__package__, "report.css"),
    )


def _sections_of_one(run: Subject) -> list[Section]:
    if not run.last_day:
        return []
    money = (
        charts.line("Cash", run, run.series.cash, "$"),
        charts.line("Monthly recurring revenue", run, run.series.total("mrr"), "$"),
        charts.costs("Running costs and income, a day", run),
        tables.books([run]),
    )
    sections = [Section("Money", pages.grid(*money)), why_section([run])]
    funnel = "Leads, sign-ups and departures, a day"
    if run.leading_groups() and not run.served_groups():
        unserved = pages.paragraph("No lead ever subscribed."), charts.funnel(funnel, run), tables.groups(run)
        sections.append(Section("Customers", *unserved))
    elif run.served_groups():
        customers = (
            charts.groups("Subscribers by group", run, "subscribers"),
            charts.groups("Monthly revenue by group", run, "mrr", "$"),
            charts.funnel(funnel, run),
            charts.market_shares("Subscribers as a share of the group's market (hidden)", run),
            charts.satisfaction("Subscribers' satisfaction (hidden; 0 is neutral)", run),
        )
        sections.append(Section("Customers", pages.grid(*customers), tables.groups(run)))
    quality = [chart for group in _main_groups(run) for chart in _quality(run, group)]
    projects = [tables.projects(run)] if run.projects else []
    sections.append(Section("Quality and competition", pages.grid(*quality), pages.small_print(_ON_QUALITY), *projects))
    return [*sections, Section("Forecasts", *_forecasts(run))]


def _sections_of_several(runs: Sequence[Subject]) -> list[Section]:
    played, parted = [run for run in runs if run.last_day], forks.forks_of(runs)
    money = (
        charts.lines("Cash", parted, lambda run: run.series.cash, "$"),
        charts.lines("Monthly recurring revenue", parted, lambda run: run.series.total("mrr"), "$"),
    )
    costs = [charts.costs(f"{run.name}: running costs and income, a day", run) for run in played]
    customers = [
        charts.lines("Subscribers", parted, lambda run: run.series.total("subscribers")),
        charts.lines("Leads so far", parted, lambda run: run.series.total("leads").cumsum()),
        *(
            charts.groups(f"{run.name}: subscribers by group", run, "subscribers")
            for run in played
            if run.served_groups()
        ),
    ]
    quality = [chart for run in played for chart in _quality(run, _main_groups(run)[0], f"{run.name}: ")]
    forecasts = [
        block for run in runs if forecast_rows(run.score) for block in (pages.heading(run.name), *_forecasts(run))
    ]
    return [
        Section("Standings", *forks.other_games_warning(runs), tables.standings(runs), forks.forks_list(parted)),
        Section("Money", pages.grid(*money), tables.books(runs), pages.grid(*costs)),
        why_section(runs),
        Section("Customers", pages.grid(*customers)),
        Section("Quality and competition", pages.grid(*quality), pages.small_print(_ON_QUALITY)),
        Section("Forecasts", *forecasts),
    ]


def _main_groups(run: Subject) -> list[int]:
    """The group that earned most, and the other that had most subscribers."""
    first, *others = run.leading_groups() or [0]
    peaks = run.series.by_group("subscribers").max(axis=0)
    return [first, *sorted(others, key=lambda group: -peaks[group])[:1]]


def _quality(run: Subject, group: int, prefix: str = "") -> list[Markup]:
    """Quality and the market may both rise manyfold, so the margin between them has a chart of its own."""
    return [
        charts.quality(f"{prefix}{run.group_title(group)}, quality", run, group),
        charts.quality(f"{prefix}{GROUPS[group]}, margin over the least required", run, group, as_margin=True),
    ]


def _forecasts(run: Subject) -> list[Markup]:
    if not (rows := forecast_rows(run.score)):
        return []
    drawn = [
        charts.forecasts(f"Made {days} days ahead", run, days)
        for days in HORIZON_DAYS.values()
        if any(day + days <= run.last_day for day in run.conduct.forecasts[days])
    ]
    return [pages.table(FORECAST_HEADER, rows), pages.grid(*drawn), pages.small_print(_ON_FORECASTS)]
