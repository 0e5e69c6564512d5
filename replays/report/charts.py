"""The report's charts. Each has days along the bottom."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ceosim.domain.names import GROUPS, PLANS, WEEK_DAYS
from ceosim.replays.output import pages
from ceosim.replays.output.pages import MUTED, PALETTE, Markup
from ceosim.replays.reading.series import INCOME, Column
from ceosim.replays.report.subject import Subject

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BLUE, ORANGE, GREEN, RED, PURPLE = PALETTE[:5]
RUNNING_COSTS = {
    "Compute": ("compute",),
    "Capacity": ("capacity",),
    "Operations": ("operations",),
    "Development": ("development",),
    "Advertising, leads": ("advertising", "lead_acquisition_cost"),
}
_GROUPS_DRAWN = 6
_INK = "#1b2330"


def by_day(
    caption: str, days: range, draw: "Callable[[Axes], object]", unit: str | None = "", columns: int = 3
) -> Markup:
    """With a `unit` of None, values are written as they are."""

    def framed(axes: "Axes") -> None:
        draw(axes)
        axes.set(xlim=(days.start, max(days.start + 1, days.stop - 1)), xlabel="Day")
        axes.locator_params(axis="x", integer=True)
        axes.locator_params(axis="y", nbins=6)
        if unit is not None:
            _label_briefly(axes, unit)
        pages.legend(axes, columns)

    return pages.chart(caption, framed, height_inches=3.5)


def lines(caption: str, runs: Sequence[Subject], figure: Callable[[Subject], Column], unit: str = "") -> Markup:
    """One figure of each run. A single run gets the marks of its competitor and its R&D."""

    def draw(axes: "Axes") -> None:
        for run, colour in zip(runs, PALETTE, strict=False):
            values = figure(run)
            axes.plot(values, color=colour, label=run.name if len(runs) > 1 else None)
            if run.score.outcome == "bankrupt":
                axes.plot(run.last_day, values[-1], "X", color=colour, clip_on=False)
        if len(runs) == 1:
            axes.fill_between(range(len(values)), values, color=BLUE, alpha=0.08, linewidth=0)
            _mark_events(axes, runs[0])

    return by_day(caption, range(max(run.series.days for run in runs)), draw, unit)


def costs(caption: str, run: Subject) -> Markup:
    """A chart of a run's costs."""

    def draw(axes: "Axes") -> None:
        edges, floor = _week_edges(run), _weekly(run, np.zeros(run.series.days))
        for (label, categories), colour in zip(RUNNING_COSTS.items(), PALETTE, strict=False):
            if (spent := _weekly(run, -run.series.booked(*categories))).any():
                axes.stairs(floor + spent, edges, baseline=floor, fill=True, color=colour, alpha=0.85, label=label)
                floor = floor + spent
        income = _weekly(run, run.series.booked(*INCOME))
        axes.stairs(income, edges, baseline=None, color=_INK, linewidth=1.5, label="Income")

    return by_day(caption, range(run.series.days), draw, "$")


def groups(caption: str, run: Subject, figure: str, unit: str = "") -> Markup:
    """Small charts of one daily measure, a group in each."""

    def draw(axes: "Axes") -> None:
        values, drawn = run.series.by_group(figure), _group_colours(run)
        layers = {GROUPS[group]: values[:, group] for group in drawn}
        if rest := run.served_groups()[_GROUPS_DRAWN:]:
            layers[f"{len(rest)} more"] = values[:, rest].sum(axis=1)
        colours = (*drawn.values(), MUTED)
        axes.stackplot(range(len(values)), *layers.values(), labels=layers, colors=colours, alpha=0.85, linewidth=0)

    return by_day(caption, range(run.series.days), draw, unit, columns=4)


def funnel(caption: str, run: Subject) -> Markup:
    """A chart of what became of a run's leads."""

    def draw(axes: "Axes") -> None:
        total = run.series.total
        flows = total("leads"), total("sign_ups"), total("cancellations") + total("lost_accounts")
        for flow, label, colour in zip(flows, ("Leads", "Sign-ups", "Departures"), (MUTED, GREEN, RED), strict=True):
            axes.stairs(_weekly(run, flow), _week_edges(run), baseline=None, color=colour, linewidth=1.8, label=label)

    return by_day(caption, range(run.series.days), draw)


def satisfaction(caption: str, run: Subject) -> Markup:
    """Small charts of satisfaction, a group in each."""

    def draw(axes: "Axes") -> None:
        has_a_view = run.series.by_group("subscribers") > run.series.by_group("sign_ups")  # not all joined that day
        values = np.where(has_a_view, run.series.by_group("satisfaction"), np.nan)
        for group, colour in _group_colours(run).items():
            axes.plot(values[:, group], color=colour, linewidth=1.4, label=GROUPS[group])
        axes.axhline(0, color=MUTED, linewidth=1)

    return by_day(caption, range(run.series.days), draw, None, columns=4)


