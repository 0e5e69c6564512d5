"""A page about one run or several."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ceosim.api.cli.output import JsonFlag, print_json, print_text
from ceosim.api.simulation import Simulation
from ceosim.replays.report import MAX_RUNS


def report(
    *folders: Annotated[Path, Parameter(help=f"From 1 to {MAX_RUNS} runs.", required=True)],
    out: Annotated[Path, Parameter(help="The page to write. Only an earlier report is replaced.")] = Path(
        "report.html"
    ),
    whatif: Annotated[tuple[Path, ...], Parameter(help="Saved `ceosim whatif --json` output. May be repeated.")] = (),
    json: JsonFlag = False,
) -> None:
    """The page needs no network, and shows what was hidden from the player too."""
    first, *others = dict.fromkeys(folders)
    with Simulation.open(first, read_only=True) as game:
        game.report(out, *others, what_ifs=whatif)
    if json:
        print_json({"page": out})
    else:
        print_text(f"Wrote {out}")
