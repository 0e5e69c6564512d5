"""Saving a changed game. It is played in memory and then written in one step, so its folder is whole or vacant."""

from pathlib import Path

from ceosim.domain.command import Data
from ceosim.engine.store.disk_log import require_vacant
from ceosim.engine.store.log import Kind
from ceosim.engine.store.whole_files import check_output
from ceosim.replays.run.run import Run
from ceosim.replays.run.summary import summarise
from ceosim.replays.whatif.change import Change


def check_run_folder(folder: Path) -> None:
    """Refuse a folder that a new run cannot be saved in. Call it before the run is played."""
    require_vacant(folder)
    check_output(folder, folder=True)


def save_branch(parent: Run, day: int | None, folder: Path, luck: int | None, change: Change) -> Data:
    """Save a branch with a change to its world already made, and return its summary."""
    check_run_folder(folder)
    if change == Change():
        with parent.branch(day, folder, luck) as child:
            return summarise(child)
    with parent.branch(day, luck=luck) as child:
        child.record(Kind.CHANGE, change.world_events(child.world))
        child.save(folder)
        return summarise(child) | {"run": str(folder)}
