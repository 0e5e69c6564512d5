"""A run's measures."""

from ceosim.api.cli.options import RunFolder
from ceosim.api.cli.output import JsonFlag, print_json, print_table
from ceosim.api.simulation import Simulation
from ceosim.replays.reading.scoring.measures import Score
from ceosim.replays.reading.scoring.wording import FORECAST_HEADER, forecast_rows, measure_rows


def score(folder: RunFolder, /, *, json: JsonFlag = False) -> None:
    """The two measures that read memos look for English words, not for meaning."""
    with Simulation.open(folder, read_only=True) as game:
        measures = Score(**game.score())
    if json:
        print_json(measures)
        return
    print_table(("Run", str(folder)), measure_rows(measures))
    if forecasts := forecast_rows(measures):
        print()
        print_table(FORECAST_HEADER, forecasts)
