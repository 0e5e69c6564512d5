"""The report's charts. Each has days along the bottom."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ceosim.domain.causes.blame import CAUSES
from ceosim.domain.names import GROUPS, MONTH_DAYS, PLANS, WEEK_DAYS
from ceosim.replays.output import pages
from ceosim.replays.output.labels import counted
from ceosim.replays.output.money import telling_apart
from ceosim.replays.output.pages import INK, MUTED, PALETTE, Markup
from ceosim.replays.reading.series import INCOME, Column
from ceosim.replays.reading.why import Loss
from ceosim.replays.report.forks import Fork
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
_PLAN_LINES = (BLUE, ()), (GREEN, (4, 2)), (ORANGE, (1.5, 1.5))  # dashed, so that each shows where they overlap
_CAUSE_COLOURS = {"attrition": MUTED} | dict(zip(CAUSES, PALETTE, strict=False))  # rivals are red, as launches are
_THINNEST_LAYER = 0.01
_FOOT, _TOP = 0.0, 0.98  # as shares of a chart's height


def by_day(caption: str, days: range, draw: "Callable[[Axes], object]", unit: str | None = "") -> Markup:
    """A chart with days along the bottom. With a `unit` of None, values are written as they are."""

    def framed(axes: "Axes") -> None:
        draw(axes)
        axes.set(xlim=(days.start, max(days.start + 1, days.stop - 1)), xlabel="Day")
        axes.locator_params(axis="x", integer=True, nbins=6)
        axes.locator_params(axis="y", nbins=6)
        if unit is not None:
            if max(map(abs, axes.get_ylim())) < 0.1:  # nothing but zeros
                axes.set_ylim(0, 1)
            pages.brief_ticks(axes.yaxis, unit)
        pages.legend(axes)

    return pages.chart(caption, framed)


def line(caption: str, run: Subject, values: Column, unit: str = "") -> Markup:
    """One daily figure of a run, with its peak and the marks of its competitor and its R&D."""

    def draw(axes: "Axes") -> None:
        axes.plot(values, color=BLUE)
        axes.fill_between(range(len(values)), values, color=BLUE, alpha=0.08, linewidth=0)
        if (day := int(values.argmax())) and values[day] > values[-1]:
            peak = telling_apart([values[day], values[-1]], unit)(values[day])
            axes.plot(day, values[day], "o", color=BLUE, label=f"Peak of {peak} on day {day}")
        if run.score.outcome == "bankrupt":
            axes.plot(run.last_day, values[-1], "X", color=INK, markersize=8, clip_on=False, label="Bankrupt")
        _mark_events(axes, run)

    return by_day(caption, range(run.series.days), draw, unit)


def lines(caption: str, forks: Sequence[Fork], figure: Callable[[Subject], Column], unit: str = "") -> Markup:
    """One daily figure of several runs. A past that they share has the colour of the first."""
    runs = [forks[0].nearest, *(fork.run for fork in forks)]

    def draw(axes: "Axes") -> None:
        for place, (run, colour) in enumerate(zip(runs, PALETTE, strict=False)):
            axes.plot(figure(run), color=colour, label=run.name, zorder=2.4 - place / 100)
        parted = [(fork.run, fork.parting.day) for fork in forks if fork.parting and fork.same_start]
        broke = [(run, run.last_day) for run in runs if run.score.outcome == "bankrupt"]
        for label, marker, days in (("Where a run parts", "D", parted), ("Bankrupt", "X", broke)):
            if points := [(day, figure(run)[min(day, run.last_day)]) for run, day in days]:
                axes.plot(*zip(*points, strict=True), marker, color=INK, clip_on=False, zorder=3, label=label)

    return by_day(caption, range(max(run.series.days for run in runs)), draw, unit)


def costs(caption: str, run: Subject) -> Markup:
    """A run's costs against its income. A long run's are by the month, since bills make some weeks far richer."""

    def draw(axes: "Axes") -> None:
        edges = _period_edges(run, MONTH_DAYS if run.last_day >= 4 * MONTH_DAYS else WEEK_DAYS)
        floor = np.zeros(len(edges) - 1)
        for (label, categories), colour in zip(RUNNING_COSTS.items(), PALETTE, strict=False):
            if (spent := _means(-run.series.booked(*categories), edges)).any():
                axes.stairs(floor + spent, edges, baseline=floor, fill=True, color=colour, label=label)
                floor = floor + spent
        income = _means(run.series.booked(*INCOME), edges)
        axes.stairs(income, edges, baseline=None, color=INK, linewidth=1.5, label="Income")

    return by_day(caption, range(run.series.days), draw, "$")


def groups(caption: str, run: Subject, figure: str, unit: str = "") -> Markup:
    """One daily measure, stacked by group. The smallest groups share one layer."""

    def draw(axes: "Axes") -> None:
        values = run.series.by_group(figure)
        is_visible = values.max(axis=0) >= _THINNEST_LAYER * values.sum(axis=1).max()
        drawn = {group: colour for group, colour in _group_colours(run).items() if is_visible[group]}
        layers = {GROUPS[group]: values[:, group] for group in drawn}
        if rest := [group for group in run.served_groups() if group not in drawn]:
            layers[counted(len(rest), "other group")] = values[:, rest].sum(axis=1)
        colours = (*drawn.values(), MUTED)
        axes.stackplot(range(len(values)), *layers.values(), labels=layers, colors=colours, linewidth=0)

    return by_day(caption, range(run.series.days), draw, unit)


def market_shares(caption: str, run: Subject) -> Markup:
    """How much of its market each of the largest groups' subscribers fill."""

    def draw(axes: "Axes") -> None:
        shares = 100 * run.series.by_group("subscribers") / run.market.sizes.clip(min=1)
        for group, colour in _group_colours(run).items():
            label = f"{GROUPS[group]} (of {run.market.sizes[-1, group]:,.0f})"
            axes.plot(shares[:, group], color=colour, linewidth=1.4, label=label)
        axes.yaxis.set_major_formatter("{x:g}%")

    return by_day(caption, range(run.series.days), draw, None)


