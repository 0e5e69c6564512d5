"""A board as tables: in words for the terminal and the page, and in numbers for CSV."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from msgspec.structs import astuple

from ceosim.engine.errors import Refused
from ceosim.engine.store.whole_files import check_output
from ceosim.replays.evaluation.audit.outline import Table
from ceosim.replays.evaluation.leaderboard.board import MEASURES, Board, Leaderboard
from ceosim.replays.evaluation.leaderboard.standing import Standing
from ceosim.replays.evaluation.results.result import Setting
from ceosim.replays.evaluation.statistics import Comparison, Estimate
from ceosim.replays.output.money import telling_apart
from ceosim.replays.output.sheets import has_header, write_sheet

_MOST_PAIRS_IN_VIEW = 10
_COUNTS = ("rank", "agent", "runs", "seeds", "bankruptcies", "crashes", "incomplete", "unscored", "best")
_ESTIMATES = ("interquartile_mean", "median", "mean")
_MEANS = ("survival_days_mean", "survival_days_sd", "cost_usd_mean")
_CSV_HEADER = (
    *_COUNTS,
    *(f"{name}{bound}" for name in _ESTIMATES for bound in ("", "_low", "_high")),
    *_MEANS,
    "beats",
    "not_told_apart_from",
    *Setting.__struct_fields__,
    "format_version",
)


def with_intervals(estimates: Sequence[Estimate]) -> list[str]:
    """Estimates of cash as text, with their intervals, and with enough digits to tell different ones apart."""
    write = telling_apart(each.value for each in estimates)
    texts = []
    for each in estimates:
        if each.low is None or each.high is None or each.low == each.high:
            texts.append(write(each.value))
        elif write(each.low) != write(each.high):
            texts.append(each.text(write))
        else:
            texts.append(each.text(telling_apart([each.low, each.high, *(other.value for other in estimates)])))
    return texts


def method(found: Leaderboard) -> str:
    """How the boards were ranked, in words."""
    return (
        f"Ranked by the {MEASURES[found.ranked_by][0]} of final cash. A run that went bankrupt, crashed or is "
        "incomplete counts as $0, and runs on one seed count as their mean. Square brackets hold 95% intervals. "
        "Comparisons are of mean cash on shared seeds, and p, but not the interval, is corrected for their number. "
        "In play that was not scored, the agent could have seen the seed."
    )


def cash_table(board: Board) -> Table:
    """Each agent's final cash."""
    columns = (with_intervals([estimate(each) for each in board.standings]) for _, estimate in MEASURES.values())
    rows = [(each.rank, each.agent, *cells) for each, *cells in zip(board.standings, *columns, strict=True)]
    return Table("Final cash", ("#", "Agent", "Interquartile mean", "Median", "Mean", "Best"), rows)


def runs_table(board: Board) -> Table:
    """How many runs each agent had, and how they ended."""
    rows = [
        (
            each.agent,
            each.runs,
            each.seeds,
            each.bankruptcies,
            each.crashes + each.incomplete,
            _survival(each),
            "–" if each.cost_usd_mean is None else f"${each.cost_usd_mean:,.2f}",
            {0: "yes", each.runs: "no"}.get(each.unscored, f"{each.runs - each.unscored} of {each.runs}"),
        )
        for each in board.standings
    ]
    return Table("Runs", ("Agent", "Runs", "Seeds", "Bankrupt", "Failed", "Days survived", "Cost", "Scored"), rows)


def pairs_in_view(board: Board) -> Table:
    """Every pair, or on a long board each agent with the next."""
    if len(board.comparisons) <= _MOST_PAIRS_IN_VIEW:
        return pairs_table("Comparisons", board.comparisons)
    neighbours = {frozenset((above.agent, below.agent)) for above, below in pairwise(board.standings)}
    pairs = [pair for pair in board.comparisons if frozenset((pair.ahead, pair.behind)) in neighbours]
    return pairs_table("Each agent against the next", pairs)


def pairs_table(caption: str, pairs: Sequence[Comparison]) -> Table:
    """The comparisons of pairs of agents."""
    rows = [
        (
            pair.verdict,
            pair.shared_seeds,
            with_intervals([pair.difference])[0],
            "<0.001" if pair.corrected_p_value < 0.001 else f"{pair.corrected_p_value:.3f}",
        )
        for pair in pairs
    ]
    return Table(caption, ("Verdict", "Shared seeds", "Difference", "p"), rows)


def check_csv_path(path: Path) -> None:
    """Refuse a path that `write_csv` could not write to, before any board is worked out."""
    check_output(path)
    if path.exists() and not has_header(path, _CSV_HEADER):
        raise Refused(f"{path} already exists and is not a leaderboard. Choose another name, or delete it first.")


def write_csv(path: Path, found: Leaderboard) -> None:
    """Replaces an earlier leaderboard, which can be made again, but no other file."""
    write_sheet(path, _CSV_HEADER, _csv_rows(found), replace=has_header(path, _CSV_HEADER))


def standing_rows(found: Leaderboard) -> list[dict[str, object]]:
    """The rows of the CSV file: one for each agent on each board."""
    return [dict(zip(_CSV_HEADER, row, strict=True)) for row in _csv_rows(found)]


def _csv_rows(found: Leaderboard) -> Iterator[Sequence[object]]:
    for board in found.boards:
        for each in board.standings:
            pairs = [pair for pair in board.comparisons if each.agent in (pair.ahead, pair.behind)]
            beaten = (pair.behind for pair in pairs if pair.told_apart and pair.ahead == each.agent)
            level = (pair.behind if pair.ahead == each.agent else pair.ahead for pair in pairs if not pair.told_apart)
            figures = (
                *(getattr(each, name) for name in _COUNTS),
                *(figure for name in _ESTIMATES for figure in astuple(getattr(each, name))),
                *(getattr(each, name) for name in _MEANS),
            )
            rounded = (round(figure, 4) if isinstance(figure, float) else figure for figure in figures)
            yield *rounded, " | ".join(beaten), " | ".join(level), *astuple(board.setting), found.format_version


def _survival(each: Standing) -> str:
    if each.survival_days_mean is None:
        return "–"
    return f"{each.survival_days_mean:,.0f}" + (f" ± {each.survival_days_sd:,.0f}" if each.survival_days_sd else "")
