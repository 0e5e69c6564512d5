"""A run as CSV files and a plan."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ceosim.api.cli.options import AsOfDay, RunFolder
from ceosim.api.cli.output import JsonFlag, print_json, print_text
from ceosim.api.simulation import Simulation

_PARTS_HELP = "daily, groups, truth, plan, a table's name, or tables for all 19. By default the first four."


def export(
    folder: RunFolder,
    /,
    *parts: Annotated[str, Parameter(help=_PARTS_HELP)],
    out: Annotated[Path | None, Parameter(help="The folder to write to; by default NAME-export.")] = None,
    day: AsOfDay = None,
    json: JsonFlag = False,
) -> None:
    """No file is overwritten. Tables are written whole, with no limit on rows."""
    with Simulation.open(folder, read_only=True) as game:
        result = game.export(out or f"{folder.resolve().name}-export", *parts, day=day)
    if json:
        print_json(result)
        return
    for file in result["files"]:
        print_text(f"Wrote {file}")
    if "play_back" in result:
        print_text(f"Play it back with: {result['play_back']}")
    for caveat in result.get("caveats", ()):
        print(f"It will not give the same digest: {caveat}.", file=sys.stderr)
