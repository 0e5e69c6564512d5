"""The ablations as one HTML page."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import cycle, product
from typing import TYPE_CHECKING

from ceosim.replays.evaluation.leaderboard.board import Leaderboard
from ceosim.replays.evaluation.leaderboard.board_tables import with_intervals
from ceosim.replays.evaluation.leaderboard.cash_axis import cash_axis
from ceosim.replays.evaluation.leaderboard.standing import Standing
from ceosim.replays.evaluation.sweeps.ablations import Ablation
from ceosim.replays.output import pages

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_METHOD = (
    "Every setting was played on the same seeds. A run that went bankrupt or failed counts as $0. Bands and square "
    "brackets hold 95% intervals, given from five seeds on. The last setting of each ablation is the default game."
)


def ablations_page(ablations: Sequence[Ablation], found: Leaderboard, source: str) -> str:
    """The HTML of the ablations' charts and boards."""
    sections = (_section(ablation, found) for ablation in ablations)
    return pages.page(
        "Ablations", *map(pages.warning, found.warnings), *sections, pages.small_print(_METHOD), subtitle=source
    )


def _section(ablation: Ablation, found: Leaderboard) -> pages.Section:
    boards = {board.setting.key: board for board in found.boards}
    series: dict[str, list[Standing]] = defaultdict(list)
    for named_scenario in ablation.scenarios.values():
        for standing in boards[named_scenario.setting.key].standings:
            series[standing.agent].append(standing)
    series = dict(sorted(series.items()))
    standings = [standing for of_agent in series.values() for standing in of_agent]
    cells = list(map(_cell, standings, with_intervals([standing.median for standing in standings])))
    rows = [(label, *cells[place :: len(ablation.scenarios)]) for place, label in enumerate(ablation.scenarios)]
    return pages.Section(
        ablation.title,
        pages.chart("Median final cash", lambda axes: _draw(axes, ablation, series)),
        pages.table((ablation.title, *series), rows),
    )


def _cell(standing: Standing, median: str) -> str:
    losses = (
        f"{count} {word}"
        for count, word in ((standing.bankruptcies, "bankrupt"), (standing.crashes, "failed"))
        if count
    )
    return ", ".join((median, *losses))


def _draw(axes: "Axes", ablation: Ablation, series: dict[str, list[Standing]]) -> None:
    places = range(len(ablation.scenarios))
    cash_axis(axes, "y", [each.median.value for standings in series.values() for each in standings])
    for (agent, standings), (style, colour) in zip(series.items(), cycle(product(("o-", "s--"), pages.PALETTE))):
        axes.plot(places, [each.median.value for each in standings], style, color=colour, label=agent)
        if standings[0].median.low is not None:
            lows, highs = [each.median.low or 0 for each in standings], [each.median.high or 0 for each in standings]
            axes.fill_between(places, lows, highs, color=colour, alpha=0.15, linewidth=0)
    axes.set_xticks(places, list(ablation.scenarios))
    axes.set_xlabel(ablation.axis)
    pages.legend(axes)
