"""All the boards as one table: agents by scenarios, with an aggregate."""

from statistics import fmean
from typing import Any

from ceosim.replays.evaluation.leaderboard.board import MEASURES, Leaderboard, agent_key
from ceosim.replays.evaluation.results.result import distinct_labels
from ceosim.replays.evaluation.statistics import Estimate
from ceosim.replays.output.frames import Table
from ceosim.replays.output.money import telling_apart
from ceosim.replays.output.print_tables import Cell, PrintTable

AGGREGATE_COLUMN = "share_of_best"
_UNPLAYED = Cell("–")

Column = dict[str, Estimate]  # one scenario's, by the agents' keys


def overview(found: Leaderboard) -> PrintTable:
    """The ranking measure of each agent in each scenario, in the order of the aggregate."""
    measure = MEASURES[found.ranked_by][1]
    labels = distinct_labels([board.setting for board in found.boards])
    columns = [{agent_key(each.agent): measure(each) for each in board.standings} for board in found.boards]
    names = {agent_key(each.agent): each.agent for board in reversed(found.boards) for each in board.standings}
    shares = _shares_of_best(columns)
    agents = sorted(names, key=lambda agent: (-shares.get(agent, -1), agent))
    cells = [*map(_cash_cells, columns), _share_cells(shares)]
    lines = [(names[agent], [column.get(agent, _UNPLAYED) for column in cells]) for agent in agents]
    rows = (
        {"agent": names[agent], **_numbers(agent, labels, columns), AGGREGATE_COLUMN: shares.get(agent)}
        for agent in agents
    )
    return PrintTable(["Agent", *labels, "Share of best"], lines, _caption(found), Table(rows))


def _shares_of_best(columns: list[Column]) -> dict[str, float]:
    """Cash differs a hundredfold between scenarios, so a plain mean of it would be that of the richest one alone."""
    bests = [(column, best) for column in columns if (best := max(each.value for each in column.values())) > 0]
    everywhere = set(columns[0]).intersection(*columns) if bests else set()
    return {agent: fmean(column[agent].value / best for column, best in bests) for agent in everywhere}


def _cash_cells(column: Column) -> dict[str, Cell]:
    values = [each.value for each in column.values()]
    write = telling_apart(values)

    def interval(each: Estimate) -> str:
        if each.low is None or each.high is None or each.low == each.high:
            return ""
        bound = write if write(each.low) != write(each.high) else telling_apart([each.low, each.high])
        return f"[{bound(each.low)}, {bound(each.high)}]"

    best = max(values)
    return {agent: Cell(write(each.value), interval(each), 0 < each.value == best) for agent, each in column.items()}


def _share_cells(shares: dict[str, float]) -> dict[str, Cell]:
    best = max(shares.values(), default=0)
    return {agent: Cell(f"{share:.1%}", is_best=share == best) for agent, share in shares.items()}


def _numbers(agent: str, labels: list[str], columns: list[Column]) -> dict[str, Any]:
    numbers = {}
    for label, column in zip(labels, columns, strict=True):
        name = f"{label} (scenario)" if label in ("agent", AGGREGATE_COLUMN) else label
        for suffix, part in (("", "value"), ("_low", "low"), ("_high", "high")):
            amount = getattr(column.get(agent), part, None)
            numbers[name + suffix] = amount and round(amount, 2)
    return numbers


def _caption(found: Leaderboard) -> str:
    counts = [each.seeds for board in found.boards for each in board.standings]
    seeds = " to ".join(map(str, sorted({min(counts), max(counts)})))
    return (
        f"Final cash: the {MEASURES[found.ranked_by][0]} over {seeds} seed{'s' * (seeds != '1')}, with 95% intervals "
        "in brackets where there are any. A game that did not reach the horizon counts as $0. Share of best is an "
        "agent's figure over the best one in the scenario, averaged over the scenarios in which that is above $0."
    )