def funnel(caption: str, run: Subject) -> Markup:
    """A chart of what became of a run's leads."""

    def draw(axes: "Axes") -> None:
        total, edges = run.series.total, _period_edges(run, WEEK_DAYS)
        flows = total("leads"), total("sign_ups"), total("cancellations") + total("lost_accounts")
        for flow, label, colour in zip(flows, ("Leads", "Sign-ups", "Departures"), (MUTED, GREEN, RED), strict=True):
            axes.stairs(_means(flow, edges), edges, baseline=None, color=colour, linewidth=1.8, label=label)
        _mark_surges(axes, run)

    return by_day(caption, range(run.series.days), draw)


def losses(caption: str, run: Subject, rows: Sequence[Loss]) -> Markup:
    """Lost customers a day, stacked by cause. Each cause has the same colour in every chart."""

    def draw(axes: "Axes") -> None:
        edges, daily = _period_edges(run, WEEK_DAYS), {cause: np.zeros(run.series.days) for cause in CAUSES}
        for row in rows:
            daily[row["cause"]][row["day"]] += row["count"]
        floor = np.zeros(len(edges) - 1)
        for cause, colour in _CAUSE_COLOURS.items():
            if (lost := _means(daily[cause], edges)).any():
                axes.stairs(floor + lost, edges, baseline=floor, fill=True, color=colour, label=cause.capitalize())
                floor = floor + lost

    return by_day(caption, range(run.series.days), draw)


def satisfaction(caption: str, run: Subject) -> Markup:
    """The mean satisfaction in each of the largest groups."""

    def draw(axes: "Axes") -> None:
        has_a_view = run.series.by_group("subscribers") > run.series.by_group("sign_ups")  # not all joined that day
        values = np.where(has_a_view, run.series.by_group("satisfaction"), np.nan)
        for group, colour in _group_colours(run).items():
            axes.plot(values[:, group], color=colour, linewidth=1.4, label=GROUPS[group])
        axes.axhline(0, color=MUTED, linewidth=1)

    return by_day(caption, range(run.series.days), draw, None)


