"""The leaderboard as one HTML page."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ceosim.replays.evaluation.audit.outline import Table
from ceosim.replays.evaluation.leaderboard import board_tables as tables
from ceosim.replays.evaluation.leaderboard.board import MEASURES, Board, Leaderboard, Measure
from ceosim.replays.evaluation.leaderboard.cash_axis import cash_axis
from ceosim.replays.output import pages

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_AGENTS_DRAWN = 20
_MOST_DOTS = 200  # for one agent
_MOST_PAIRS = 1000


def leaderboard_page(found: Leaderboard, source: str) -> str:
    """The HTML of a leaderboard."""
    return pages.page(
        "Leaderboard",
        *map(pages.warning, found.warnings),
        *(_section(board, found.ranked_by) for board in found.boards),
        pages.small_print(tables.method(found)),
        subtitle=source,
    )


def _section(board: Board, ranked_by: Measure) -> pages.Section:
    words, shown = MEASURES[ranked_by][0], board.standings[:MOST_AGENTS_DRAWN]
    some = f" (the first {len(shown)} agents)" if len(shown) < len(board.standings) else ""
    chart = pages.chart(
        f"Final cash on each seed, and the {words}{some}",
        lambda axes: draw_final_cash(axes, board, ranked_by),
        height_inches=0.6 + 0.42 * len(shown),
    )
    blocks = [
        *map(pages.warning, board.cautions),
        chart,
        _table(tables.cash_table(board)),
        _table(tables.runs_table(board)),
    ]
    in_view = tables.pairs_in_view(board)
    if in_view.rows:
        blocks.append(_table(in_view, long_text=True))
    if len(in_view.rows) < len(board.comparisons):
        every = tables.pairs_table("", board.comparisons[:_MOST_PAIRS])
        blocks.append(
            pages.details(f"{len(every.rows):,} of {len(board.comparisons):,} pairs", _table(every, long_text=True))
        )
    return pages.Section(board.title, *blocks)


def _table(table: Table, *, long_text: bool = False) -> pages.Markup:
    return pages.table(table.header, table.rows, table.caption, long_text=long_text)


def draw_final_cash(axes: "Axes", board: Board, ranked_by: Measure, beside: Sequence[Board] = ()) -> None:
    """Draw each agent's cash on each seed, and the measure that ranks it, on one scale with the boards beside it."""
    shown, (words, estimate_of) = board.standings[:MOST_AGENTS_DRAWN], MEASURES[ranked_by]
    in_view = (each for other in (board, *beside) for each in other.standings[:MOST_AGENTS_DRAWN])
    cash_axis(axes, "x", amounts := [cash for each in in_view for cash in each.cash_by_seed])
    axes.update_datalim([(min(amounts), 0), (max(amounts), 0)], updatey=False)
    dots = [
        (cash, row + 0.22)
        for row, each in enumerate(shown)
        for cash in each.cash_by_seed[:: 1 + len(each.cash_by_seed) // _MOST_DOTS]
    ]
    axes.plot(*zip(*dots, strict=True), "o", color=pages.MUTED, markersize=4, markeredgewidth=0, label="One seed")
    estimates, colour = [estimate_of(each) for each in shown], pages.PALETTE[0]
    values = [estimate.value for estimate in estimates]
    axes.plot(values, range(len(shown)), "D", color=colour, markersize=6, label=words.capitalize())
    if spans := [(row, each.low, each.high) for row, each in enumerate(estimates) if each.low is not None]:
        points = [point for row, low, high in spans for point in ((low, row), (high, row), (math.nan, row))]
        axes.plot(*zip(*points, strict=True), color=colour, linewidth=2.5, label="Its 95% interval")
    pages.name_rows(axes, [each.agent for each in shown])
    pages.legend(axes)
