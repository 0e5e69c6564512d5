"""The audit's charts."""

from itertools import cycle, islice
from typing import TYPE_CHECKING

import numpy as np

from ceosim.replays.evaluation.audit.archetypes import Clustering
from ceosim.replays.evaluation.audit.composite import Influence
from ceosim.replays.evaluation.audit.costs import Costs
from ceosim.replays.evaluation.audit.log import grouped
from ceosim.replays.evaluation.audit.outline import track_name, within
from ceosim.replays.evaluation.audit.progress import Curves, Record
from ceosim.replays.evaluation.audit.report import Audit
from ceosim.replays.evaluation.audit.transfer import Transfer
from ceosim.replays.output.labels import short_labels
from ceosim.replays.output.pages import MUTED, PALETTE, Markup, brief_ticks, chart, legend, name_rows

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

_MOST_CHARTS = 8
_MOST_TEAMS = 5
_MOST_BARS = 20
_LONGEST_LABEL = 22


def charts_by_section(found: Audit) -> dict[str, list[Markup]]:
    """The charts of an audit, by the section that shows them."""
    last = found.participation.funnel[0].submissions
    terms = grouped(found.composite.terms if found.composite else [], lambda term: term.track)
    several = len(found.best_so_far) > 1
    charts = {
        "best_so_far": (_best_so_far(curves, last, several) for curves in found.best_so_far),
        "public_against_hidden": map(_transfer, found.public_against_hidden),
        "composite": map(_influence, terms.values()),
        "cost_fingerprints": (_costs(costs) for costs in found.cost_fingerprints if costs.teams),
        "archetypes": map(_archetypes, found.archetypes),
    }
    return {section: list(islice(drawn, _MOST_CHARTS)) for section, drawn in charts.items()}


def _best_so_far(curves: Curves, last: int, several_tracks: bool) -> Markup:
    def steps(records: list[Record]) -> tuple[list[int], list[float]]:
        return [*(one.position for one in records), last], [*(one.score for one in records), records[-1].score]

    def draw(axes: "Axes") -> None:
        axes.step(*steps(curves.records), where="post", color=MUTED, linewidth=6, alpha=0.45, label="anyone")
        for team, records in islice(curves.by_team.items(), _MOST_TEAMS):
            axes.step(*steps(records), where="post", label=team, marker="o", markersize=4, markevery=slice(-1))
        axes.set(xlabel="Submission number", ylabel="Best public score")
        axes.locator_params(axis="x", integer=True)
        _shorten(axes.yaxis)
        legend(axes)

    return chart(f"The leading teams: {track_name(curves.track)}" if several_tracks else "The leading teams", draw)


def _transfer(found: Transfer) -> Markup:
    def draw(axes: "Axes") -> None:
        for overfitted, label, colour in ((False, "a team", PALETTE[0]), (True, "may be overfitted", PALETTE[3])):
            if teams := [(one.public_score, one.hidden_score) for one in found.teams if one.overfitted == overfitted]:
                axes.plot(*zip(*teams, strict=True), "o", color=colour, alpha=0.8, label=label)
        marked = [one for one in found.teams if one.overfitted][:_MOST_TEAMS]
        for one, label in zip(marked, short_labels([one.team for one in marked], _LONGEST_LABEL), strict=True):
            point = one.public_score, one.hidden_score
            axes.annotate(label, point, xytext=(-7, 0), textcoords="offset points", ha="right", va="center")
        scores = [one.public_score for one in found.teams]
        ends = min(scores), max(scores)
        axes.plot(ends, ends, "--", color=MUTED, linewidth=1, label="equal scores")
        axes.set(xlabel="Public score", ylabel="Hidden score")
        _shorten(axes.xaxis, axes.yaxis)
        legend(axes)

    return chart(f"Hidden against public score{within(found.track)}", draw)


def _influence(terms: list[Influence]) -> Markup:
    terms = terms[:_MOST_BARS]

    def draw(axes: "Axes") -> None:
        rows = np.arange(len(terms))
        axes.barh(rows - 0.2, [one.weight_share for one in terms], 0.38, color=MUTED, label="weight")
        bars = axes.barh(rows + 0.2, [one.influence for one in terms], 0.38, color=PALETTE[0], label="real influence")
        axes.bar_label(bars, [f"{one.influence:.1%}{' (inert)' * one.inert}" for one in terms], padding=3)
        axes.xaxis.set_major_formatter("{x:.0%}")
        axes.margins(x=0.3)
        name_rows(axes, [one.term for one in terms])
        legend(axes)

    return chart(f"Weight and influence{within(terms[0].track)}", draw, height_inches=0.6 + 0.5 * len(terms))


def _costs(found: Costs) -> Markup:
    teams = found.teams[:_MOST_BARS]

    def draw(axes: "Axes") -> None:
        for (measure, overall), marker in zip(found.measures.items(), cycle("osD^")):
            points = [
                (team.measures[measure].mean / overall.mean, row)
                for row, team in enumerate(teams)
                if measure in team.measures and overall.mean > 0
            ]
            if points:
                axes.plot(*zip(*points, strict=True), marker, alpha=0.8, markersize=5, label=measure)
        axes.axvline(1, color=MUTED, linewidth=1)
        axes.xaxis.set_major_formatter("{x:g}×")
        name_rows(axes, [team.team for team in teams])
        legend(axes)

    some = f" (the first {len(teams)} teams)" if len(teams) < len(found.teams) else ""
    caption = f"Cost against the average run{within(found.track)}{some}"
    return chart(caption, draw, height_inches=0.6 + 0.34 * len(teams))


def _archetypes(found: Clustering) -> Markup:
    measures = list(found.archetypes[0].centre)[:_MOST_BARS]

    def draw(axes: "Axes") -> None:
        height = 0.8 / len(found.archetypes)
        for index, kind in enumerate(found.archetypes):
            rows = np.arange(len(measures)) - 0.4 + (index + 0.5) * height
            centre = [kind.centre_in_deviations[measure] for measure in measures]
            axes.barh(rows, centre, height, label=f"archetype {index + 1}")
        axes.axvline(0, color=MUTED, linewidth=1)
        axes.set_xlabel("Standard deviations from the mean")
        name_rows(axes, measures)
        legend(axes)

    return chart(f"What sets them apart{within(found.track)}", draw, height_inches=0.9 + 0.45 * len(measures))


def _shorten(*axes: "Axis") -> None:
    """Cash reads best as 12M, but close scores need all their digits."""
    for axis in axes:
        low, high = axis.get_data_interval()
        if high - low >= max(1000, abs(high) / 5):
            brief_ticks(axis)
