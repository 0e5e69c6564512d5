"""The leaderboard as one HTML page."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from ceosim.replays.evaluation.audit.outline import Table
from ceosim.replays.evaluation.leaderboard import board_tables as tables
from ceosim.replays.evaluation.leaderboard.board import MEASURES, Board, Leaderboard, Measure
from ceosim.replays.output import pages
from ceosim.replays.output.money import short_dollars

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_AGENTS_DRAWN = 20
_MOST_DOTS = 200  # for one agent
_MOST_PAIRS = 1000
_LONGEST_LABEL = 22
_SPREAD_FOR_LOG_SCALE = 30
STYLE = """
h2, p, nav a, td.text { overflow-wrap: anywhere; }
td.text { min-width: 7.5rem; max-width: none; }
.pairs td.text { min-width: 16rem; }
"""


def leaderboard_page(found: Leaderboard, source: str) -> str:
    """The HTML of a leaderboard."""
    return pages.page(
        "Leaderboard",
        *(_section(board, found.ranked_by) for board in found.boards),
        pages.note(tables.method(found)),
        subtitle=source,
        extra_style=STYLE,
    )


def cash_axis(axes: "Axes", which: Literal["x", "y"], amounts: Sequence[float]) -> None:
    """In dollars. Where they span orders of magnitude it is logarithmic, with a straight stretch that reaches $0."""
    axis, set_scale = (axes.xaxis, axes.set_xscale) if which == "x" else (axes.yaxis, axes.set_yscale)
    positive = [amount for amount in amounts if amount > 0]
    if positive and max(positive) > _SPREAD_FOR_LOG_SCALE * min(positive):
        smallest_shown = max(min(positive), max(positive) / 1e4)
        set_scale("symlog", linthresh=10.0 ** math.floor(math.log10(smallest_shown)), linscale=0.8)
    else:
        axes.locator_params(which, nbins=5)
        axes.update_datalim([(0, 0)], updatex=which == "x", updatey=which == "y")
    axis.set_major_formatter(lambda amount, _: short_dollars(amount))


def _section(board: Board, ranked_by: Measure) -> pages.Section:
    words, shown = MEASURES[ranked_by][0], board.standings[:_MOST_AGENTS_DRAWN]
    chart = pages.chart(
        f"Final cash on each seed, and the {words}",
        lambda axes: _draw(axes, board, ranked_by),
        height_inches=0.8 + 0.4 * len(shown),
    )
    warnings = pages.warning(pages.Markup("<br>").join(board.warnings)) if board.warnings else ""
    blocks = [warnings, chart, _table(tables.cash_table(board)), _table(tables.runs_table(board))]
    in_view = tables.pairs_in_view(board)
    if in_view.rows:
        blocks.append(_pairs(in_view))
    if len(in_view.rows) < len(board.comparisons):
        every = tables.pairs_table("", board.comparisons[:_MOST_PAIRS])
        blocks.append(pages.details(f"{len(every.rows):,} of {len(board.comparisons):,} pairs", _pairs(every)))
    return pages.Section(board.title, *blocks)


def _table(table: Table) -> pages.Markup:
    return pages.table(table.header, table.rows, table.caption)


def _pairs(table: Table) -> pages.Markup:
    return pages.Markup('<div class="pairs">{}</div>').format(_table(table))


def _draw(axes: "Axes", board: Board, ranked_by: Measure) -> None:
    shown = board.standings[:_MOST_AGENTS_DRAWN]
    cash_axis(axes, "x", [cash for each in shown for cash in each.cash_by_seed])
    for row, each in enumerate(shown):
        dots = each.cash_by_seed[:: 1 + len(each.cash_by_seed) // _MOST_DOTS]
        axes.plot(dots, [row + 0.2] * len(dots), "o", color=pages.MUTED, alpha=0.55, markersize=4, markeredgewidth=0)
        estimate = MEASURES[ranked_by][1](each)
        if estimate.low is not None and estimate.high is not None:
            axes.plot([estimate.low, estimate.high], [row, row], color=pages.PALETTE[0], linewidth=2.5)
        axes.plot(estimate.value, row, "D", color=pages.PALETTE[0], markersize=6)
    labels = [each.agent if len(each.agent) <= _LONGEST_LABEL else f"{each.agent[:_LONGEST_LABEL]}…" for each in shown]
    axes.set_yticks(range(len(shown)), labels)
    axes.set_ylim(len(shown) - 0.4, -0.5)
    axes.grid(visible=False, axis="y")
