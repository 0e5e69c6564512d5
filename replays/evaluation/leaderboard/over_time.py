"""Cash over time: each agent's median on each day, in a band that holds the middle half of its seeds."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.leaderboard.board import Board, agent_key, results_by_agent
from ceosim.replays.evaluation.leaderboard.cash_axis import cash_axis
from ceosim.replays.evaluation.results.kept import read_series
from ceosim.replays.evaluation.results.result import FINISHED, Result
from ceosim.replays.output import pages

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BAND_METHOD = "Median cash, and the middle half of the seeds"
_STYLES = [(colour, line) for line in ("-", "--", ":") for colour in pages.PALETTE]


@dataclass(frozen=True)
class Band:
    """One agent's quartiles of cash over its seeds, by day."""

    agent: str
    low: NDArray[np.float64]
    median: NDArray[np.float64]
    high: NDArray[np.float64]


def bands_by_board(boards: Sequence[Board], results: Sequence[Result]) -> list[list[Band]]:
    """Each board's bands, in the order of its standings."""
    if lacking := sum(each.status in FINISHED and not _has_series(each) for each in results):
        raise Refused(
            f"cash over time needs each game's daily series, and {lacking:,} of {len(results):,} games have none. "
            'Run the same sweep with --keep series, or keep="series", and it plays those again.'
        )
    by_setting: dict[object, list[Result]] = defaultdict(list)
    for result in results:
        by_setting[result.setting.key].append(result)
    by_board = ((board, results_by_agent(by_setting[board.setting.key])) for board in boards)
    return [[_band(each.agent, by_agent[each.agent]) for each in board.standings] for board, by_agent in by_board]


def styles_by_agent(boards: Sequence[Board]) -> dict[str, tuple[str, str]]:
    """A colour and a kind of line for each agent's key, which it has in every panel."""
    agents = sorted({agent_key(each.agent) for board in boards for each in board.standings})
    if len(agents) > len(_STYLES):
        raise Refused(f"{len(agents):,} agents are past the limit of {len(_STYLES)} for a chart of cash over time.")
    return dict(zip(agents, _STYLES, strict=False))


def draw_bands(
    axes: "Axes", bands: Sequence[Band], styles: Mapping[str, tuple[str, str]], in_view: Sequence[Band]
) -> None:
    """Draw one board's bands, on a scale that suits those of every panel."""
    amounts = [float(cash) for band in in_view for cash in (band.median[0], band.median[-1], band.high.max())]
    cash_axis(axes, "y", amounts)
    axes.update_datalim([(0, min(amounts)), (0, max(amounts))])
    for band in bands:
        days, (colour, line) = range(len(band.median)), styles[agent_key(band.agent)]
        axes.fill_between(days, band.low, band.high, color=colour, alpha=0.18, linewidth=0)
        axes.plot(days, band.median, color=colour, linestyle=line, label=band.agent)
    axes.set_xlabel("Day")
    axes.margins(x=0)
    axes.locator_params("x", integer=True)
    axes.set_ylim(bottom=0)
    pages.legend(axes)


def _band(agent: str, results: Sequence[Result]) -> Band:
    """As on a board, a game counts as $0 once it has stopped short, and the games of one seed count as their mean."""
    curves = list(map(_cash_by_day, results))
    days = max((results[0].setting.days or 0) + 1, *map(len, curves))
    by_seed: dict[object, list[NDArray[np.float64]]] = defaultdict(list)
    for result, curve in zip(results, curves, strict=True):
        by_seed[result.seed].append(np.pad(curve.clip(min=0), (0, days - len(curve))))
    return Band(agent, *np.quantile([np.mean(games, axis=0) for games in by_seed.values()], (0.25, 0.5, 0.75), axis=0))


def _has_series(result: Result) -> bool:
    return result.series is not None and result.series.exists()


def _cash_by_day(result: Result) -> NDArray[np.float64]:
    if not result.series or not _has_series(result):
        return np.zeros(0)  # the game's process was lost
    if result.series.is_file():
        return np.array([day["cash"] for day in read_series(result.series)], np.float64)
    from ceosim.replays.evaluation.results.from_run import cash_of_run  # loads the engine, which files can do without

    return cash_of_run(result.series)
