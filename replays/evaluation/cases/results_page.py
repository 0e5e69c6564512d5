"""The results as one self-contained page."""

import textwrap
import unicodedata
from collections.abc import Mapping
from functools import partial
from itertools import accumulate
from typing import TYPE_CHECKING

from ceosim.replays.evaluation.cases import results_tables as topics
from ceosim.replays.evaluation.cases.panel import PEOPLE
from ceosim.replays.evaluation.cases.results import Results
from ceosim.replays.evaluation.cases.results_tables import MADE_UP_WARNING, METHODS, panel_name, tables
from ceosim.replays.evaluation.cases.validity import JudgeFit
from ceosim.replays.evaluation.statistics import Estimate
from ceosim.replays.output.pages import (
    MUTED,
    PALETTE,
    Section,
    bullets,
    chart,
    grid,
    legend,
    page,
    render,
    table,
    warning,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PAGE_KIND = "results of the review"

_CHART_INCHES = 4.0  # narrow enough that a phone hardly shrinks it
_LABEL_WIDTH = 38  # characters
_LINE_INCHES = 0.19


def results_page(results: Results) -> str:
    """The HTML of a review's results."""
    found = tables(results)
    charts = {
        topics.SOLVE_RATE: _solve_rate_charts(results),
        topics.JUDGE: _judge_charts(results),
        topics.CASH: _cash_charts(results),
    }
    sections = [
        _section(topic, charts.get(topic, []), [one for one in found if one.topic == topic])
        for topic in dict.fromkeys(one.topic for one in found)
    ]
    authors = {one.author for panel in results.panels for one in panel.authors}
    return page(
        "Results of the review",
        *([warning(MADE_UP_WARNING)] if results.made_up else []),
        *sections,
        *([Section("Remarks", bullets(results.remarks))] if results.remarks else []),
        kind=PAGE_KIND,
        subtitle=f"Cases: {results.cases}. Authors: {len(authors)}.",
    )


def _section(topic: str, charts: list[str], its_tables: list[topics.Table]) -> Section:
    body = render(
        __package__,
        "results_topic.html",
        method=METHODS[topic],
        charts=grid(*charts) if charts else "",
        tables=[(one.title, table(one.header, one.rows)) for one in its_tables],
    )
    return Section(topic, body)


def _solve_rate_charts(results: Results) -> list[str]:
    how = "Pooled" if results.pooled else "Per rating"
    return [
        _shares_chart(
            f"{how}, by {panel_name(panel.name, results)}",
            {one.author: one.solve_rate(results.pooled) for one in panel.authors},
            PALETTE[panel.model_labelled],
        )
        for panel in results.panels
    ]


def _judge_charts(results: Results) -> list[str]:
    scales = {"rubric": (1.0, 5.0), "checklist": (0.0, 1.0)}
    people = panel_name(PEOPLE, results)
    return [
        chart(
            f"{fit.measure.capitalize()}: {fit.judge}",
            partial(_draw_judge, fit, scales[fit.measure], people),
            width_inches=_CHART_INCHES,
        )
        for fit in results.judges_against_people
        if fit.measure in scales
    ]


def _cash_charts(results: Results) -> list[str]:
    charts = []
    for panel in results.panels:
        fits = [fit for fit in results.ratings_against_cash if fit.source == panel.name]
        if shares := {fit.measure: fit.ordered_rightly for fit in fits if fit.ordered_rightly}:
            caption = f"Pairs ordered rightly by {panel_name(panel.name, results)}"
            charts.append(_shares_chart(caption, shares, PALETTE[panel.model_labelled], chance=0.5))
    return charts


def _shares_chart(caption: str, shares: Mapping[str, Estimate], colour: str, chance: float | None = None) -> str:
    """Each name stands whole above its share, since a name that is cut short may look like another."""
    labels = [_wrapped(name) for name in shares]
    places = list(accumulate(len(lines) + 1 for lines in labels))

    def draw(axes: "Axes") -> None:
        for place, lines, share in zip(places, labels, shares.values(), strict=True):
            axes.text(0, place - 0.35, "\n".join(lines), verticalalignment="bottom")
            if share.low is not None and share.high is not None:
                axes.plot([share.low, share.high], [place, place], color=colour, alpha=0.35, linewidth=5)
            axes.plot([share.value], [place], "o", color=colour)
        if chance is not None:
            axes.axvline(chance, color=MUTED, linestyle="--", linewidth=1)
        axes.set(xlim=(-0.03, 1.03), ylim=(places[-1] + 0.7, 0.4), yticks=[])
        axes.spines["left"].set_visible(False)
        axes.xaxis.set_major_formatter("{x:.0%}")

    return chart(caption, draw, width_inches=_CHART_INCHES, height_inches=0.45 + _LINE_INCHES * places[-1])


def _wrapped(name: str) -> list[str]:
    is_wide = any(unicodedata.east_asian_width(letter) in "WF" for letter in name)
    return textwrap.wrap(name, _LABEL_WIDTH // 2 if is_wide else _LABEL_WIDTH)


def _draw_judge(fit: JudgeFit, scale: tuple[float, float], people: str, axes: "Axes") -> None:
    theirs, its = zip(*fit.points, strict=True)
    axes.plot(scale, scale, color=MUTED, linestyle="--", linewidth=1, label="the same score")
    axes.scatter(theirs, its, color=PALETTE[1], alpha=0.55, linewidths=0, label="an answer")
    if fit.slope is not None:
        centre = sum(theirs) / len(theirs)
        ends = min(theirs), max(theirs)
        line = [centre + fit.offset + fit.slope * (end - centre) for end in ends]
        axes.plot(ends, line, color=PALETTE[1], label=f"slope {fit.slope:.2f}")
    axes.set(xlabel=people, ylabel="judge")
    legend(axes)