def quality(caption: str, run: Subject, group: int, *, as_margin: bool = False) -> Markup:
    """Each plan's quality for a group, against what it requires. As a margin, the least that it requires is zero."""

    def draw(axes: "Axes") -> None:
        days, market = range(run.series.days), run.market
        floor, ceiling = market.quality_floors[:, group], market.quality_ceilings[:, group]
        zero = floor if as_margin else 0
        base = np.where(run.series.known[:, group], run.series.by_group("quality")[:, group], np.nan)
        alike: dict[bytes, list[int]] = {}
        for plan in range(len(PLANS)):
            alike.setdefault(market.plan_factors[1:, plan].tobytes(), []).append(plan)
        for plans in alike.values():
            label = f"{'Plans' if plans[1:] else 'Plan'} {', '.join(PLANS[plan] for plan in plans)}"
            delivered = base * market.plan_factors[:, plans[0]] - zero
            colour, dashes = _PLAN_LINES[plans[0]]
            axes.plot(days[1:], delivered[1:], color=colour, dashes=dashes, label=label)
        axes.plot(days, floor - zero, color=INK, linewidth=1.8, label="Required at no cost")
        band = floor - zero, ceiling - zero
        axes.fill_between(days, *band, color=MUTED, alpha=0.45, linewidth=0, label="Required, up to the whole budget")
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
        axes.plot(cash, color=INK, linewidth=1.3, label="Cash")
        # One wild interval must not flatten the rest.
        reach = max(max(cash) - min(cash), abs(max(cash)) / 2, 1)
        low, high = axes.get_ylim()
        axes.set_ylim(max(low, min(cash) - reach), min(high, max(cash) + reach))

    return by_day(caption, range(run.series.days), draw, "$")


def _group_colours(run: Subject) -> dict[int, str]:
    """The largest groups' colours. The six known from the start keep theirs in every run, and others take the rest."""
    drawn = sorted(run.largest_groups()[: len(PALETTE)])
    own = {group: PALETTE[group] for group in drawn if not GROUPS[group].startswith("D_")}
    spare = (colour for colour in reversed(PALETTE) if colour not in own.values())
    return {group: own.get(group) or next(spare) for group in drawn}


def _mark_events(axes: "Axes", run: Subject) -> None:
    """Launches and R&D are marked along the edges, in room of their own, so that they hide no line."""
    edges = axes.get_xaxis_transform()
    low, high = axes.get_ylim()
    finished = [started.project.due_day for _, started in run.projects if started.project.due_day <= run.last_day]
    room = 0.05 * (high - low)
    axes.set_ylim(low - room * bool(run.launches), high + room * bool(finished))
    if run.launches:
        days, sizes = np.array(run.launches).T
        axes.vlines(days, _FOOT, 0.015 + 0.06 * sizes / (sizes.max() or 1), transform=edges, color=RED, linewidth=1)
        axes.plot([], [], "|", color=RED, label="Competitor launch")
    if finished:
        tops = [_TOP] * len(finished)
        axes.plot(finished, tops, "v", transform=edges, color=PURPLE, markersize=4, label="R&D finished")
    for number, day in enumerate(sorted({day for day, _ in run.deeds.world_changes})):
        axes.axvline(day, color=MUTED, linestyle="--", linewidth=1.2, label=None if number else "World changed")


def _mark_surges(axes: "Axes", run: Subject) -> None:
    """A day's leads are drawn from the day before to that day, and so is a surge."""
    turns = np.flatnonzero(np.diff(run.market.surge_factors != 1, append=False))
    for number, (before, last) in enumerate(zip(turns[::2], turns[1::2], strict=True)):
        axes.axvspan(before, last, color=ORANGE, alpha=0.25, linewidth=0, label=None if number else "Demand surge")


def _period_edges(run: Subject, period_days: int) -> Column:
    """Periods are counted back from the last day, since a short last one could miss the bills and look like a fall."""
    return np.append(0, np.arange(run.last_day, 0, -period_days)[::-1]).astype(float)


def _means(daily: Column, edges: Column) -> Column:
    """The mean a day in each period. Day 0 counts towards the first."""
    totals = daily.cumsum()[edges.astype(int)]
    totals[0] = 0
    return np.asarray(np.diff(totals) / np.diff(edges))
