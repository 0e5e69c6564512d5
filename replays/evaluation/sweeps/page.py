"""The page that a sweep writes."""

from collections.abc import Sequence

from ceosim.replays.evaluation.leaderboard.board import leaderboard
from ceosim.replays.evaluation.leaderboard.page import leaderboard_page
from ceosim.replays.evaluation.results.from_csv import results_of_rows
from ceosim.replays.evaluation.results.rows import SweepRows
from ceosim.replays.evaluation.sweeps.ablations import Ablation
from ceosim.replays.evaluation.sweeps.ablations_page import ablations_page


def sweep_page(rows: SweepRows, ablations: Sequence[Ablation], source: str) -> str:
    """The HTML of the ablations if there are any, and otherwise of the leaderboard."""
    found = leaderboard(results_of_rows(rows))
    return ablations_page(ablations, found, source) if ablations else leaderboard_page(found, source)
