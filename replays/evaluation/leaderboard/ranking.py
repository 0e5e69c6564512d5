"""A leaderboard as Python is given it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from msgspec import to_builtins

from ceosim.replays.evaluation.leaderboard.board import Measure, leaderboard
from ceosim.replays.evaluation.leaderboard.board_tables import standing_rows
from ceosim.replays.evaluation.results.result import Result
from ceosim.replays.output.frames import Table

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
