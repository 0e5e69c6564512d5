"""A page about one run or several."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ceosim.api.cli.output import JsonFlag, print_json, print_text
from ceosim.replays.report import MAX_RUNS, write_report
from ceosim.replays.run.run import Run


def report(
    *folders: Annotated[Path, Parameter(help=f"From 1 to {MAX_RUNS} runs.", required=True)],
    out: Annotated[Path, Parameter(help="The page to write. Only an earlier report is replaced.")] = Path(
        "report.html"
    ),
    whatif: Annotated[tuple[Path, ...], Parameter(help="Saved `ceosim whatif --json` output. May be repeated.")] = (),
    json: JsonFlag = False,
) -> None:
    """The page needs no network, and shows what was hidden from the player too."""
    with ExitStack() as opened:
        runs = [opened.enter_context(Run.open(folder, writable=False)) for folder in dict.fromkeys(folders)]
        write_report(out, runs, whatif)
    if json:
        print_json({"page": out})
    else:
        print_text(f"Wrote {out}")
