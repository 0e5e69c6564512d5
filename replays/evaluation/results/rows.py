"""A sweep's results as Python is given them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from ceosim.engine.errors import Refused
from ceosim.replays.evaluation.results.kept import read_series
from ceosim.replays.evaluation.results.result import FINISHED, Status
from ceosim.replays.output.frames import Table

GRID_PREFIXES = ("parameter_", "figure_")


class SweepRow(TypedDict):
    """One game. It also has the results file's other columns: the measures of `score`, and the values of any grid."""

    agent: str
    scenario: str
    seed: int
    status: Status
    score: float  # final cash, and 0 unless the game reached the horizon
    final_cash: float | None  # None, like the next three, if the game's process was lost
    survival_days: int | None
    digest: str | None
    seconds: float | None
    cause: str | None
    detail: str | None
    rules: str
    days: int
    scored: str
    scenario_id: str
    agent_id: str
    rules_version: int
    series: NotRequired[str | None]  # the file of its daily series, if the sweep keeps them
    run: NotRequired[str | None]  # its run's folder, likewise


class SweepRows(Table[SweepRow]):
    """A sweep's games, by agent, scenario and seed."""

    def __init__(self, rows: Iterable[SweepRow] = (), played: int = 0, warnings: Sequence[str] = ()) -> None:
        super().__init__(rows)
        self.played = played  # the other games were in the results file already
        self.warnings = list(warnings)

    def failures(self) -> list[str]:
        """A line on each game that crashed or ran out of time."""
        failed = (row for row in self if row["status"] not in FINISHED)
        return ["{agent}, {scenario}, seed {seed}: {cause}: {detail}".format_map(row) for row in failed]

    def series(self) -> Table[dict[str, Any]]:
        """A row for each game and day: what was played, and then the columns of `Simulation.series`."""
        if self and not any("series" in row for row in self):
            raise Refused('this sweep kept no series. Give it keep="series".')
        return Table(
            _what_was_played(row) | day
            for row in self
            if (file := row.get("series"))
            for day in read_series(Path(file))
        )


def _what_was_played(row: SweepRow) -> dict[str, Any]:
    named = ("agent", "scenario", "rules", "days", "seed")
    return {name: value for name, value in row.items() if name in named or name.startswith(GRID_PREFIXES)}
