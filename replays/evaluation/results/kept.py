"""What a sweep keeps of each game on request, in a folder beside its results file: a daily series, or the whole run."""

import csv
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from ceosim.engine.errors import Refused
from ceosim.replays.output.sheets import write_sheet

Keep = Literal["series", "runs"]

_LONGEST_NAME = 40


def games_folder(results_file: Path) -> Path:
    """The folder for what is kept of the games in a results file."""
    return results_file.absolute().with_name(f"{results_file.stem}-games")


def run_folder(results_file: Path, agent: str, agent_id: str, scenario_id: str, seed: int | None) -> Path:
    """Where a game's run is kept. The ids are in the path, so that nothing kept for other code or figures is found."""
    ids, name = (
        re.sub(r"[^a-z0-9_]+", "-", text.casefold()).strip("-") for text in (f"{scenario_id}-{agent_id}", agent)
    )
    return games_folder(results_file) / ids[:_LONGEST_NAME] / f"{name[:_LONGEST_NAME] or 'agent'}-{seed}"


def series_file(run: Path) -> Path:
    """Where the series is kept of the game whose run has, or would have, this folder."""
    return run.with_name(f"{run.name}.csv")


def write_series(path: Path, days: Sequence[Mapping[str, Any]]) -> None:
    """Write a game's series whole, with a row for each day."""
    write_sheet(path, list(days[0]), (list(day.values()) for day in days), replace=True)


def read_series(path: Path) -> list[dict[str, float]]:
    """A game's series, as `write_series` left it."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            days = [{name: number(cell) for name, cell in day.items()} for day in csv.DictReader(file)]
        if days and "cash" in days[0]:
            return days
    except (TypeError, ValueError, csv.Error):
        pass
    raise Refused(f"{path} is not as a sweep left it. Delete it, and the same sweep plays that game again.")


def number(cell: str) -> float:
    """A number as Python wrote it: an int if it has digits alone."""
    return int(cell) if cell.removeprefix("-").isdecimal() else float(cell)
