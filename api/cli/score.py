"""A run's measures."""

from ceosim.api.cli.options import RunFolder
from ceosim.api.cli.output import JsonFlag, print_json, print_table
from ceosim.replays.reading import scoring
from ceosim.replays.reading.scoring.wording import FORECAST_HEADER, forecast_rows, measure_rows
from ceosim.replays.run.run import Run


def score(folder: RunFolder, /, *, json: JsonFlag = False) -> None:
    """The two measures that read memos look for English words, not for meaning."""
    with Run.open(folder, writable=False) as run:
        measures = scoring.score(run.history)
    if json:
        print_json(measures)
        return
    print_table(("Run", str(folder)), measure_rows(measures))
    if forecasts := forecast_rows(measures):
        print()
        print_table(FORECAST_HEADER, forecasts)
