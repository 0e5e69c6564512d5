"""A whole run as one file: a copy of its log, which nothing holds open."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from ceosim.engine.store.disk_log import LOG_FILE
from ceosim.replays.run.run import Run


def export_run(folder: Path, file: Path) -> None:
    """The file is swapped in whole. The run may be open meanwhile."""
    unfinished = file.with_suffix(".unfinished")
    unfinished.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(folder / LOG_FILE)) as log, closing(sqlite3.connect(unfinished)) as copy:
            log.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        unfinished.replace(file)
    finally:
        unfinished.unlink(missing_ok=True)


def exported_chain(file: Path) -> str | None:
    """The hash that stands for all of an export's entries, if it can be read."""
    try:
        with closing(sqlite3.connect(f"{file.absolute().as_uri()}?immutable=1", uri=True)) as log:
            return str(log.execute("SELECT lower(hex(chain)), MAX(position) FROM entries").fetchone()[0])
    except sqlite3.Error:
        return None


def import_run(file: Path, folder: Path) -> None:
    """Make a new run folder. Raises `Refused`, and leaves nothing, unless the file is a sound, playable run."""
    folder.mkdir()
    try:
        shutil.copyfile(file, folder / LOG_FILE)
        with Run.open(folder, writable=False) as run:
            for _ in run.log.entries():  # reading checks each against the chain
                pass
            run.history.require_same_rules("play on")
        with closing(sqlite3.connect(folder / LOG_FILE)) as log:
            log.execute("PRAGMA journal_mode = WAL")
    except BaseException:
        shutil.rmtree(folder)
        raise