def quality(caption: str, run: Subject, group: int) -> Markup:
    """A chart of quality for one group."""

    def draw(axes: "Axes") -> None:
        series, days = run.series, range(run.series.days)
        floor = np.where(series.known[:, group], series.by_group("quality_floor")[:, group], np.nan)
        ceiling = floor + run.figures.groups[group].quality_span[0]
        axes.fill_between(days, floor, ceiling, color=MUTED, alpha=0.45, linewidth=0, label="Required")
        base = np.where(series.known[:, group], series.by_group("quality")[:, group], np.nan)
        factors = np.array([tier.quality_factor for tier in run.figures.model_tiers])[series.model_tiers - 1]
        alike: dict[bytes, list[int]] = {}
        for plan in range(len(PLANS)):
            alike.setdefault(factors[:, plan].tobytes(), []).append(plan)
        for plans in alike.values():
            label, colour = f"Plan {', '.join(PLANS[plan] for plan in plans)}", (BLUE, GREEN, ORANGE)[plans[0]]
            axes.plot(days[1:], (base * factors[:, plans[0]])[1:], color=colour, linewidth=1.5, label=label)
        _mark_events(axes, run)

    return by_day(caption, range(run.series.days), draw, None)


def forecasts(caption: str, run: Subject, horizon_days: int) -> Markup:
    """Each forecast stands on the day that it is about."""
    cash = run.conduct.cash_by_day
    due = [(day + horizon_days, made) for day, made in run.conduct.forecasts[horizon_days].items()]
    due = [(day, made) for day, made in due if day < len(cash)]

    def draw(axes: "Axes") -> None:
        for inside, label, colour in ((True, "Held the outcome", BLUE), (False, "Missed it", RED)):
            if some := [(day, made) for day, made in due if (made.lower <= cash[day] <= made.upper) == inside]:
                days, points, lows, highs = zip(*((d, m.point, m.lower, m.upper) for d, m in some), strict=True)
                axes.vlines(days, lows, highs, color=colour, alpha=0.35, linewidth=2.5)
                axes.plot(days, points, "o", markersize=2.8, color=colour, label=label)
        axes.plot(cash, color=_INK, linewidth=1.3, label="Cash")
        # One wild interval must not flatten the rest.
        reach = max(max(cash) - min(cash), abs(max(cash)) / 2, 1)
        low, high = axes.get_ylim()
        axes.set_ylim(max(low, min(cash) - reach), min(high, max(cash) + reach))

    return by_day(caption, range(run.series.days), draw, "$")


def _group_colours(run: Subject) -> dict[int, str]:
    """The six groups known from the start have the same colour in every run. Others take what is left."""
    drawn = sorted(run.served_groups()[:_GROUPS_DRAWN])
    own = {group: PALETTE[group] for group in drawn if not GROUPS[group].startswith("D_")}
    spare = (colour for colour in reversed(PALETTE) if colour not in own.values())
    return {group: own.get(group) or next(spare) for group in drawn}


def _mark_events(axes: "Axes", run: Subject) -> None:
    if run.launches:
        days, sizes = np.array(run.launches).T
        heights = 0.015 + 0.085 * sizes / (sizes.max() or 1)
        along_the_foot = axes.get_xaxis_transform()
        axes.vlines(days, 0, heights, transform=along_the_foot, color=RED, linewidth=1, label="Competitor launch")
    finished = [started.project.due_day for _, started in run.projects if started.project.due_day <= run.last_day]
    for number, day in enumerate(finished):
        axes.axvline(day, color=PURPLE, linestyle=":", linewidth=1.2, label=None if number else "R&D finished")


def _label_briefly(axes: "Axes", unit: str) -> None:
    """Three digits, unless ticks would then read the same."""
    low, high = axes.get_ylim()
    if max(abs(low), abs(high)) < 0.1:  # nothing but zeros
        low, high = axes.set_ylim(0, 1)
    if high - low > 0.06 * max(abs(low), abs(high)):
        axes.yaxis.set_major_formatter(lambda value, _: pages.short_number(value, unit))
    else:
        axes.yaxis.set_major_formatter(lambda value, _: f"{'-' if value < 0 else ''}{unit}{abs(value):,.0f}")


def _week_edges(run: Subject) -> Column:
    return np.append(np.arange(0, run.last_day, WEEK_DAYS), run.last_day).astype(float)


def _weekly(run: Subject, daily: Column) -> Column:
    """The mean a day in each week, so that a short last week is no dip. Day 0 counts towards the first."""
    edges = _week_edges(run).astype(int)
    totals = daily.cumsum()[edges]
    totals[0] = 0
    return np.asarray(np.diff(totals) / np.diff(edges))
