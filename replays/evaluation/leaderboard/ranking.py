"""A leaderboard as Python is given it."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import to_builtins

from ceosim.replays.evaluation.leaderboard import over_time
from ceosim.replays.evaluation.leaderboard.board import Measure, leaderboard
from ceosim.replays.evaluation.leaderboard.board_tables import check_csv_path, standing_rows, write_csv
from ceosim.replays.evaluation.leaderboard.overview import overview
from ceosim.replays.evaluation.leaderboard.page import MOST_AGENTS_DRAWN, draw_final_cash, leaderboard_page
from ceosim.replays.evaluation.results.result import Result, distinct_labels
from ceosim.replays.output.frames import Table
from ceosim.replays.output.pages import bullets, write_page
from ceosim.replays.output.print_charts import PrintChart
from ceosim.replays.output.print_tables import PrintTable

if TYPE_CHECKING:
    from pandas import DataFrame


class Ranking(dict[str, Any]):
    """What `ceosim leaderboard --json` prints, with its tables and figures. `typed` holds the same as objects."""

    def __init__(self, results: Sequence[Result], ranked_by: Measure) -> None:
        self._results = results
        self.typed = leaderboard(results, ranked_by)
        super().__init__(to_builtins(self.typed))

    def standings(self) -> Table[dict[str, Any]]:
        """A row for each agent on each board."""
        return Table(standing_rows(self.typed))

    def to_pandas(self) -> "DataFrame":
        """The standings as a pandas frame."""
        return self.standings().to_pandas()

    def table(self) -> PrintTable:
        """One table of agents by scenarios with an aggregate, which saves itself as Markdown, LaTeX or CSV."""
        return overview(self.typed)

    def final_cash(self) -> PrintChart:
        """A chart of final cash on each seed, with a panel for each scenario, which saves itself as SVG or PDF."""
        boards = self.typed.boards
        draws = (
            partial(draw_final_cash, board=board, ranked_by=self.typed.ranked_by, beside=boards) for board in boards
        )
        most = max(len(board.standings) for board in boards)
        title = "Final cash" + (f" of the first {MOST_AGENTS_DRAWN} agents" if most > MOST_AGENTS_DRAWN else "")
        columns, height = 1 if len(boards) <= 3 else 2, 0.6 + 0.3 * min(most, MOST_AGENTS_DRAWN)
        return PrintChart(dict(zip(self._labels(), draws, strict=True)), title, columns, height)

    def cash_over_time(self) -> PrintChart:
        """A chart of each agent's median cash by day, with bands, likewise. It needs saved runs, or kept series."""
        styles = over_time.styles_by_agent(self.typed.boards)
        by_board = over_time.bands_by_board(self.typed.boards, self._results)
        in_view = [band for bands in by_board for band in bands]
        draws = (partial(over_time.draw_bands, bands=bands, styles=styles, in_view=in_view) for bands in by_board)
        columns = len(by_board) if len(by_board) <= 3 else 2
        return PrintChart(dict(zip(self._labels(), draws, strict=True)), over_time.BAND_METHOD, columns)

    def save_standings(self, path: str | Path) -> None:
        """Write the standings as CSV."""
        check_csv_path(Path(path))
        write_csv(Path(path), self.typed)

    def save_page(self, path: str | Path, subtitle: str = "") -> None:
        """Write the boards as one HTML page, with charts."""
        write_page(Path(path), leaderboard_page(self.typed, subtitle))

    def _repr_html_(self) -> str:
        cautions = (f"{board.title}: {caution}" for board in self.typed.boards for caution in board.cautions)
        return self.table()._repr_html_() + str(bullets([*self.typed.warnings, *cautions]))

    def _labels(self) -> list[str]:
        return distinct_labels([board.setting for board in self.typed.boards])
