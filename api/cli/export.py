"""A run as CSV files and a plan, and any number of runs as datasets."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from ceosim.api.cli.bars import percent_bar
from ceosim.api.cli.options import AsOfDay
from ceosim.api.cli.output import JsonFlag, print_json, print_text
from ceosim.api.simulation import Simulation
from ceosim.engine.errors import Refused
from ceosim.engine.store.disk_log import LOG_FILE
from ceosim.replays.training.datasets import FILES

_PARTS_HELP = (
    "daily, groups, truth, plan, a table's name, or tables for all 19; by default the first four. "
    "chat and trajectories are datasets, and the only parts of many runs."
)


def export(
    folder: Annotated[Path, Parameter(help="A run's folder. For datasets, also a folder of runs or a sweep's file.")],
    /,
    *parts: Annotated[str, Parameter(help=_PARTS_HELP)],
    out: Annotated[Path | None, Parameter(help="The folder to write to; by default NAME-export.")] = None,
    day: AsOfDay = None,
    harness: Annotated[Literal["tools", "brief"], Parameter(help="Whose prompts and tools a dataset has.")] = "tools",
    json: JsonFlag = False,
) -> None:
    """No file is overwritten. Tables are written whole, with no limit on rows."""
    out = out or Path(f"{folder.stem if folder.is_file() else folder.resolve().name}-export")
    if _is_many(folder, parts):
        from ceosim.api.datasets import export_dataset

        if day is not None:
            raise Refused(f"--day is for one run, and {folder} is not one.")
        with percent_bar("Exporting") as show:
            result = export_dataset(folder, out, *parts, harness=harness, on_progress=show)
    else:
        with Simulation.open(folder, read_only=True) as game:
            result = game.export(out, *parts, day=day, harness=harness)
    if json:
        print_json(result)
        return
    for file in result["files"]:
        print_text(f"Wrote {file}")
    if "play_back" in result:
        print_text(f"Play it back with: {result['play_back']}")
    for caveat in result.get("caveats", ()):
        print(f"It will not give the same digest: {caveat}.", file=sys.stderr)


def _is_many(place: Path, parts: tuple[str, ...]) -> bool:
    """Whether datasets are wanted of something other than one run. Anything else is refused as no run."""
    wants_datasets = any(part.lower() in FILES for part in parts) or (not parts and place.suffix.lower() == ".csv")
    return wants_datasets and not (place / LOG_FILE).exists()
